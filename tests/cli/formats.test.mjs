// Files as sites, scanners, slicers and phones deliver them, and what older scenes make of them.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { dxf, MODELS, ORANGE, pack, png, tiff, zip } from "./files.mjs";
import { attempt, put, readPly, refused, root, run, scratch } from "./motefx.mjs";

/** The extent along each axis, and the mean colour. */
function measure(cwd, args) {
    const { status, stderr } = attempt([...args, "-o", "out.ply"], { cwd });
    assert.equal(status, 0, stderr);
    const points = readPly(join(cwd, "out.ply"));
    const along = (k) => points.map(({ position }) => position[k]);
    return {
        size: [0, 1, 2].map((k) => Math.max(...along(k)) - Math.min(...along(k))),
        color: [0, 1, 2].map((k) => points.reduce((sum, { color }) => sum + color[k], 0) / points.length),
        stderr,
    };
}

const sampled = (cwd, name, ...more) => measure(cwd, ["sample", name, "-n", 3000, ...more]);

function assertNear(found, expected, within, what) {
    assert.ok(found.every((value, k) => Math.abs(value - expected[k]) <= within), `${what}: ${found} is not ${expected}`);
}

test("each model stands upright in its colour, and is refused when cut off", (t) => {
    const cwd = scratch(t);
    for (const [name, bytes] of Object.entries(MODELS)) {
        const { size, color } = sampled(cwd, put(cwd, name, bytes), "--set", "sampling=vertices");
        assertNear(size, [1 / 3, 2 / 3, 1], 1e-3, name);
        assertNear(color, ORANGE, 2, name);
        refused(["info", put(cwd, name, bytes.subarray(0, -5))], 1, /cut off/);
    }
});

test("of several models in a zip the largest is taken, unless part names another", (t) => {
    const cwd = scratch(t);
    put(cwd, "a.zip", zip({ "kit/big.xyz": "0 0 0\n1 0 0\n4 1 0\n", "kit/small.xyz": "0 0 0\n1 1 0\n" }));
    const largest = sampled(cwd, "a.zip");
    assertNear(largest.size, [1, 0.25, 0], 1e-3, "big");
    assert.match(largest.stderr, /took kit\/big.xyz, the largest of 2/);
    assertNear(sampled(cwd, "a.zip", "--set", "part=small.xyz").size, [1, 1, 0], 1e-3, "small");
    refused(["info", put(cwd, "b.zip", zip({ "notes.md": "none" }))], 1, /holds no model/);
});

test("a survey whose first point is missing keeps the others", (t) => {
    const cwd = scratch(t);
    put(cwd, "a.csv", "x,y,z\nNaN,5648000,240\n665000,5648000,240\n665000.04,5648000.02,240.01\n");
    assertNear(sampled(cwd, "a.csv").size, [1, 0.25, 0.5], 1e-3, "size");
});

test("a DXF faces the camera with its curves, and says what else it has", (t) => {
    const cwd = scratch(t);
    const drawings = [
        [[4, 4], "0 CIRCLE 10 7 20 7 40 2"],
        [[4, 2], "0 ARC 10 0 20 0 40 2 50 0 51 180"],
        [[6, 3], "0 ELLIPSE 10 0 20 0 11 3 21 0 40 0.5 41 0 42 6.283185"],
        [[2, 4], "0 LWPOLYLINE 70 1 10 0 20 0 42 1 10 2 20 0 10 2 20 3"],
        [[2, 4], "0 POLYLINE 0 VERTEX 10 0 20 0 42 1 0 VERTEX 10 2 20 0 0 VERTEX 10 2 20 3 0 SEQEND"],
        [[2, 1], "0 SPLINE 71 2 73 3 40 0 40 0 40 0 40 1 40 1 40 1 10 0 20 0 10 1 20 2 10 2 20 0"],
        [[5, 3], "0 LINE 10 0 20 0 11 1 21 0 0 INSERT 2 bar 10 5 20 0 41 3 50 90", "0 BLOCK 2 bar 10 1 0 LINE 10 1 11 2 0 ENDBLK"],
        [[6, 2], "0 LINE 11 1 0 CIRCLE 10 4 40 1 230 -1"],
    ];
    for (const [size, ...parts] of drawings) assertNear(sampled(cwd, put(cwd, "a.dxf", dxf(...parts)), "--set", "fit=none").size, [...size, 0], 0.02, parts[0]);
    assert.match(sampled(cwd, put(cwd, "a.dxf", dxf("0 LINE 11 1 0 TEXT 1 hello"))).stderr, /left out 1 entities/);
    assertNear(sampled(cwd, put(cwd, "a.dxf", dxf("0 3DFACE 10 0 11 2 12 2 22 1 13 0 23 1"))).size, [1, 0.5, 0], 0.02, "a face");
    refused(["info", put(cwd, "a.dxf", dxf("0 INSERT 2 self", "0 BLOCK 2 self 0 INSERT 2 self 0 ENDBLK"))], 1, /nested/);
});

