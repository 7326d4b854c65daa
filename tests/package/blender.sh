#!/usr/bin/env bash
# Imports a PLY sequence and its camera into Blender, and checks that Blender draws what motefx does.
# usage: blender.sh [BUILD_FOLDER [FOLDER_TO_KEEP_THE_PICTURES_IN]]
set -euo pipefail
here=$(realpath "$(dirname "${BASH_SOURCE[0]}")")
motefx=$(realpath "${1:-build}/motefx")
scratch=${2:-$(mktemp -d)}
[ $# = 2 ] || trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

cat >shot.json <<'END'
{ "loop": false, "count": "20k", "background": "transparent", "bloom": 0, "floor": { "style": "none" }, "camera": { "orbit": 25 },
  "bodies": [
    { "shapes": ["shape:knot", "shape:cube"], "color": "#f40", "timeline": [{ "effect": "morph", "duration": 2 }] },
    { "shape": "shape:figure", "color": "#04f", "static": true, "rotation": [0, 0, 30], "scale": 1.5 }] }
END
shot=(play shot.json --fps 4 --resolution 320x180)
"$motefx" "${shot[@]}" --space world --columns all -o dust%04d.ply
"$motefx" "${shot[@]}" -o ours%d.png
# Blender takes its Python from the first python3 on PATH.
PATH=/usr/bin:$PATH blender --background --factory-startup --python-exit-code 1 --python "$here/blender.py" 2>&1 | grep -v '^Fra:'
