// What was there before a run is still there after it, unless the run was asked to replace it with something whole.
import assert from "node:assert/strict";
import { copyFileSync, linkSync, mkdirSync, readFileSync, statSync, symlinkSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { put, refused, run, scratch } from "./motefx.mjs";

const small = ["-n", 500, "--resolution", "64x36", "--renderer", "cpu"];
const triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n";

test("an output that is an input is refused, by any name", (t) => {
    const cwd = scratch(t);
    run(["morph", "shape:torus", ...small, "--background", "transparent", "-o", "logo.png"], { cwd });
    run(["sample", "shape:torus", "-n", 50, "-o", "a.ply"], { cwd });
    run(["morph", "shape:torus", ...small, "-o", "a.mote"], { cwd });
    put(cwd, "a.obj", `mtllib a.mtl\nusemtl m\n${triangle}`);
    put(cwd, "a.mtl", "newmtl m\nmap_Kd logo.png\n");
    put(cwd, "bumpy.obj", `mtllib bumpy.mtl\nusemtl m\n${triangle}`);
    put(cwd, "bumpy.mtl", "newmtl m\nmap_Bump -bm 1 logo.png\n");
    put(cwd, "a.gltf", JSON.stringify({
        asset: { version: "2.0" }, images: [{ uri: "log%6F.png" }], nodes: [{ mesh: 0 }], meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
        accessors: [{ bufferView: 0, componentType: 5126, count: 3, type: "VEC3" }], bufferViews: [{ buffer: 0, byteLength: 36 }],
        buffers: [{ byteLength: 36, uri: `data:;base64,${Buffer.from(Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0).buffer).toString("base64")}` }],
    }));
    put(cwd, "b.ply", "ply\nformat ascii 1.0\ncomment TextureFile logo.png\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
    + "element face 1\nproperty list uchar int vertex_indices\nend_header\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n");
    put(cwd, "a.json", JSON.stringify({ shape: "shape:cube", sprite_image: "logo.png" }));
    symlinkSync("logo.png", join(cwd, "soft.png"));
    symlinkSync("logo.png", join(cwd, "f02.png"));
    linkSync(join(cwd, "logo.png"), join(cwd, "hard.png"));
    const contents = () => ["logo.png", "a.ply", "a.mote"].map((name) => readFileSync(join(cwd, name)));
    const before = contents();
    const commands = [
        "morph logo.png -o logo.png", "morph logo.png -o ./soft.png", "morph soft.png -o hard.png", "morph a.obj -o logo.png",
        "play a.json -o logo.png", "morph logo.png --frames 0:4 -o f%02d.png", "sample a.ply -o a.ply", "pair a.ply a.ply -o a.ply",
        "morph a.ply -o a.ply", "play a.mote -o a.mote",
        // These have no use for the texture.
        "morph a.obj --set color=red -o logo.png", "morph bumpy.obj -o logo.png", "morph a.gltf -o logo.png", "morph b.ply --set color=red -o logo.png",
    ];
    for (const command of commands) refused([...command.split(" "), ...small], 1, /would replace the input/, { cwd });
    assert.throws(() => statSync(join(cwd, "f00.png")), /ENOENT/);
    run(["morph", "logo.png", ...small, "--frames", "3:5", "-o", "f%02d.png"], { cwd });
    assert.deepEqual(contents(), before);
});

test("an ffmpeg that writes nothing leaves the old video", (t) => {
    const cwd = scratch(t);
    put(cwd, "ffmpeg", "#!/bin/sh\nexec /bin/cat >/dev/null\n", { mode: 0o755 });
    put(cwd, "a.mp4", "the old video");
    refused(["morph", "shape:cube", ...small, "--frames", "0:2", "-o", "a.mp4"], 1, /without writing anything/, { cwd, env: { PATH: cwd } });
    assert.equal(readFileSync(join(cwd, "a.mp4"), "utf8"), "the old video");
});

for (const kind of ["png", "ply"]) {
    test(`--resume keeps only the whole ${kind} frames of this very scene`, (t) => {
        const cwd = scratch(t);
        const frames = [0, 1, 2, 3].map((frame) => join(cwd, `${frame}.${kind}`));
        function redrawn(shape, ...more) {
            const inodes = () => frames.map((path) => statSync(path, { throwIfNoEntry: false })?.ino);
            const before = inodes();
            run(["morph", shape, ...small, "--frames", "0:4", "--resume", "-o", `%d.${kind}`, ...more], { cwd });
            return inodes().flatMap((inode, frame) => inode === before[frame] ? [] : [frame]);
        }
        put(cwd, "a.obj", triangle);
        assert.deepEqual(redrawn("a.obj"), [0, 1, 2, 3]);
        truncateSync(frames[1], 0);
        truncateSync(frames[3], statSync(frames[3]).size - 5);
        assert.deepEqual(redrawn("a.obj"), [1, 3]);
        mkdirSync(join(cwd, "elsewhere"));
        copyFileSync(join(cwd, "a.obj"), join(cwd, "elsewhere/a.obj"));
        assert.deepEqual(redrawn("elsewhere/a.obj", "--threads", 1), []);
        for (const change of [["--resolution", "32x18"], ["--fps", 30], ["--seed", 1], []]) assert.equal(redrawn("a.obj", ...change).length, 4);
        put(cwd, "a.obj", triangle.replace("1 0 0", "2 0 0"));
        assert.equal(redrawn("a.obj").length, 4);
    });
}
