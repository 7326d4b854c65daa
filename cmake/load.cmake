# Loading shapes from this machine's files and fonts.
enable_language(CXX)
# libspng needs zlib, which the tests also call.
pkg_check_modules(LOAD_LINKED REQUIRED IMPORTED_TARGET jansson spng zlib libjpeg libwebp draco)
# Only their headers are used here: they are opened when a file needs one.
pkg_check_modules(LOAD_OPENED REQUIRED assimp pangocairo fontconfig librsvg-2.0 gdk-pixbuf-2.0 libheif libtiff-4 libzip libzstd)
find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)

# These change their file names between releases, so open the ones compiled against.
set(opened_names "")
foreach(name assimp tiff zip)
  string(TOUPPER ${name} upper)
  find_library(${upper}_LIBRARY ${name} HINTS ${LOAD_OPENED_LIBRARY_DIRS} REQUIRED)
  file(REAL_PATH ${${upper}_LIBRARY} file)
  string(REGEX MATCH "lib${name}\\.so(\\.[0-9]+)?" file ${file})
  list(APPEND opened_names MOTE_${upper}_LIBRARY="${file}")
endforeach()

# The program that runs the large libraries, which libmotefx-files carries inside it.
motefx_sources(helper_sources native/helper)
add_executable(motefx_helper ${helper_sources} ${PROJECT_SOURCE_DIR}/src/native/library.c)
motefx_configure(motefx_helper)
set_target_properties(motefx_helper PROPERTIES RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/generated>)
target_compile_definitions(motefx_helper PRIVATE ${opened_names})
target_include_directories(motefx_helper SYSTEM PRIVATE ${LOAD_OPENED_INCLUDE_DIRS} ${STB_INCLUDE_DIR})
target_link_libraries(motefx_helper PRIVATE motefx_core PkgConfig::LOAD_LINKED ${CMAKE_DL_LIBS})
target_link_options(motefx_helper PRIVATE LINKER:--as-needed,--strip-debug)
if(MOTEFX_SANITIZE)
  # ASan looks for C++'s throw as it starts, and Assimp, which throws, is opened only later.
  target_link_libraries(motefx_helper PRIVATE -Wl,--no-as-needed stdc++)
endif()
set(helper_program ${PROJECT_BINARY_DIR}/generated/motefx_helper)
set_source_files_properties(${PROJECT_SOURCE_DIR}/src/native/load/child.c PROPERTIES
  OBJECT_DEPENDS ${helper_program} COMPILE_DEFINITIONS MOTE_HELPER_PROGRAM="${helper_program}" COMPILE_OPTIONS -fno-lto)

# Apart from the rest, since the C++ compiler may not be of the same make as the C one.
add_library(motefx_draco OBJECT ${PROJECT_SOURCE_DIR}/src/native/load/draco.cpp)
set_target_properties(motefx_draco PROPERTIES CXX_STANDARD 17 POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
target_include_directories(motefx_draco PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(motefx_draco PRIVATE PkgConfig::LOAD_LINKED)

motefx_sources(load_sources native/load)
add_library(motefx_load STATIC ${load_sources} ${PROJECT_SOURCE_DIR}/src/native/library.c $<TARGET_OBJECTS:motefx_draco>)
motefx_configure(motefx_load)
add_dependencies(motefx_load motefx_helper)
target_compile_definitions(motefx_load PRIVATE ${opened_names})
target_include_directories(motefx_load SYSTEM PRIVATE ${LOAD_OPENED_INCLUDE_DIRS})
target_link_libraries(motefx_load PUBLIC motefx_core PRIVATE PkgConfig::LOAD_LINKED ${CMAKE_DL_LIBS})

include(${CMAKE_CURRENT_LIST_DIR}/fuzz.cmake)
