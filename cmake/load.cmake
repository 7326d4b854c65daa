# Loading shapes from this machine's files and fonts.
enable_language(CXX)
# libspng needs zlib, which the tests also call.
pkg_check_modules(LOAD_LINKED REQUIRED IMPORTED_TARGET jansson spng zlib libjpeg libwebp draco)
# Only their headers are used here: a child process opens them when a file needs one.
pkg_check_modules(LOAD_OPENED REQUIRED assimp pangocairo librsvg-2.0 gdk-pixbuf-2.0)

# The structures that Assimp returns differ between its major versions, so open the one compiled against.
find_library(ASSIMP_LIBRARY assimp HINTS ${LOAD_OPENED_LIBRARY_DIRS} REQUIRED)
file(REAL_PATH ${ASSIMP_LIBRARY} assimp_file)
string(REGEX MATCH "libassimp\\.so(\\.[0-9]+)?" assimp_name ${assimp_file})

# Apart from the rest, since the C++ compiler may not be of the same make as the C one.
add_library(motefx_draco OBJECT ${PROJECT_SOURCE_DIR}/src/native/load/draco.cpp)
set_target_properties(motefx_draco PROPERTIES CXX_STANDARD 17 POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
target_include_directories(motefx_draco PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(motefx_draco PRIVATE PkgConfig::LOAD_LINKED)

motefx_sources(load_sources native/load)
add_library(motefx_load STATIC ${load_sources} $<TARGET_OBJECTS:motefx_draco>)
motefx_configure(motefx_load)
target_compile_definitions(motefx_load PRIVATE MOTE_ASSIMP_LIBRARY="${assimp_name}")
target_include_directories(motefx_load SYSTEM PRIVATE ${LOAD_OPENED_INCLUDE_DIRS})
target_link_libraries(motefx_load PUBLIC motefx_core PRIVATE PkgConfig::LOAD_LINKED ${CMAKE_DL_LIBS})

include(${CMAKE_CURRENT_LIST_DIR}/fuzz.cmake)
