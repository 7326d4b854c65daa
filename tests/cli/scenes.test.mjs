// Scene files: reading, printing, inheritance, and what a mistake is told.
import assert from "node:assert/strict";
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { put, readPly, refused, root, run, scratch } from "./motefx.mjs";

const frame = (args, options) => run([...args, "--resolution", "96x54", "--at", 2, "-o", "-"], options);

function sceneFile(t, content) {
    const path = join(scratch(t), "scene.json");
    writeFileSync(path, typeof content === "string" ? content : JSON.stringify(content, null, 2));
    return path;
}

test("a printed scene plays as its command line does, from any folder", (t) => {
    const folder = scratch(t);
    writeFileSync(join(folder, 'a "b" <c>.obj'), "v 0 0 0\nv 1 0 0\nv 0 1 1\nf 1 2 3\n");
    const commands = [
        ["morph", 'a "b" <c>.obj', "shape:cube", "-n", "1.5k", "--set", "turbulence=0.123456789", "--set", "morph.duration=2,4"],
        ["crumble", "shape:cube", "shape:torus", "-n", 500, "--preset", "classic-crumble", "--set", "bodies[1].static=true", "--seed", 9],
        ["vortex", "shape:knot", "-n", 500, "--background", "transparent", "--set", "color=red, #00f", "--set", "camera.keys.0.zoom=2"],
    ];
    for (const command of commands) {
        const printed = run([...command, "--print-scene"], { cwd: folder }).toString();
        const path = sceneFile(t, printed);
        assert.deepEqual(frame(["play", path]), frame(command, { cwd: folder }));
        assert.deepEqual(JSON.parse(run(["play", path, "--print-scene"])), JSON.parse(printed));
    }
});

test("the stored scene of version 1 opens whole", (t) => {
    const stored = join(root, "tests/scene/version-1.json");
    const leaves = (value, path) => (typeof value === "object" ? Object.keys(value).flatMap((key) => leaves(value[key], [...path, key])) : [path]);
    const [printed, written] = [run(["play", stored, "--print-scene"]), readFileSync(stored)].map((text) => JSON.parse(text));
    const implied = JSON.parse(run(["play", sceneFile(t, { version: 1, shape: "shape:cube" }), "--print-scene"]));
    const isImplied = (path) => path.reduce((value, key) => value?.[key], implied) !== undefined;
    const own = (scene) => leaves(scene, []).filter((path) => !isImplied(path)).length;
    assert.equal(own(printed), own(written));
    assert.deepEqual([printed.version, implied.up, implied.cleanup], [2, "declared", "white"]);
    const out = join(scratch(t), "out.ply");
    run(["play", stored, "--at", 5, "-o", out]);
    const points = readPly(out);
    assert.equal(points.length, 4500);
    const onCube = ({ position: [x, y, z] }) => Math.abs(Math.max(Math.abs(x), Math.abs(y - 0.5), Math.abs(z)) - 0.5) < 1e-3;
    assert.ok(points.slice(0, 2000).every(onCube));
});

test("later wins: defaults, preset, the file from outside in, flags", (t) => {
    const path = sceneFile(t, {
        bodies: [{ shape: "shape:cube" }, { shape: "shape:cube", count: 3, color: "#0000ff" }],
        count: 2,
        preset: "classic-morph",
    });
    const colors = (...flags) => {
        run(["play", path, ...flags, "-o", `${path}.ply`]);
        return readPly(`${path}.ply`).map(({ color }) => color.join());
    };
    assert.deepEqual(colors(), ["26,128,102", "26,128,102", "0,0,255", "0,0,255", "0,0,255"]);
    assert.deepEqual(colors("-n", 1, "--set", "color=red"), ["255,0,0", "255,0,0"]);
    assert.deepEqual(colors("--set", "color=red", "-n", 1, "--set", "bodies.1.color=lime"), ["255,0,0", "0,255,0"]);
});

test("names in a scene start from its own folder", (t) => {
    const folder = scratch(t);
    mkdirSync(join(folder, "shot"));
    copyFileSync(join(root, "examples/star.svg"), join(folder, "shot/star.svg"));
    writeFileSync(join(folder, "shot/scene.json"), '{"shape": "star.svg", "sprite_image": "star.svg", "count": 200}');
    assert.deepEqual(frame(["play", "shot/scene.json"], { cwd: folder }), frame(["play", "scene.json"], { cwd: join(folder, "shot") }));
});

