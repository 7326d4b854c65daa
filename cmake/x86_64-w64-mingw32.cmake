# Cross-compiles the core and GL libraries for Windows. Tests run under Wine.
#   cmake -B build-windows --toolchain cmake/x86_64-w64-mingw32.cmake
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc)
set(CMAKE_CROSSCOMPILING_EMULATOR wine)
set(CMAKE_FIND_ROOT_PATH /usr/x86_64-w64-mingw32)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)

set(MOTEFX_NATIVE OFF CACHE BOOL "")
set(MOTEFX_TESTS OFF CACHE BOOL "")
set(MOTEFX_GL ON CACHE BOOL "")
