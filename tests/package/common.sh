# shellcheck shell=bash
# What the scripts here and in tests/library share. Each takes a build folder, build/ unless given, and
# works in a scratch folder outside the checkout.
set -euo pipefail
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
build=$(realpath "${1:-$root/build}")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

pass() {
    echo "ok: $*"
}

# Shows a command's output only if it fails.
quietly() {
    "$@" >"$work/log" 2>&1 || { cat "$work/log" >&2 && fail "$*"; }
}

# expect WHAT EXPECTED FOUND
expect() {
    [ "$2" = "$3" ] || fail "$1: expected \"$2\", found \"$3\""
}

# Sorts its input into one line.
in_order() {
    LC_ALL=C sort -u | xargs
}

libraries_needed_by() {
    readelf -d "$1" | sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p' | in_order
}

# Installs the build, and then moves it, to $work/prefix. Sets libdir.
install_motefx() {
    quietly cmake --build "$build" --target installable
    quietly cmake --install "$build" --prefix "$work/elsewhere"
    mv "$work/elsewhere" "$work/prefix"
    libdir=$(dirname "$(find "$work/prefix" -name libmotefx.a)")
    export PKG_CONFIG_PATH=$libdir/pkgconfig
}

# Runs a build of examples/c/evaluate.c, whose pyramid has to stand, fall and rise again.
check_crumbling() {
    "$@" | awk '{ if ($3 > 0.9) tall[fallen + 0] = 1; if ($3 < 0.5) fallen = 1 } END { exit !(tall[0] && tall[1]) }' ||
        fail "$* did not crumble and rebuild"
}

# The program's main job: a model and some text to a video with something in it.
check_main_job() {
    printf 'v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n' >model.obj
    quietly "$1" morph model.obj text:Hi -n 10k --resolution 320x180 --fps 4 -o morph.mp4
    local bright
    bright=$(ffmpeg -v error -i morph.mp4 -f rawvideo -pix_fmt gray - | LC_ALL=C tr -d '\000-\100' | wc -c)
    [ "$bright" -gt 20000 ] || fail "the video from $1 has only $bright bright pixels"
}
