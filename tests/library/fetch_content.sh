#!/usr/bin/env bash
# The core inside another project: built by gcc, with no build type, with -ffast-math, and with no system
# library to be found. It has to be optimised, and give the same bytes as the main build.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/../package/common.sh"

cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.21)
project(parent C)
add_compile_options(-ffast-math)
include(FetchContent)
FetchContent_Declare(motefx SOURCE_DIR "$root")
FetchContent_MakeAvailable(motefx)
add_executable(evaluate "$root/examples/c/evaluate.c")
target_link_libraries(evaluate PRIVATE motefx::motefx)
add_executable(digest "$root/tests/library/digest.c")
target_include_directories(digest PRIVATE "$root/src" \${motefx_BINARY_DIR}/generated)
target_compile_options(digest PRIVATE -fno-fast-math)
target_link_libraries(digest PRIVATE motefx::motefx)
END
CC=gcc CXX=false PKG_CONFIG=false quietly cmake -G Ninja -B parent -DCMAKE_FIND_ROOT_PATH="$work" \
    -DCMAKE_FIND_ROOT_PATH_MODE_{LIBRARY,INCLUDE,PACKAGE}=ONLY
expect "the parent's build type" "CMAKE_BUILD_TYPE:STRING=" "$(grep '^CMAKE_BUILD_TYPE:' parent/CMakeCache.txt)"
expect "unoptimised files" "" "$(ninja -C parent -t commands motefx_core | grep -e ' -c ' | grep -v -e ' -O3 ')"
quietly cmake --build parent
check_crumbling parent/evaluate
expect "what the program links" "libc.so.6 libm.so.6" "$(libraries_needed_by parent/evaluate)"
pass "FetchContent"

quietly cmake --build "$build" --target digest
"$build/tests/digest" >expected
parent/digest | diff expected - || fail "gcc's build gives other bytes"
"$build/tests/digest" narrow | diff expected - || fail "one thread and narrow vectors give other bytes"
pass "the same bytes in $(wc -l <expected) scenes"