test("every picture format gives its colours, turned as its Exif data says", (t) => {
    const cwd = scratch(t);
    const rows = Array.from({ length: 16 }, () => Array.from({ length: 32 }, () => [...ORANGE, 255]));
    put(cwd, "a.png", png(rows));
    const wide = ["a.avif", "a.tga", "a.bmp", "a.tif"];
    execFileSync("ffmpeg", ["-v", "error", "-i", "a.png", "-lossless", "1", "a.webp", ...wide], { cwd });
    const inks = Buffer.concat(rows.flat().map(() => pack("HHHH", ...ORANGE.map((level) => 257 * (255 - level)), 0)));
    put(cwd, "cmyk.tif", tiff({ 256: 32, 257: 16, 258: 16, 262: 5, 273: 8, 274: 6, 277: 4, 279: inks.length }, inks));
    put(cwd, "turned.png", png(rows, 8));
    const exif = tiff({ 274: 6 });
    const chunks = [Buffer.from("WEBPVP8X"), pack("IIHBHB", 10, 8, 31, 0, 15, 0), readFileSync(join(cwd, "a.webp")).subarray(12), Buffer.from("EXIF"), pack("I", exif.length), exif];
    put(cwd, "turned.webp", Buffer.concat([Buffer.from("RIFF"), pack("I", Buffer.concat(chunks).length), ...chunks]));
    for (const name of [...wide, "cmyk.tif", "turned.png", "turned.webp"]) {
        const { size, color } = sampled(cwd, name);
        assertNear(size, wide.includes(name) ? [1, 0.5, 0] : [0.5, 1, 0], 0.02, name);
        assertNear(color, ORANGE, 4, name);
    }
    for (const name of ["a.tga", "a.bmp"]) refused(["info", put(cwd, name, readFileSync(join(cwd, name)).subarray(0, 90))], 1, /cut off/);
});

test("a font file is used, from its scene's folder", (t) => {
    const cwd = scratch(t);
    mkdirSync(join(cwd, "scene"));
    copyFileSync(String(execFileSync("fc-match", ["-f", "%{file}", "DejaVu Sans Mono:bold"])), join(cwd, "scene/Brand.ttf"));
    put(cwd, "scene/a.json", JSON.stringify({ shape: "text:illi", font: "./Brand.ttf", count: 3000 }));
    const installed = sampled(cwd, "text:illi", "--set", "font=DejaVu Sans Mono Bold");
    assertNear(measure(cwd, ["play", "scene/a.json"]).size, installed.size, 0.01, "the font");
    refused(["info", "text:a", "--set", `font=${put(cwd, "bad.otf", "not a font")}`], 1, /bad\.otf: it is not a TrueType/);
});

