// Every kind of shape and scene, good and bad.
/* global scene, sleep */
import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { corpus, needsCorpus, root, run, scratch } from "../cli/motefx.mjs";
import { startSite } from "./browser.mjs";
import { BLUE, glb, gltf, models, png, torus } from "./fixtures.mjs";
import { assertBelow, assertMostly, difference, measure, openScene, pictureOf } from "./pictures.mjs";

const split = gltf(torus(12), BLUE);
const OBJ = "mtllib m.mtl\r\nusemtl a\r\nv 0 0 0\r\nv 1 0 0\r\nv 0 1 0\r\nvt 0 0\r\nf 1/1 2/1 3/1\r\n";
const baked = readFileSync(join(root, "tests/bake/version-1.mote"));
const site = await startSite({
    ...models(),
    "/in/split.gltf": JSON.stringify({ ...split.json, buffers: [{ ...split.json.buffers[0], uri: "a%20%231.bin" }] }),
    "/in/a #1.bin": split.buffer,
    "/lost.gltf": JSON.stringify({ ...split.json, buffers: [{ ...split.json.buffers[0], uri: "lost.bin" }] }),
    "/clear.glb": glb(torus(12), [255, 30, 0, 0]),
    "/in/m.obj": OBJ,
    "/in/m.mtl": "newmtl a\nmap_Kd green.png\n",
    "/in/green.png": png(16, 16, () => [0, 220, 0, 255]),
    "/in/scene.json": "\ufeff" + JSON.stringify({ shapes: ["split.gltf"], effect: "hold", camera: { fov: 40 } }),
    "/m.stl": "solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\nendsolid\n",
    "/m.ply": "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\nelement face 1\n"
        + "property list uchar int vertex_indices\nend_header\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n",
    "/logo.svg": `<?xml version="1.0"?>\n<!-- a disc -->\n<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><circle cx="4" cy="4" r="3" fill="red"/></svg>`,
    "/v1.mote": baked,
    "/cut.mote": baked.subarray(0, 3000),
    "/cut.glb": glb(torus(12), BLUE).subarray(0, 2000),
    "/empty.glb": "",
    "/bad.json": "{\"shapes\": [",
    "/bad.png": "\x89PNG",
    "/m.fbx": "Kaydara FBX Binary",
});

await test("each format draws, with its colours", async (t) => {
    const page = await openScene(t, site, `effect="hold" paused`);
    const cases = [
        ["in/split.gltf", "blue"], ["in/m.obj?v=2", "green"], ["in/green.png", "green"], ["logo.svg", "red"], ["m.stl"], ["m.ply"],
        ["'text:Hello, <b>you</b>'"], ["shape:figure"], ["clear.glb", "red"], ["in/scene.json", "blue"],
    ];
    for (const [shapes, color] of cases) {
        await page.evaluate((shapes) => (scene.setAttribute("shapes", shapes), scene.ready), shapes);
        const picture = await pictureOf(page);
        assertBelow(0.01, measure(picture).cover);
        if (color) assertMostly(picture, color);
    }
});

await test("scene files, baked scenes and dropped files load", async (t) => {
    const page = await openScene(t, site, `src="in/scene.json" paused`);
    assertMostly(await pictureOf(page), "blue");
    await page.evaluate(`scene.load({ src: "v1.mote", bloom: 0 }).then(() => scene.progress = 1)`);
    assertMostly(await pictureOf(page), "green");
    await page.evaluate(`scene.load({ src: { shape: "ring.glb", count: 900, effect: "hold" } })`);
    assertMostly(await pictureOf(page), "red");
    await page.evaluate(async () => {
        const files = await Promise.all(["m.obj", "m.mtl", "green.png"].map(async (name) => new File([await (await fetch(`in/${name}`)).blob()], name)));
        await scene.load({ shapes: [files[0]], files, count: 900, effect: "hold" });
    });
    assertMostly(await pictureOf(page), "green");
});

await test("Draco, meshopt and skinned models match the native reader", needsCorpus, async (t) => {
    const page = await openScene(t, site, `effect="hold" paused`);
    for (const name of ["Duck-Draco/Duck.gltf", "Fox-meshopt-ext.glb", "CesiumMan.glb", "cat-webp.glb"]) {
        await page.evaluate(`scene.set({ shapes: ["corpus/gltf/${name}"] })`);
        const data = run(["hold", join(corpus, "gltf", name), "-n", "4k", "--background", "transparent", "--at", 0, "--resolution", "320x180", "-o", "-"]);
        assertBelow(difference(await pictureOf(page), { data }), 0.5);
    }
});

