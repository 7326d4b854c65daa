#!/usr/bin/env bash
# Slow. Cross-compiles and links the core and GL libraries for macOS, with zig's C compiler. Nothing is run.
# Debian has no zig: `micromamba create -p DIR -c conda-forge zig`, and put DIR/bin on the PATH.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"
if ! command -v zig >/dev/null; then
    echo "SKIPPED: the macOS libraries, for lack of zig"
    exit
fi
mkdir headers
cp -r /usr/include/GL /usr/include/KHR headers
for tool in ar ranlib; do printf '#!/bin/sh\nexec zig %s "$@"\n' $tool >$tool; done
for processor in aarch64 x86_64; do
    # Unlike clang by itself, zig turns 512-bit registers off unless it is told.
    cat >cc-$processor <<END
#!/bin/sh
case "\$*" in *-mavx512f*) set -- "\$@" -Xclang -target-feature -Xclang +evex512 ;; esac
exec zig cc -target $processor-macos "\$@"
END
    chmod +x ar ranlib cc-$processor
    quietly cmake -G Ninja -S "$root" -B $processor -DCMAKE_SYSTEM_NAME=Darwin -DCMAKE_SYSTEM_PROCESSOR=$processor \
        -DCMAKE_C_COMPILER="$work/cc-$processor" -DCMAKE_AR="$work/ar" -DCMAKE_RANLIB="$work/ranlib" -DCMAKE_INSTALL_NAME_TOOL=true \
        -DMOTEFX_NATIVE=OFF -DMOTEFX_TESTS=OFF -DMOTEFX_GL=ON -DMOTEFX_GL_HEADERS="$work/headers"
    quietly cmake --build $processor
    for library in libmotefx.a libmotefx.dylib; do
        quietly ./cc-$processor "$root/examples/c/pixels.c" -I "$root/include" $processor/$library -o pixels
    done
    quietly ./cc-$processor -x c - -x none -I "$root/include" $processor/libmotefx-gl.dylib -o gl <<'END'
#include <motefx/gl.h>
int main(void) { return !mote_gl_create(NULL, NULL, NULL); }
END
    pass "built and linked for $processor, and not run"
done
