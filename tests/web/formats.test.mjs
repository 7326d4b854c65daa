// Files as people have them: a page shows what the program does.
/* global scene */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { MODELS, png, zip } from "../cli/files.mjs";
import { put, root, run, scratch } from "../cli/motefx.mjs";
import { startSite } from "./browser.mjs";
import { glb, torus } from "./fixtures.mjs";
import { assertBelow, assertMostly, difference, measure, openScene, pictureOf } from "./pictures.mjs";

const [RED, BLUE, BLACK, CLEAR] = [[255, 0, 0, 255], [0, 0, 255, 255], [0, 0, 0, 255], [0, 0, 0, 0]];
const painted = (width, height, color) => Array.from({ length: height }, (_, y) => Array.from({ length: width }, (_, x) => color(x, y)));
const turned = png(painted(48, 24, (x) => x < 24 ? RED : BLUE), 6);
const quad = (texture) => zip({
    "a.obj": "mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n",
    "a.mtl": "newmtl m\nmap_Kd skin\n",
    skin: texture,
});
const svg = (body) => `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1000 1000">${body}</svg>`;

function ktx2Vector(index) {
    let rest = readFileSync(join(root, "tests/read/ktx2_vectors.bin"));
    while (index--) rest = rest.subarray(8 + rest.readUInt32LE());
    return rest.subarray(8, 8 + rest.readUInt32LE());
}

const ALIKE = {
    ...MODELS,
    "turned.png": turned,
    "unturned.zip": quad(turned),
    "etc1s.zip": quad(ktx2Vector(0)),
    "uastc.zip": quad(ktx2Vector(3)),
    "kit.zip": zip({ "big.glb": glb(torus(12), RED), "small.glb": glb(torus(4), BLUE) }),
};

const site = await startSite({
    ...Object.fromEntries(Object.entries(ALIKE).flatMap(([name, bytes]) => [[`/${name}`, bytes], [`/cut/${name}`, bytes.subarray(0, -5)]])),
    "/wordmark.png": png(painted(96, 24, (x, y) => y < 2 || y > 21 || x % 24 < 6 ? CLEAR : x < 24 ? RED : BLACK)),
    "/html.svg": svg(`<foreignObject width="9" height="9"/><circle cx="500" cy="500" r="400" fill="red"/>`),
    "/speck.svg": svg(`<circle cx="900" cy="100" r="2" fill="red"/>`),
    "/notes.json": Buffer.from(`\ufeff{ // a note\n "shape": "turned.png", /* "another" */ "effect": "hold", }`, "utf16le").swap16(),
    "/a.heic": "\0\0\0\x18ftypheic",
    "/Brand.ttf": readFileSync(String(execFileSync("fc-match", ["-f", "%{file}", "DejaVu Sans Mono:bold"]))),
    "/bad.woff2": "wOF2",
});

const shown = async (page, options) => (await page.evaluate((options) => scene.set(options), options), pictureOf(page));
const refusal = (page, options) => page.evaluate((options) => scene.set(options).catch(({ kind, message }) => `${kind} ${message}`), options);

await test("archives, splats, scans, KTX2 and Exif give the program's picture", async (t) => {
    const [page, cwd] = [await openScene(t, site, `effect="hold" paused renderer="cpu"`), scratch(t)];
    for (const [name, bytes] of Object.entries(ALIKE)) {
        const data = run(["hold", put(cwd, name, bytes), "-n", "4k", "--background", "transparent", "--renderer", "cpu", "--at", 0, "--resolution", "320x180", "-o", "-"]);
        const picture = await shown(page, { shapes: [name] });
        assertBelow(0, measure(picture).cover);
        assert.ok(difference(picture, { data }) < 0.05, `${name} differs by ${difference(picture, { data })}`);
    }
    assertMostly(await shown(page, { part: "small.glb" }), "blue");
});

await test("what is cut off or cannot be read is refused with its cause", async (t) => {
    const page = await openScene(t, site, "");
    for (const name of ["4.spz", "new.las", "sliced.3mf", "site.zip"]) assert.match(await refusal(page, { shapes: [`cut/${name}`] }), /cut off/);
    assert.match(await refusal(page, { shapes: ["a.heic"] }), /^unsupported a\.heic: .*save it as PNG/);
    assert.match(await refusal(page, { shapes: ["text:a"], font: "bad.woff2" }), /^format .*the font bad\.woff2: it is not/);
    assert.match(await refusal(page, { font: "gone.ttf" }), /^io .*the font gone\.ttf: the server answered 404/);
});

await test("black lettering shows on a dark page, which is said once, and stays black on a light one", async (t) => {
    const before = () => {
        window.warnings = [];
        console.warn = (line) => window.warnings.push(line);
    };
    for (const [backdrop, isLightened] of [["oklch(0.2 0.02 260)", true], ["linen", false]]) {
        const page = await openScene(t, site, `effect="hold" paused shapes="wordmark.png"`, { prefix: `<div style="background:${backdrop}"><div>`, before });
        assert.equal(measure(await pictureOf(page)).color[1] > 100, isLightened);
        assert.equal((await page.evaluate("warnings")).length, +isLightened);
    }
});

await test("SVG, scene files, long text and font files are taken as they come", async (t) => {
    const page = await openScene(t, site, `effect="hold" paused`);
    const disc = await shown(page, { shapes: ["html.svg"] });
    assertMostly(disc, "red");
    assertBelow(difference(await shown(page, { shapes: ["speck.svg"] }), disc), 3);

    const words = "text:" + "many small words ".repeat(8);
    const wrapped = measure(await shown(page, { shapes: [words] })).cover;
    assertBelow(4 * measure(await shown(page, { cleanup: "none" })).cover, wrapped);

    const installed = await shown(page, { shapes: ["text:illi"], font: "DejaVu Sans Mono Bold" });
    assertBelow(difference(await shown(page, { font: "Brand.ttf" }), installed), 3);
    assertBelow(6, difference(await shown(page, { font: "serif" }), installed));

    await page.evaluate(`scene.load({ src: "notes.json", count: 4000 })`);
    assertBelow(0.1, measure(await pictureOf(page)).cover);
});

await site.close();
