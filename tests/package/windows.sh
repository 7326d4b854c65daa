#!/usr/bin/env bash
# Slow. Cross-compiles the core and GL libraries for Windows, and under Wine runs the core's tests and compares
# its bytes with the main build's. cmocka comes from Debian's source package, unless CMOCKA_SOURCE names its folder.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"
toolchain=(--toolchain "$root/cmake/x86_64-w64-mingw32.cmake")
export WINEPREFIX=$work/wine WINEDEBUG=-all WINEDLLOVERRIDES=mscoree,mshtml=
trap 'wineserver --kill || true; rm -rf "$work"' EXIT

fetch_cmocka() {
    mkdir -p apt/sources apt/lists/partial
    for list in /etc/apt/sources.list /etc/apt/sources.list.d/{debian,ubuntu}.sources; do
        [ ! -f "$list" ] || sed 's/^Types:.*/Types: deb-src/; /^deb-src /d; s/^deb /deb-src /' "$list" >"apt/sources/${list##*/}"
    done
    local own=(-o Dir::Etc::SourceList=/dev/null -o "Dir::Etc::SourceParts=$work/apt/sources" -o "Dir::State::Lists=$work/apt/lists"
        -o Dir::Cache::pkgcache= -o Dir::Cache::srcpkgcache=)
    quietly apt-get "${own[@]}" update
    quietly apt-get "${own[@]}" source cmocka
    CMOCKA_SOURCE=$(echo "$work"/cmocka-*)
}
[ -n "${CMOCKA_SOURCE:-}" ] || fetch_cmocka
quietly cmake -G Ninja -S "$CMOCKA_SOURCE" -B cmocka "${toolchain[@]}" -DCMAKE_INSTALL_PREFIX="$work/prefix" -DWITH_EXAMPLES=OFF \
    -DCMAKE_SHARED_LINKER_FLAGS=-static
quietly cmake --build cmocka --target install

PKG_CONFIG_LIBDIR=$work/prefix/lib/pkgconfig quietly cmake -G Ninja -S "$root" -B windows "${toolchain[@]}" -DMOTEFX_TESTS=ON \
    -DCMAKE_INSTALL_PREFIX="$work/prefix"
quietly cmake --build windows --target install
pass "built"

export WINEPATH=$work/prefix/bin
quietly x86_64-w64-mingw32-gcc "$root/examples/c/evaluate.c" -I prefix/include -L prefix/lib -lmotefx -o evaluate.exe
check_crumbling wine evaluate.exe
quietly x86_64-w64-mingw32-gcc -x c - -I prefix/include -L prefix/lib -lmotefx-gl -o gl.exe <<'END'
#include <motefx/gl.h>
int main(void) { mote_error error; return mote_gl_create(NULL, NULL, &error) || error.kind != MOTE_ERROR_GRAPHICS; }
END
quietly wine gl.exe
pass "both DLLs load"

quietly cmake --build "$build" --target digest
"$build/tests/digest" >expected
wine windows/tests/digest.exe | tr -d '\r' | diff expected - || fail "Windows gives other bytes"
pass "the same bytes in $(wc -l <expected) scenes"

ctest --test-dir windows --output-on-failure --no-tests=error -j "$(nproc)"
