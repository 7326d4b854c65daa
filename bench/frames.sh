#!/usr/bin/env bash
# Frame times at 1920x1080 beside the yardstick, as Markdown. Needs only bash and awk, so that it can be
# carried to a GPU machine.
#   frames.sh cpu | gpu | billion
# MOTEFX and YARDSTICK name the programs, and FROM and TO two binary STL models.
# shellcheck disable=SC2317 # functions are passed by name
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
motefx=${MOTEFX:-$root/build/motefx}
yardstick=${YARDSTICK:-$root/build/yardstick}
from=${FROM:-$root/../shared/yardstick/bunny.stl}
to=${TO:-$root/../shared/yardstick/spot.stl}
if [ ! -f "$from" ]; then
    echo "The yardstick is absent, so built-in shapes are timed with no baseline."
    from=shape:torus to=shape:figure yardstick=
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

bench() { "$motefx" bench "$@" | awk -F '[:,]' '{ print $2 + 0 }'; }
# The models are Y up, as the yardstick takes them.
ours() { bench "$from" "$to" --set up=y "$@"; }
least() { sort -g | head -n 1; }
best_of_three() { for _ in 1 2 3; do "$@"; done | least; }

# theirs COUNT SIZE METHOD...: the fastest of the methods, each run twice.
theirs() {
    [ -n "$yardstick" ] || return 0
    for method in "${@:3}" "${@:3}"; do "$yardstick" "$from" "$to" "$1" "$method" "$2" | sed 's/.*ms=\([0-9.]*\).*/\1/'; done | least
}

milliseconds() {
    local began=$EPOCHREALTIME
    "$@" >/dev/null
    awk -v began="$began" -v ended="$EPOCHREALTIME" 'BEGIN { print 1000 * (ended - began) }'
}

# The time to its first byte of output.
first_frame() {
    local began=$EPOCHREALTIME
    "$motefx" morph "$from" "$to" --set up=y "$@" --at 2 -o - | {
        head -c 1 >/dev/null
        awk -v began="$began" -v ended="$EPOCHREALTIME" 'BEGIN { print 1000 * (ended - began) }'
        cat >/dev/null
    }
}

direct() { "$motefx" morph "$from" "$to" --set up=y -n 10M --frames "0:$1" -o -; }
piped() { direct "$1" | cat; }
# raw_frame direct | piped: one more frame, so that the start does not count.
raw_frame() {
    awk -v long="$(milliseconds "$1" 3000)" -v short="$(milliseconds "$1" 600)" 'BEGIN { print (long - short) / 2400 }'
}

table() { printf '\n| Work | ms | %s | %s |\n| --- | --- | --- | --- |\n' "$@"; }
row() { awk -v name="$1" -v ours="$2" -v theirs="${3:-0}" -v slower="${4:-}" 'BEGIN {
    printf (ours < 100 ? "| %s | %.3g |" : "| %s | %.0f |"), name, ours
    if (theirs > 0) printf " %.3g | %.3g |\n", theirs, slower ? ours / theirs : theirs / ours; else print " | |" }'; }

effects_and_looks() {
    local base
    base=$("${@:2}" ours -n "$1")
    table "Default morph" "Times as long"
    for option in effect={crumble,rebuild,scatter,gather,explode,dissolve,vortex} drift=1 look=glow look=solid \
        at_rest=source life.color=red,blue color=red,blue sprite=square sprite=flake \
        sprite_image="$root/examples/star.svg" grain=1 fog=1 background=transparent floor.reflection=1 camera.depth_of_field=1 motion_blur=1; do
        row "\`${option/$root\//}\`" "$("${@:2}" ours -n "$1" --set "$option")" "$base" slower
    done
}

cpu() {
    local baseline
    ours() { bench "$from" "$to" --set up=y --renderer cpu "$@"; }
    baseline=$(theirs 1000000 1 points-sorted)
    table "\`points-sorted\`, 1M" "Times faster"
    row "Plain, 1M" "$(best_of_three ours -n 1M --preset plain)" "$baseline"
    row "Default look, 1M" "$(best_of_three ours -n 1M)" "$baseline"
    row "\`look=glow\`, 1M" "$(best_of_three ours -n 1M --set look=glow)" "$baseline"
    for isa in avx2 portable; do row "Default look, 1M, \`--isa $isa\`" "$(best_of_three ours -n 1M --isa "$isa")" "$baseline"; done
    row "Default look, 200k" "$(best_of_three ours)"
    row "\`look=glow\`, 10M" "$(ours -n 10M --set look=glow)"
    for count in 10M 200M; do row "Start to first frame, $count" "$(first_frame --renderer cpu -n "$count")"; done
    row "\`points\` on llvmpipe, default look, 200k" "$(ours --renderer points)"
    row "The same, \`look=glow\`" "$(ours --renderer points --set look=glow)"
    row "Start to first PNG, 200k" "$(best_of_three milliseconds "$motefx" morph "$from" "$to" --set up=y --renderer cpu -o "$scratch/first.png")"
    row "\`examples/nine-figures.json\`, 1.2M drawn" "$(best_of_three bench "$root/examples/nine-figures.json" --renderer cpu)"
    effects_and_looks 1M best_of_three
}

gpu() {
    table "Fastest yardstick" "Times faster"
    for count in 1 10 100; do
        for size in 1 4; do
            row "Plain, ${count}M, size $size" "$(ours -n "${count}M" --preset plain --point-size "$size")" \
                "$(theirs "${count}000000" "$size" atomic atomic-sorted)"
        done
    done
    row "\`points\`, plain, 10M, against \`points-sorted\`" "$(ours -n 10M --preset plain --renderer points)" "$(theirs 10000000 1 points-sorted)"
    for count in 1M 10M 100M; do row "Default morph, $count" "$(ours -n "$count")"; done
    row "The same, all stored" "$(ours -n 100M --set stored=100M)"
    row "\`look=glow\`, 100M" "$(ours -n 100M --set look=glow)"
    row "\`at_rest=source\`, 1M" "$(ours -n 1M --set at_rest=source)"
    row "Default crumble, 100M" "$(ours -n 100M --set effect=crumble)"
    row "Gathering from a cloud, 100M" "$(bench "$from" -n 100M)"
    row "Other shapes, 100M" "$(bench shape:figure shape:knot -n 100M)"
    row "Close up (zoom 4), 100M" "$(ours -n 100M --set camera.zoom=4)"
    row "3840x2160, 100M" "$(ours -n 100M --resolution 3840x2160)"
    row "Solid, 100M" "$(ours -n 100M --set look=solid)"
    row "Start to first frame, plain, 100M" "$(first_frame -n 100M --preset plain)"
    row "Start to first frame, default, 100M" "$(first_frame -n 100M)"
    row "A raw frame to /dev/null, 10M" "$(raw_frame direct)"
    row "A raw frame through a pipe to cat, 10M" "$(raw_frame piped)"
}

billion() {
    table "" ""
    row "Default morph, 1G, of which 16M stored" "$(ours -n 1G)"
    row "Start to first frame, default, 1G" "$(first_frame -n 1G)"
    row "Plain, 1G" "$(ours -n 1G --preset plain)"
    row "Start to first frame, plain, 1G" "$(first_frame -n 1G --preset plain)"
}

case ${1:-} in
cpu | gpu | billion) "$1" ;;
*) sed -n '2,5s/^# \?//p' "${BASH_SOURCE[0]}" >&2; exit 2 ;;
esac
