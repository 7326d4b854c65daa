#!/usr/bin/env bash
# fuzzers.sh [SECONDS]: builds every libFuzzer target, and runs each for that long (5) from its seeds.
set -euo pipefail
cd "$(dirname "$0")/../.."
CC=clang CXX=clang++ cmake -G Ninja -B build-fuzz -DMOTEFX_SANITIZE=fuzzer-no-link,address,undefined >/dev/null
ninja -C build-fuzz fuzzers
for source in tests/fuzz/fuzz_*.c; do
    name=$(basename "$source" .c)
    name=${name#fuzz_}
    mkdir -p "build-fuzz/$name"
    case $name in
    scene) cp examples/*.json tests/scene/version-1.json build-fuzz/scene ;;
    effect) cp examples/effects/* src/motion/effects/* src/motion/shared/for_users.glsl build-fuzz/effect ;;
    ktx2)
        # shellcheck disable=SC2016 # JavaScript
        node -e 'const fs = require("fs"), all = fs.readFileSync("tests/read/ktx2_vectors.bin");
            for (let at = 0, end; at < all.length; at = end) fs.writeFileSync(`build-fuzz/ktx2/${at}`, all.subarray(at + 8, end = at + 8 + all.readUInt32LE(at)))'
        ;;
    mote)
        cp tests/bake/version-1.mote build-fuzz/mote
        build/motefx morph text:I shape:cube -n 30 --set at_rest=source -o build-fuzz/mote/source.mote
        build/motefx crumble shape:figure -n 30 --preset trail --set clip.range=0,0.1 -o build-fuzz/mote/riding.mote
        ffmpeg -v error -y -f lavfi -i testsrc2=s=8x4:d=0.1 build-fuzz/clip.mkv
        build/motefx hold build-fuzz/clip.mkv -n 30 -o build-fuzz/mote/video.mote
        ;;
    *) cp -r "tests/fuzz/cases/$name/." "build-fuzz/$name" ;;
    esac
    log=build-fuzz/$name.log
    "build-fuzz/fuzz_$name" -max_total_time="${1:-5}" -artifact_prefix=build-fuzz/ "build-fuzz/$name" 2>"$log" || { tail -n 40 "$log" && exit 1; }
    echo "$name: $(tail -n 1 "$log")"
done