test("a byte-order mark, CRLF, tabs and letter case in values change nothing", (t) => {
    const clean = '{\n  "shape": "shape:cube",\n  "count": "1k",\n  "look": "solid",\n  "color": "#ff8800"\n}\n';
    const saved = `\ufeff${clean.replaceAll("\n", "\r\n\r\n").replaceAll("  ", "\t").replace("solid", " Solid ").replace("1k", "1K").replace("ff8800", "FF8800").trim()}`;
    assert.deepEqual(frame(["play", sceneFile(t, saved)]), frame(["play", sceneFile(t, clean)]));
});

test("a mistake gets its line, its place and the nearest name", (t) => {
    const body = (more) => ({ version: 1, bodies: [{ shape: "shape:cube" }, { shape: "shape:cube", ...more }] });
    const mistakes = [
        [body({ colour: "red" }), 2, /scene\.json:9: bodies\[1\]\.colour: unknown option; did you mean "color"/],
        [body({ timeline: ["hold", { effect: "crumbel" }] }), 2, /:12: bodies\[1\]\.timeline\[1\]\.effect: .*did you mean "crumble"/],
        [body({ timelines: [] }), 2, /did you mean "timeline"/],
        [body({ bloom: 1 }), 2, /bodies\[1\]\.bloom: this option belongs at the top level/],
        [body({ position: [1, 2] }), 2, /:9: bodies\[1\]\.position: expected three numbers/],
        [body({ count: 1.5 }), 2, /count: expected a whole number/],
        [body({ count: null }), 1, /count: null is not a value/],
        [body({ shape: "absent.glb" }), 1, /absent\.glb/],
        [{ shape: "shape:cube", camera: { fvo: 20 } }, 2, /:4: camera\.fvo: .*"camera\.fov"/],
        [{ shape: "shape:cube", camera: { keys: [{ time: 2 }, { time: 1 }] } }, 2, /camera\.keys\[1\]\.time: keys must be in order/],
        [{ bodies: { shape: "shape:cube" } }, 2, /bodies.*list/],
        [{ version: 3, shape: "shape:cube" }, 1, /:2: version: .*version 2/],
        [{}, 2, /scene\.json: there is nothing to draw/],
        ["[]", 1, /a scene is a JSON object/],
        ['{\n"count": 1,\n"shape" "x"}', 1, /scene\.json.*line 3/],
        ["", 1, /scene\.json/],
    ];
    for (const [scene, status, cause] of mistakes) refused(["play", sceneFile(t, scene), "--at", 0, "-o", "-"], status, cause);
});

test("comments, trailing commas and UTF-16 change nothing, and keep the lines of mistakes", (t) => {
    const cwd = scratch(t);
    const text = '{ // a "note"\n/* on\ntwo lines */ "shapes": ["text:a//b,]", "shape:cube", /**/ ],\n"seed": 3,\n}';
    const clean = run(["play", sceneFile(t, { shapes: ["text:a//b,]", "shape:cube"], seed: 3 }), "--print-scene"]);
    const utf16 = Buffer.from(`\ufeff${text}`, "utf16le");
    for (const contents of [text, utf16, Buffer.from(utf16).swap16()]) assert.deepEqual(run(["play", put(cwd, "a.json", contents), "--print-scene"]), clean);
    refused(["play", put(cwd, "a.json", text.replace("seed", "sead")), "--print-scene"], 2, /a\.json:4: sead/);
});

test("morph plays a scene, play morphs a shape, and a lone shape's still shows it", (t) => {
    const path = sceneFile(t, { shape: "shape:cube", seed: 3 });
    const printed = (...args) => String(run([...args, "--print-scene"]));
    assert.equal(printed("morph", path), printed("play", path));
    assert.equal(printed("play", "model.OBJ"), printed("morph", "model.OBJ"));
    refused(["crumble", path], 2, /is a scene, not a shape; use: motefx play/);
    const out = join(scratch(t), "out.ply");
    run(["morph", "shape:sphere", "-n", 500, "-o", out]);
    assert.ok(readPly(out).every(({ position: [x, y, z] }) => Math.abs(Math.hypot(x, y - 0.5, z) - 0.5) < 0.01));
});

