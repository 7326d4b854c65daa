# Frames and particles to files. Video needs the ffmpeg program when it is written, not to build.
pkg_check_modules(LIBDEFLATE REQUIRED IMPORTED_TARGET libdeflate)
motefx_sources(write_sources write)
add_library(motefx_write STATIC ${write_sources})
motefx_configure(motefx_write)
motefx_add_wide_kernels(motefx_write ${write_sources})
target_link_libraries(motefx_write PUBLIC motefx_core PRIVATE PkgConfig::LIBDEFLATE)

# The tests read PNG files back with an independent decoder.
if(MOTEFX_TESTS)
  pkg_check_modules(WRITE_TEST_PNG REQUIRED IMPORTED_TARGET libpng)
  cmake_language(DEFER CALL target_link_libraries test_write_pictures
    PRIVATE PkgConfig::WRITE_TEST_PNG PkgConfig::LIBDEFLATE)
endif()
