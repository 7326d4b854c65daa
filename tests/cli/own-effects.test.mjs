// Users' effects, from the command line.
import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { put, refused, root, run, scratch } from "./motefx.mjs";

const examples = join(root, "examples/effects");
const leap = readFileSync(join(examples, "leap.glsl"), "utf8");
const morph = ["morph", "shape:knot", "shape:cube", "-n", "4k"];
const frame = (args, renderer = "cpu", options = {}) => run([...args, "--at", 2.2, "--resolution", "128x72", "--renderer", renderer, "-o", "-"], options);
const difference = (a, b) => a.reduce((sum, value, i) => sum + Math.abs(value - b[i]), 0) / a.length;

test("every example looks the same in every renderer", () => {
    const plain = frame(morph);
    for (const name of readdirSync(examples)) {
        const args = [...morph, "--set", `effect=${join(examples, name)}`], picture = frame(args);
        assert.ok(difference(picture, plain) > 1.5, name);
        for (const renderer of ["points", "compute"]) assert.ok(difference(frame(args, renderer), picture) < 0.5, `${name}, ${renderer}`);
    }
});

test("the camera makes room for the way between two shapes", () => {
    for (const at of [1.6, 2, 2.4]) {
        const picture = run([...morph, "--set", `effect=${join(examples, "leap.glsl")}`, "--set", "param.lift=0.8", "--set", "bloom=0",
            "--background", "transparent", "--at", at, "--resolution", "128x72", "--renderer", "cpu", "-o", "-"]);
        const covered = (top, bottom) => picture.subarray(512 * top, 512 * bottom).filter((level, i) => i % 4 === 3 && level > 100).length;
        assert.ok(covered(0, 1) < 4 && covered(0, 24) > 100, `${covered(0, 1)} and ${covered(0, 24)} at ${at}`);
    }
});

test("a file means the same however it was saved", (t) => {
    const folder = scratch(t), clean = frame([join(examples, "leap.glsl"), ...morph.slice(1)]);
    const forms = [leap.replaceAll("\n", "\r\n"), leap.replaceAll("\n", "\r"), `\ufeff#version 300 es\n${leap.trimEnd()}`, Buffer.from(`\ufeff${leap}`, "utf16le")];
    for (const text of forms) assert.deepEqual(frame([...morph, "--set", `effect=${put(folder, "My Leap.GLSL", text)}`]), clean);
});

test("a scene file finds its effect beside itself, and a baked scene carries it", (t) => {
    const folder = join(scratch(t), "private"), baked = join(folder, "shot.mote");
    mkdirSync(folder);
    const effect = put(folder, "leap.glsl", leap);
    const scene = put(folder, "shot.json", JSON.stringify({ count: 4000, shapes: morph.slice(1, 3), effect: "leap.glsl", param: { lift: 0.2 } }));
    const picture = frame(["play", scene]), higher = ["--set", "param.lift=0.7"], high = frame(["play", scene, ...higher]);
    assert.deepEqual(frame([...morph, "--set", `effect=${effect}`, "--set", "param.lift=0.2"]), picture);
    assert.deepEqual(frame(["play", put(folder, "printed.json", run(["play", scene, "--print-scene"]))]), picture);
    assert.ok(difference(high, picture) > 1.5);
    run(["play", scene, "-o", baked]);
    assert.ok(!readFileSync(baked).includes("private"));
    rmSync(effect);
    assert.ok(difference(frame(["play", baked]), picture) < 0.5);
    assert.ok(difference(frame(["play", baked, ...higher]), high) < 0.5);
    put(folder, "leap.glsl", leap.replace("lift * 4.0", "lift * 14.0"));
    assert.ok(difference(frame(["play", baked, "--set", "effect=leap.glsl"], "cpu", { cwd: folder }), high) < 0.5);
});

test("a mistake names its file and line", (t) => {
    const cwd = scratch(t);
    put(cwd, "leap.glsl", leap.replace("+= lift", "+= lfit"));
    refused([...morph, "--set", "effect=leap.glsl", "-o", "-"], 1, /leap\.glsl:9: lfit is not declared; did you mean lift\?/, { cwd });
    refused([...morph, "--set", "effect=absent.glsl", "-o", "-"], 1, /absent\.glsl: /, { cwd });
});