test("a glTF model's material variant can be chosen", (t) => {
    const folder = scratch(t), out = join(folder, "out.ply"), path = join(folder, "shoe.gltf");
    const corners = Buffer.from(new Float32Array([0, 0, 0, 1, 0, 0, 0, 1, 0]).buffer);
    writeFileSync(path, JSON.stringify({
        asset: { version: "2.0" }, scenes: [{ nodes: [0] }], nodes: [{ mesh: 0 }],
        extensions: { KHR_materials_variants: { variants: [{ name: "beach" }, { name: "street" }] } },
        meshes: [{ primitives: [{ attributes: { POSITION: 0 }, material: 0, extensions: { KHR_materials_variants: { mappings: [{ material: 1, variants: [1] }] } } }] }],
        materials: [[1, 0, 0, 1], [0, 0, 1, 1]].map((baseColorFactor) => ({ pbrMetallicRoughness: { baseColorFactor } })),
        accessors: [{ bufferView: 0, componentType: 5126, count: 3, type: "VEC3" }], bufferViews: [{ buffer: 0, byteLength: 36 }],
        buffers: [{ byteLength: 36, uri: `data:application/octet-stream;base64,${corners.toString("base64")}` }],
    }));
    const colorOf = (variant) => (run(["hold", path, "-n", 9, "--set", `variant=${variant}`, "-o", out]), readPly(out)[0].color);
    assert.deepEqual(["", "beach", "street", "1"].map(colorOf), [[255, 0, 0], [255, 0, 0], [0, 0, 255], [0, 0, 255]]);
    refused(["hold", path, "--set", "variant=snow", "-o", out], 2, /no variant "snow"; names to choose from: beach, street/);
});

test("what version 1 ignored in a step stays without effect there, and is refused or heeded now", (t) => {
    const steps = [{ effect: "hold", duration: 1 }, { effect: "crumble" }, { effect: "rebuild" }];
    const extras = [{ color: "red", turbulence: 1, swirl: 2 }, { color: "red", depth: 1, hold: 3 }, { depth: 1 }];
    const withExtras = { shape: "shape:cube", timeline: steps.map((step, i) => ({ ...step, ...extras[i] })) };
    assert.deepEqual(JSON.parse(run(["play", sceneFile(t, { version: 1, ...withExtras }), "--print-scene"])).timeline, steps);
    refused(["play", sceneFile(t, withExtras), "--print-scene"], 2, /timeline\[0\]: swirl: a hold has no use for this/);
});

test("particles leave letter by letter, or as a picture says, also once baked", (t) => {
    const folder = scratch(t), out = join(folder, "out.ply"), baked = join(folder, "a.mote");
    const leaving = (shape, ...options) => ["explode", shape, "-n", "12k", ...["loop=false", "lead=0", "duration=1", "spread=0.9", ...options].flatMap((option) => ["--set", option])];
    /** The bounds, at rest, of what has left by each time. */
    const gone = (command, times) => {
        const [home, ...later] = [0, ...times].map((time) => (run([...command, "--at", time, "-o", out]), readPly(out)));
        return later.map((points) => home.filter(({ position }, i) => position.some((value, k) => Math.abs(value - points[i].position[k]) > 2e-3)).map(({ position }) => position));
    };
    const most = (points, axis) => Math.max(...points.map((point) => point[axis]));
    const counts = gone(leaving("text:iii\niii", "stagger=letters"), [0.1, 0.14, 0.28, 0.45, 0.63, 0.8, 1]);
    counts.forEach((points, i) => assert.ok(Math.abs(points.length - 2000 * Math.max(i, 1)) < 150, `${points.length} have left at step ${i}`));
    assert.ok(most(counts[0], 1) > 0.99 && most(counts[0], 0) < 0 && most(counts[3], 0) > 0);

    writeFileSync(join(folder, "order.svg"), '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><path fill="#bbb" d="M0 0h2v2H0z"/><path fill="#444" d="M0 1h1v1H0z"/></svg>');
    run([...leaving("shape:cube", "stagger=picture", `stagger_image=${join(folder, "order.svg")}`), "-o", baked]);
    const [dark] = gone(["play", baked], [0.4]);
    assert.ok(dark.length > 2500 && most(dark, 0) < 0.01 && most(dark, 1) < 0.51);
    refused([...leaving("shape:cube", "stagger=picture"), "-o", out], 2, /needs "stagger_image"/);
});
