#!/usr/bin/env bash
# The installed libraries: their symbols and headers, and programs built with pkg-config and find_package.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/../package/common.sh"
install_motefx
headers=$work/prefix/include/motefx
examples=$work/prefix/share/motefx/examples/c
version=$(prefix/bin/motefx --version | cut -d ' ' -f 2)
abi=$(sed -n 's/^set(MOTEFX_ABI \(.*\))/\1/p' "$root/cmake/library.cmake")
strict=(-Wall -Wextra -Wshadow -pedantic -Werror)

# check_library NAME HEADER...
check_library() {
    local library=$libdir/lib$1 symbols
    shift
    symbols=$(nm -D --defined-only "$library.so" | awk '$2 != "A" { print $3 }')
    expect "SONAME" "${library##*/}.so.$abi" "$(readelf -d "$library.so" | sed -n 's/.*(SONAME).*\[\(.*\)\]/\1/p')"
    expect "foreign symbols in $library.so" "" "$(grep -v '^mote_' <<<"$symbols")"
    expect "foreign symbols in $library.a" "" "$(nm -g --defined-only "$library.a" | awk '$2 ~ /^[BDRT]$/ && $3 !~ /^mote_/')"
    expect "the public symbols of $library.so" \
        "$(cd "$headers" && grep -h '^MOTE_API' "$@" | grep -o 'mote_[a-z_]*(' | tr -d '(' | in_order)" \
        "$(sed -n "s/@@MOTEFX_$abi\$//p" <<<"$symbols" | in_order)"
}
check_library motefx cpu.h host.h mesh.h scene.h script.h view.h
check_library motefx-gl gl.h
check_library motefx-files files.h
expect "what the core links" "libc.so.6 libm.so.6" "$(libraries_needed_by "$libdir/libmotefx.so")"
expect "the core's writable data" "" "$(objdump -t "$libdir/libmotefx.a" | grep -E ' O (\.t?bss|\.t?data|\.data\.rel|\.data\.rel\.local|\*COM\*)\s')"
for part in gl files; do
    grep -q "mote_error_set@MOTEFX_PRIVATE_$version" <(nm -D --undefined-only "$libdir/libmotefx-$part.so") ||
        fail "libmotefx-$part does not use this release's shared core"
done
[[ $(libraries_needed_by "$libdir/libmotefx-gl.so") != *GL* ]] || fail "libmotefx-gl links a GL library"
pass "symbols, names and dependencies"

for header in "$headers"/*.h; do
    for compiler in "gcc -x c -std=c99" "clang -x c -std=c11" "g++ -x c++ -std=c++11" "clang++ -x c++ -std=c++20"; do
        read -ra words <<<"$compiler"
        quietly "${words[@]}" "${strict[@]}" -fsyntax-only -I prefix/include - <<<"#include <motefx/${header##*/}>"
    done
done
pass "each header alone, as C and as C++"

printf 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n' >triangle.obj
echo '{"version": 1, "shape": "triangle.obj", "count": 1234}' >scene.json
# build_with "PKG-CONFIG ARGUMENTS" COMPILER ARGUMENT...
build_with() {
    local packages flags
    read -ra packages <<<"$1"
    read -ra flags <<<"$(pkg-config --cflags --libs "${packages[@]}")"
    shift
    quietly "$@" "${strict[@]}" "${flags[@]}" -Wl,-rpath,"$libdir"
}
expect "pkg-config's version" "$version" "$(pkg-config --modversion motefx)"
build_with motefx gcc "$examples/evaluate.c" -o shared
check_crumbling ./shared
build_with "--static motefx" gcc -static "$examples/evaluate.c" -o static
expect "the static library's results" "$(./shared)" "$(./static)"
build_with "motefx-files motefx-gl" g++ -x c++ "$root/tests/library/every_part.c" -o every_part
expect "every part from C++" "$version 1234" "$(./every_part scene.json)"
quietly prefix/bin/motefx play scene.json -o scene.mote
expect "a baked scene" "$version 1234" "$(./every_part scene.mote)"
pass "pkg-config"

mkdir consumer
cat >consumer/CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.21)
project(consumer C)
find_package(motefx $version REQUIRED COMPONENTS gl files)
add_subdirectory("$examples" examples)
foreach(kind "" _static)
  add_executable(every_part\${kind} "$root/tests/library/every_part.c")
  target_link_libraries(every_part\${kind} PRIVATE motefx::files\${kind} motefx::gl\${kind})
endforeach()
END
CC=gcc quietly cmake -G Ninja -S consumer -B consumer/build -DCMAKE_PREFIX_PATH="$work/prefix" -DCMAKE_C_FLAGS="-Wall -Wextra -Werror"
quietly cmake --build consumer/build
expect "every shared part" "$version 1234" "$(consumer/build/every_part scene.json)"
expect "every static part" "$version 1234" "$(consumer/build/every_part_static scene.json)"
[[ $(libraries_needed_by consumer/build/every_part_static) != *motefx* ]] || fail "the static targets link a shared one"
pass "find_package"

built=consumer/build/examples
check_crumbling $built/evaluate
$built/pixels >pixels.rgba
LIBGL_ALWAYS_SOFTWARE=1 xvfb-run -a -s "-screen 0 1024x768x24" $built/opengl 0 >opengl.rgba
node "$root/tests/library/check_examples.mjs" pixels.rgba opengl.rgba
pass "the three examples"
