# Builds the examples against an installed motefx:  cmake -B build && cmake --build build
cmake_minimum_required(VERSION 3.21)
project(motefx_examples LANGUAGES C)

if(NOT TARGET motefx::motefx)
  find_package(motefx 0.1 REQUIRED)
endif()

add_executable(evaluate evaluate.c)
target_link_libraries(evaluate PRIVATE motefx::motefx)

add_executable(pixels pixels.c)
target_link_libraries(pixels PRIVATE motefx::motefx)

find_package(glfw3 QUIET)
find_package(OpenGL QUIET COMPONENTS OpenGL)
if(TARGET motefx::gl AND TARGET glfw AND TARGET OpenGL::OpenGL)
  add_executable(opengl opengl.c)
  target_link_libraries(opengl PRIVATE motefx::gl glfw OpenGL::OpenGL m)
endif()
