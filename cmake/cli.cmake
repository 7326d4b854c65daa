# The motefx program, and the headless OpenGL that it shares with the tests.
pkg_check_modules(EGL REQUIRED IMPORTED_TARGET egl)
add_library(motefx_headless STATIC ${PROJECT_SOURCE_DIR}/src/native/headless.c)
motefx_configure(motefx_headless)
target_link_libraries(motefx_headless PUBLIC motefx_gl PRIVATE PkgConfig::EGL)

motefx_sources(cli_sources cli)
add_executable(motefx ${cli_sources})
motefx_configure(motefx)
target_link_libraries(motefx PRIVATE motefx_load motefx_write motefx_headless motefx_core)
