# Cross-compiles the core for 64-bit Arm, whose every processor has NEON. Tests run under qemu-user.
#   cmake -B build-aarch64 --toolchain cmake/aarch64-linux-gnu.cmake
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_C_FLAGS_INIT -march=armv8-a+simd)
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -L /usr/aarch64-linux-gnu)
if(NOT DEFINED ENV{PKG_CONFIG_LIBDIR})
  set(ENV{PKG_CONFIG_LIBDIR} /usr/lib/aarch64-linux-gnu/pkgconfig)
endif()

# The rest needs Arm builds of system libraries.
set(MOTEFX_NATIVE OFF CACHE BOOL "")
set(MOTEFX_TESTS OFF CACHE BOOL "")