await test("a model posed by its animation matches the native reader", needsCorpus, async (t) => {
    const page = await openScene(t, site, `effect="hold" paused shapes="corpus/gltf/Fox.glb" animation="Run" pose-time="0.3"`);
    const posed = ["--set", "animation=Run", "--set", "pose_time=0.3", "--background", "transparent"];
    const data = run(["hold", join(corpus, "gltf/Fox.glb"), "-n", "4k", ...posed, "--at", 0, "--resolution", "320x180", "-o", "-"]);
    assertBelow(difference(await pictureOf(page), { data }), 0.15);
});

await test("a bad or missing file gives one error event that names it and the cause", async (t) => {
    const page = await openScene(t, site, "");
    const cases = [
        [{ shapes: ["ring.glb", "gone.glb"] }, "io", /^gone\.glb: the server answered 404/],
        [{ shapes: ["cut.glb"] }, "truncated", /^cut\.glb: /],
        [{ shapes: ["empty.glb"] }, "truncated", /^empty\.glb: the file is empty/],
        [{ shapes: ["lost.gltf"] }, "io", /^lost\.gltf: .*lost\.bin/],
        [{ shapes: ["bad.png"] }, "format", /^bad\.png: the picture is damaged/],
        [{ shapes: ["m.fbx"] }, "unsupported", /^m\.fbx: .*export it as GLB/],
        [{ shapes: [[1, 2]] }, "argument", /positions has 2 numbers/],
        [{ shapes: ["shape:blob"] }, "argument", /no built-in shape/],
        [{ shapes: ["ring.glb"], count: "2G", stored: "2G" }, "memory", /memory/],
        [{ src: "cut.mote" }, "format", /^cut\.mote: .*cut short/],
        [{ src: "v1.mote", count: 5 }, "unsupported", /bake it again/],
        [{ src: "bad.json" }, "format", /^bad\.json: its JSON/],
    ];
    for (const [options, kind, cause] of cases) {
        const events = await page.evaluate(async (options) => {
            const events = [];
            scene.onerror = (event) => events.push([event.error.kind, event.message]);
            await scene.load(options).catch(() => sleep(0));
            return events;
        }, options);
        assert.equal(events.length, 1);
        assert.match(events[0][1], cause);
        assert.equal(events[0][0], kind);
    }
});

await test("a layout, whose code comes late, is drawn from the start and can be set", async (t) => {
    const bodies = "bodies.0.shape=ring.glb; bodies.1.shape=ball.glb";
    for (const attributes of [`layout="row"`, ""]) {
        const page = await openScene(t, site, `renderer="points" shape="ring.glb" effect="hold" options="${bodies}" ${attributes} paused style="width:160px"`);
        const row = measure(await pictureOf(page));
        await page.evaluate(`scene.set({ layout: "column" })`);
        assertBelow(measure(await pictureOf(page)).spread, 0.7 * row.spread);
    }
});

await test("an exported page carries the drawing of meshes only if it has use for it", async (t) => {
    const sizes = [];
    for (const at_rest of ["particles", "source"]) {
        const file = join(scratch(t), "page.html");
        run(["hold", "shape:cube", "-n", 200, "--set", `at_rest=${at_rest}`, "-o", file]);
        sizes.push(statSync(file).size);
        site.files[`/${at_rest}.html`] = readFileSync(file);
        const page = await site.visit(`${site.origin}/${at_rest}.html`);
        t.after(() => page.close());
        await page.evaluate("document.querySelector('mote-scene').setAttribute('renderer', 'cpu')");
        await page.waitForFunction("!!document.querySelector('p, :state(drawn)')");
        assert.equal(await page.evaluate("document.querySelector('p')?.textContent"), undefined);
    }
    assertBelow(sizes[0] + 10_000, sizes[1]);
});

await test("two GLB files fetch no rare decoder", async (t) => {
    const page = await openScene(t, site, `renderer="points" shapes="ring.glb ball.glb"`);
    await pictureOf(page);
    const fetched = await page.evaluate("performance.getEntriesByType('resource').map(({ name }) => name.split('/').pop()).sort()");
    assert.deepEqual(fetched, ["ball.glb", "motefx.js", "motefx.wasm", "ring.glb", "webgl.js", "webgl.wasm"]);
});

await site.close();
