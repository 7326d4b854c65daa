import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { corpus, needsCorpus, readPly, refused, run, scratch } from "./motefx.mjs";

const SHAPES = ["shape:knot", "shape:torus"];
const frame = (...args) => run([...args, "--at", 2, "--resolution", "160x90", "--renderer", "cpu", "-o", "-"]);
const difference = (a, b) => a.reduce((sum, value, i) => sum + Math.abs(value - b[i]), 0) / a.length;

function bake(t, ...args) {
    const file = join(scratch(t), "scene.mote");
    run([...args, "-o", file]);
    return file;
}

test("a baked scene plays as its source does, and flags still apply", (t) => {
    const file = bake(t, "morph", ...SHAPES, "-n", "5k");
    for (const flags of [[], ["--background", "white", "--set", "effect=crumble", "--set", "look=solid"]]) {
        assert.ok(difference(frame("play", file, ...flags), frame("morph", ...SHAPES, "-n", "5k", ...flags)) < 0.5);
    }
    refused(["play", file, "-n", "6k", "-o", "-"], 1, /scene\.mote: .*bake it again/);
});

test("200k coloured particles take at most 6 bytes a shape, within 1/4096", needsCorpus, (t) => {
    const models = ["Fox.glb", "CesiumMan.glb"].map((name) => join(corpus, "gltf", name));
    const file = bake(t, "morph", ...models);
    assert.ok(statSync(file).size <= 6 * 2 * 200_000);
    const [source, baked] = [["morph", ...models], ["play", file]].map((args, i) => {
        run([...args, "-o", `${file}${i}.ply`]);
        return readPly(`${file}${i}.ply`);
    });
    assert.equal(baked.length, 200_000);
    assert.ok(baked.every(({ position, color }, i) =>
        Math.hypot(...position.map((value, k) => value - source[i].position[k])) <= 1 / 4096
        && color.every((value, k) => Math.abs(value - source[i].color[k]) <= 1)));
});

test("the bytes do not depend on threads or vectors", (t) => {
    const args = ["morph", "shape:cube", "-n", "70k"];
    assert.deepEqual(readFileSync(bake(t, ...args, "--threads", 1, "--isa", "portable")), readFileSync(bake(t, ...args, "--threads", 3)));
});

test("a damaged, newer or foreign file is refused, and nothing is written", (t) => {
    const file = bake(t, "morph", ...SHAPES, "-n", 500);
    const whole = readFileSync(file);
    const changed = (at) => whole.map((byte, i) => i === at ? byte + 1 : byte);
    const cases = [[whole.subarray(0, -9), /cut short/], [changed(900), /checksum/], [changed(8), /version 3/], ["{}", /not a baked scene/]];
    for (const [bytes, cause] of cases) {
        writeFileSync(file, bytes);
        refused(["play", file, "-o", `${file}.png`], 1, cause);
        assert.ok(!existsSync(`${file}.png`));
    }
});

test("folders are left out, and two files of one name stay two shapes", (t) => {
    const folder = scratch(t);
    const models = ["secret-a", "secret-b"].map((name, i) => {
        mkdirSync(join(folder, name));
        writeFileSync(join(folder, name, "m.obj"), `v 0 0 0\nv 1 0 0\nv ${i} 1 0\nf 1 2 3\n`);
        return join(folder, name, "m.obj");
    });
    const file = bake(t, "morph", ...models, "-n", 500);
    assert.ok(!readFileSync(file).includes("secret"));
    assert.ok(difference(frame("play", file), frame("morph", ...models, "-n", 500)) < 0.5);
});

test("a page holds the same baked scene, and its name only as text", (t) => {
    for (const count of [100, 101, 102, 103]) {
        const args = ["morph", "shape:cube", "-n", count];
        const page = join(scratch(t), "<b>&.html");
        run([...args, "-o", page]);
        const text = readFileSync(page, "utf8");
        assert.match(text, /<title>&lt;b>&amp;<\/title>/);
        assert.equal(/id="scene">([^<]*)/.exec(text)[1], readFileSync(bake(t, ...args)).toString("base64"));
    }
});
