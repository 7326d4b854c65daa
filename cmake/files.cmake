# libmotefx-files: the loaders, behind include/motefx/files.h.
find_package(PkgConfig REQUIRED)
include(${CMAKE_CURRENT_LIST_DIR}/load.cmake)
target_sources(motefx_load PRIVATE ${PROJECT_SOURCE_DIR}/src/native/files.c)

# Those who link the static library have neither our imported target nor, perhaps, a C++ linker.
get_target_property(files_needs motefx_load INTERFACE_LINK_LIBRARIES)
list(FILTER files_needs EXCLUDE REGEX "PkgConfig::LOAD_LINKED")
set(files_system_libraries ${LOAD_LINKED_LDFLAGS} -lstdc++ -ldl)
set_property(TARGET motefx_load PROPERTY INTERFACE_LINK_LIBRARIES ${files_needs} ${files_system_libraries})

motefx_library(motefx_load PART files DESCRIPTION "Opens models, pictures, text and scenes for motefx"
  STATIC_NEEDS ${files_system_libraries})