test("a scene of version 1 shows the same shapes the same way up; one with no version takes the new defaults", (t) => {
    const cwd = scratch(t);
    const facet = (...points) => `facet normal 0 0 0\nouter loop\n${points.map((point) => `vertex ${point}\n`).join("")}endloop\nendfacet\n`;
    put(cwd, "a.stl", `solid\n${facet("0 0 0", "1 0 0", "0 2 4")}${facet("0 0 40", "0.01 0 40", "0 0.01 40")}endsolid\n`);
    const shown = (scene) => measure(cwd, ["play", put(cwd, "a.json", JSON.stringify({ sampling: "vertices", ...scene }))]);
    for (const scene of [{ version: 1, shape: "a.stl" }, { version: "1", shapes: [{ shape: "a.stl", up: "Auto" }] }, { preset: "plain", shape: "a.stl" }]) {
        const { size, stderr } = shown(scene);
        assertNear(size, [0.025, 0.05, 1], 1e-3, JSON.stringify(scene));
        assert.equal(stderr, "");
    }
    assertNear(shown({ shape: "a.stl" }).size, [0.25, 1, 0.5], 1e-3, "no version");
    assert.equal(JSON.parse(run(["play", join(root, "tests/bake/version-1.mote"), "--print-scene"])).up, "declared");
});

test("a strong coloured glow keeps its hue", (t) => {
    const cwd = scratch(t);
    put(cwd, "a.mtl", "# Blender\nnewmtl m\nKd 0.25 0.25 0.25\nKe 0.25 0 1\n");
    const linear = [0.5, 0.25, 1.25].map((value) => value / 1.25);
    const { color } = sampled(cwd, put(cwd, "a.obj", "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"));
    assertNear(color, linear.map((value) => 255 * (1.055 * value ** (1 / 2.4) - 0.055)), 1.5, "the sum");
});

test("glTF splats have their colour, and vertex colours multiply a DAE's material", (t) => {
    const cwd = scratch(t);
    const data = pack("F".repeat(14), 0, 0, 0, 1, 1, 1, 2, 0, -2, -2, 0, 2, 1, 0);
    const accessor = (byteOffset, type) => ({ bufferView: 0, byteOffset, type, componentType: 5126, count: 2 });
    const attributes = { POSITION: 0, "KHR_gaussian_splatting:SH_DEGREE_0_COEF_0": 1, "KHR_gaussian_splatting:OPACITY": 2 };
    put(cwd, "a.gltf", JSON.stringify({
        asset: { version: "2.0" }, extensionsRequired: ["KHR_gaussian_splatting"], meshes: [{ primitives: [{ mode: 0, attributes }] }],
        accessors: [accessor(0, "VEC3"), accessor(24, "VEC3"), accessor(48, "SCALAR")], bufferViews: [{ buffer: 0, byteLength: 56 }],
        buffers: [{ byteLength: 56, uri: `data:;base64,${data.toString("base64")}` }],
    }));
    assertNear(sampled(cwd, "a.gltf").color, [255, 128, 0], 1, "the splat that shows");
    const source = (id, names, values) => `<source id="${id}"><float_array id="${id}a" count="9">${values}</float_array><technique_common>
        <accessor source="#${id}a" count="3" stride="3">${[...names].map((name) => `<param name="${name}" type="float"/>`).join("")}</accessor></technique_common></source>`;
    put(cwd, "a.dae", `<COLLADA version="1.4.1"><library_effects><effect id="e"><profile_COMMON><technique><lambert><diffuse><color>1 1 0 1</color></diffuse></lambert>
        </technique></profile_COMMON></effect></library_effects><library_materials><material id="m" name="m"><instance_effect url="#e"/></material></library_materials>
        <library_geometries><geometry id="g"><mesh>${source("p", "XYZ", "0 0 0 1 0 0 0 1 0")}${source("c", "RGB", "0 1 1 0 1 1 0 1 1")}
        <vertices id="v"><input semantic="POSITION" source="#p"/><input semantic="COLOR" source="#c"/></vertices>
        <triangles material="m" count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles></mesh></geometry></library_geometries>
        <library_visual_scenes><visual_scene id="s"><node><instance_geometry url="#g"/></node></visual_scene></library_visual_scenes>
        <scene><instance_visual_scene url="#s"/></scene></COLLADA>`);
    assertNear(sampled(cwd, "a.dae").color, [0, 255, 0], 1, "cyan times yellow");
});
