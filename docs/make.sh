#!/usr/bin/env bash
# Remakes the generated pages and the pictures. Run it as ./dev docs.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

build/motefx reference markdown >docs/options.md
build/motefx reference schema >schema/scene.json

# picture NAME WIDTH PNG...: side by side, scaled to that width.
picture() {
    local inputs=() stack=
    for file in "${@:3}"; do inputs+=(-i "$file"); done
    [ $# = 3 ] || stack="hstack=inputs=$(($# - 2)),"
    ffmpeg -v error -y "${inputs[@]}" -filter_complex "${stack}scale=$2:-2:flags=lanczos,format=yuvj444p" -q:v 3 -bitexact "docs/images/$1.jpg"
}

# still NAME ARGUMENT...: renders it, and prints where.
still() {
    build/motefx "${@:2}" --renderer cpu -o "$scratch/$1.png"
    echo "$scratch/$1.png"
}

for shot in nine-figures:3.05 classic-morph:2.4 sand:2.85 wind:2.6 title:4.3 supernova:1.5 tornado:3.2 paper:1.9 stars:2.9 \
    embers:2.6 ink:2.6 snap:2.7; do
    picture "${shot%:*}" 1280 "$(still shot play "examples/${shot%:*}.json" --at "${shot#*:}")"
done

reveal=(play examples/reveal.json --resolution 608x1080)
picture reveal 1800 "$(still wide play examples/reveal.json --at 0.8)" "$(still early "${reveal[@]}" --at 1.3)" \
    "$(still late "${reveal[@]}" --at 3.5)"

build/motefx play examples/name.json --renderer cpu --resolution 1000x400 --fps 20 --quality web -o docs/images/front.webp

# preset NAME TIME ARGUMENT...
preset() { picture "preset-$1" 640 "$(still preset morph --preset "$1" --resolution 1280x720 --at "$2" "${@:3}")"; }
preset default 2 shape:knot shape:figure -n 600k
preset logo 2.2 examples/reveal.svg
preset photo 2.1 examples/dusk.svg
preset snap 2.7 shape:knot
preset sand 2.6 shape:knot
preset embers 2.7 shape:knot
preset smoke 2.9 shape:knot
preset ink 2.7 shape:knot
preset trail 0.9 shape:figure --set animation=Run --set effect=hold

runner=(shape:figure --preset trail --set animation=Run --resolution 900x800)
picture riding 1800 "$(still runs crumble "${runner[@]}" --at 1.3)" "$(still falls crumble "${runner[@]}" --at 3.2)" \
    "$(still fallen crumble "${runner[@]}" --at 4)"
frames=()
for style in dust streaks ribbons; do
    frames+=("$(still $style hold "${runner[@]}" --set trail.style=$style --at 1.3)")
done
picture trails 1800 "${frames[@]}" "$(still smoke hold examples/reveal.svg -n 1M --set shed=0.3 --resolution 900x800 --at 1)"

frames=()
for look in look=matter at_rest=source look=glow "look=solid -n 6k"; do
    # shellcheck disable=SC2086 # the last has two arguments
    frames+=("$(still "${look% -n*}" dissolve shape:knot -n 400k --set $look --resolution 800x640 --at 2)")
done
picture looks 1800 "${frames[@]}"

halfway=(morph shape:figure shape:knot -n 300k --resolution 900x900 --at 2.25 --set turbulence=0 --set swirl=0 --set spread=0)
picture pairing 1200 "$(still index "${halfway[@]}" --set pairing=index)" "$(still optimal "${halfway[@]}")"

frames=()
for effect in morph:2 crumble:2.1 scatter:2.2 explode:1.2 dissolve:2.3 vortex:2.9; do
    frames+=("$(still "${effect%:*}" morph shape:figure shape:knot --set "effect=${effect%:*}" --set floor.style=none -n 600k --resolution 600x720 --at "${effect#*:}")")
done
picture effects 1800 "${frames[@]}"

for own in leap:1.55,2,2.5 ripple:1.9,2.3,2.8 voxels:1.8,2.6,3.3 rings:1.7,2.7,3.7 smoke:2,2.8,3.6 embers:1.7,2.6,3.4; do
    frames=()
    IFS=, read -ra times <<<"${own#*:}"
    for time in "${times[@]}"; do
        frames+=("$(still "$time" "examples/effects/${own%:*}.glsl" shape:figure shape:knot -n 300k --resolution 600x600 --at "$time")")
    done
    picture "own-${own%:*}" 900 "${frames[@]}"
done
