# Loading shapes from this machine's files.
pkg_check_modules(LOAD_LINKED REQUIRED IMPORTED_TARGET jansson spng libjpeg libwebp)

motefx_sources(load_sources native/load)
add_library(motefx_load STATIC ${load_sources})
motefx_configure(motefx_load)
target_link_libraries(motefx_load PUBLIC motefx_core PRIVATE PkgConfig::LOAD_LINKED)
