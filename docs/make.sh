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

for shot in nine-figures:3.05 classic-morph:2.4 sand:8.1 wind:2.6 title:4.4 supernova:1.3 tornado:3.2 paper:1.9 stars:2.9; do
    picture "${shot%:*}" 1280 "$(still shot play "examples/${shot%:*}.json" --at "${shot#*:}")"
done

reveal=(play examples/reveal.json --resolution 608x1080)
picture reveal 1800 "$(still wide play examples/reveal.json --at 0.8)" "$(still early "${reveal[@]}" --at 1.3)" \
    "$(still late "${reveal[@]}" --at 3.5)"

picture front 1800 "$(still front play examples/title.json -n 400k --set opacity=0.6 --set brightness=1.8 --at 4.95 --resolution 2700x1000 --set camera.zoom=1.33)"

halfway=(morph shape:figure shape:knot -n 300k --resolution 900x900 --at 2.25 --set turbulence=0 --set swirl=0 --set spread=0)
picture pairing 1200 "$(still index "${halfway[@]}" --set pairing=index)" "$(still optimal "${halfway[@]}")"

frames=()
for effect in morph:2.2 crumble:2 scatter:2.6 explode:1.15 dissolve:2.6 vortex:2.9; do
    frames+=("$(still "${effect%:*}" morph shape:figure shape:knot --set "effect=${effect%:*}" -n 400k --resolution 600x720 --at "${effect#*:}")")
done
picture effects 1800 "${frames[@]}"

for own in leap:1.55,2,2.5 ripple:1.9,2.3,2.8 voxels:1.8,2.6,3.3 rings:1.7,2.7,3.7 smoke:2,2.8,3.6 embers:1.7,2.6,3.4; do
    frames=()
    IFS=, read -ra times <<<"${own#*:}"
    for time in "${times[@]}"; do
        frames+=("$(still "$time" "examples/effects/${own%:*}.glsl" shape:figure shape:knot -n 300k --resolution 600x600 --set camera.zoom=0.7 --at "$time")")
    done
    picture "own-${own%:*}" 900 "${frames[@]}"
done
