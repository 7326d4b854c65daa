# The parts that stand on system libraries.
find_package(PkgConfig REQUIRED)
include(${CMAKE_CURRENT_LIST_DIR}/gl.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/load.cmake)
target_sources(motefx_load PRIVATE ${PROJECT_SOURCE_DIR}/src/native/files.c)
include(${CMAKE_CURRENT_LIST_DIR}/write.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/cli.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/window.cmake)
