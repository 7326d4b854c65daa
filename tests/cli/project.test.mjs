// A project from the studio: a zip of a scene and its files.
import assert from "node:assert/strict";
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { zip } from "./files.mjs";
import { put, refused, root, run, scratch } from "./motefx.mjs";

const FILES = {
    "scene.json": Buffer.from(`\ufeff{ "count": 2000, "shapes": ["a star.svg", "shape:cube"], "effect": "leap.glsl" } // saved by hand\r\n`),
    "a star.svg": readFileSync(join(root, "examples/star.svg")),
    "leap.glsl": readFileSync(join(root, "examples/effects/leap.glsl")),
};
const frames = (scene) => run(["play", scene, "--renderer", "cpu", "--resolution", "64x36", "--fps", 1, "-o", "-"]);

test("a project plays as its files do in a folder", (t) => {
    const [folder, other] = [scratch(t), scratch(t)];
    const [scene] = Object.entries(FILES).map(([name, content]) => put(folder, name, content));
    assert.ok(frames(put(other, "Shot.MOTEFX", zip(FILES))).equals(frames(scene)));
});

test("a project keeps its frame, unless a size is given", (t) => {
    const project = put(scratch(t), "tall.motefx", zip({ ...FILES, "studio.json": Buffer.from('{"frame": "4:5"}') }));
    const bytes = (...flags) => run(["play", project, "--renderer", "cpu", "--at", 1, "-o", "-", ...flags]).length;
    assert.deepEqual([bytes(), bytes("--resolution", "64x36")], [4 * 1080 * 1350, 4 * 64 * 36]);
});

test("a project that is cut off, lacks a file or would be written over is refused", (t) => {
    const folder = scratch(t);
    const play = (name, content, output = "-") => ["play", put(folder, name, content), "-o", output];
    refused(play("cut.motefx", zip(FILES).subarray(0, 99)), 1, /cut\.motefx.*not a zip/);
    refused(play("bare.motefx", zip({ "scene.json": FILES["scene.json"] })), 1, /bare\.motefx\/leap\.glsl.*not in the zip/);
    symlinkSync("whole.motefx", join(folder, "link.png"));
    refused(play("whole.motefx", zip(FILES), join(folder, "link.png")), 1, /would replace the input/);
});
