# Frames and particles to files. Video needs the ffmpeg program when it is written, not to build.
pkg_check_modules(LIBDEFLATE REQUIRED IMPORTED_TARGET libdeflate)
motefx_sources(write_sources write)
add_library(motefx_write STATIC ${write_sources})
motefx_configure(motefx_write)
motefx_add_wide_kernels(motefx_write ${write_sources})
target_link_libraries(motefx_write PUBLIC motefx_core PRIVATE PkgConfig::LIBDEFLATE)
