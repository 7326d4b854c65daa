#!/usr/bin/env bash
# Slow. Cross-compiles the core for aarch64, and under qemu-user runs its tests and compares its bytes with
# the main build's. Without cmocka for arm64, installed or unpacked in the folder that ARM64_ROOT names, it only
# compares the bytes.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"
arm_libraries=${ARM64_ROOT:-}/usr/lib/aarch64-linux-gnu
has_cmocka=ON
[ -e "$arm_libraries/libcmocka.so" ] || has_cmocka=OFF

PKG_CONFIG_LIBDIR=$arm_libraries/pkgconfig PKG_CONFIG_SYSROOT_DIR=${ARM64_ROOT:-} quietly cmake -G Ninja -S "$root" -B arm \
    --toolchain "$root/cmake/aarch64-linux-gnu.cmake" -DMOTEFX_TESTS=$has_cmocka
quietly cmake --build arm
aarch64-linux-gnu-objdump -d "$(find arm -name move_simd.c.o)" >moves
vectors=$(grep -cE 'fmul\s+v[0-9]+\.4s' moves || true)
[ "$vectors" -gt 200 ] || fail "the effects have only $vectors NEON multiplications"
pass "built, with NEON"

quietly cmake --build "$build" --target digest
"$build/tests/digest" >expected
quietly aarch64-linux-gnu-gcc -O1 -ffp-contract=off -I "$root/include" -I "$root/src" -I arm/generated "$root/tests/library/digest.c" \
    arm/libmotefx.a -lm -pthread -o digest
qemu-aarch64 -L /usr/aarch64-linux-gnu ./digest | diff expected - || fail "aarch64 gives other bytes"
pass "the same bytes in $(wc -l <expected) scenes"

if [ $has_cmocka = OFF ]; then
    echo "SKIPPED: the core's tests on aarch64; install libcmocka-dev:arm64, or set ARM64_ROOT"
    exit
fi
ctest --test-dir arm --output-on-failure --no-tests=error -j "$(nproc)"
