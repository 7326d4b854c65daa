// The short set that every browser runs: what depends most on the browser's own engine.
/* global scene */
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { pathToFileURL } from "node:url";
import { run, scratch } from "../cli/motefx.mjs";
import { startSite } from "./browser.mjs";
import { glb, models, png, torus } from "./fixtures.mjs";
import { assertBelow, assertMostly, assertNear, difference, HELPERS, measure, openPage, openScene, pictureOf, RENDERERS } from "./pictures.mjs";

const site = await startSite({ ...models(), "/m.obj": "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n" });

for (const renderer of RENDERERS) {
    await test(`${renderer}: it draws, and moves to shapes from each part of the module`, async (t) => {
        const page = await openScene(t, site, `renderer="${renderer}" shapes="ring.glb" paused style="width:160px"`);
        assertMostly(await pictureOf(page), "red");
        for (const shape of ["shape:figure", "text:Hi", "m.obj", "ball.glb"]) assert.equal(await page.evaluate(`scene.morphTo("${shape}", { duration: 0 })`), true);
        assertMostly(await pictureOf(page), "blue");
    });
}

await test("it takes the size that CSS gives it, and the same before its script has come", async (t) => {
    const cases = [
        ["", "", [390, 219]],
        ["", "height:100vh", [390, 600]],
        ["", "aspect-ratio:3", [390, 130]],
        ["", "width:160px", [160, 90]],
        ["display:flex;justify-content:center;align-items:center;height:400px", "", [390, 219]],
        ["display:flex;flex-direction:column;align-items:center", "", [390, 219]],
        ["display:grid;place-items:center;height:400px", "", [390, 219]],
        ["display:grid;place-items:center", "height:100vh", [390, 600]],
        ["display:grid;grid-template-columns:1fr 1fr 1fr", "", [130, 73]],
        ["position:relative;height:500px", "position:absolute;inset:0", [390, 500]],
        ["position:relative;height:100px", "position:absolute;inset:10px", [370, 80]],
        ["", "display:none", [0, 0]],
    ];
    const rules = cases.map(([parent, own], i) => `.p${i}{${parent}} .p${i}>mote-scene{${own}}`).join("");
    const body = cases.map((_, i) => `<div class="p${i}"><mote-scene>Wait<p>Loading<br>a<br>scene</p></mote-scene></div>`).join("");
    const page = await openPage(t, site, `<style>${rules}</style><link rel="stylesheet" href="/dist/motefx.css">${body}`, { viewport: { width: 390, height: 600 } });
    const boxes = () => page.evaluate(() => Array.from(document.querySelectorAll("mote-scene"), (element) => {
        const { width, height, top } = element.getBoundingClientRect();
        return [width, height, top].map(Math.round);
    }));
    const before = await boxes();
    await page.evaluate("import('/dist/motefx.js').then(() => 0)");
    assert.deepEqual((await boxes()).map((box) => box.slice(0, 2)), cases.map(([, , size]) => size));
    assert.deepEqual(await boxes(), before);
});

await test("scrolling steers it, with each shape at its own section", async (t) => {
    const suffix = ["100vh", "300vh", "100vh"].map((height) => `<section style="height:${height}"></section>`).join("");
    const page = await openScene(t, site, `shapes="ring.glb ball.glb shape:cube" play-on="scroll" trigger="section" style="position:fixed;width:96px"`, { suffix });
    assert.equal(await page.evaluate("sleep(200).then(() => scene.progress)"), 0);
    for (const [screens, stop] of [[4, 2], [2, 1]]) {
        await page.evaluate(`scrollTo(0, ${180 * screens})`);
        await page.waitForFunction(`Math.abs(scene.progress - scene.stops[${stop}]) < 1e-6`);
    }
    assertMostly(await pictureOf(page), "blue");
});

await test("a picture is read whole where a canvas may not be its size", async (t) => {
    const before = () => {
        const capped = `self.OffscreenCanvas = new Proxy(OffscreenCanvas, { construct: (Real, sides) => new Real(...sides.map((side) => Math.min(side, 4096))) });`;
        window.Blob = new Proxy(Blob, { construct: (Real, [parts, options]) => new Real(options?.type === "text/javascript" ? [capped, ...parts] : parts, options) });
    };
    site.files["/long.png"] = png(5000, 40, (x) => x < 4200 ? [0, 0, 0, x < 40 ? 255 : 0] : [0, 220, 0, 255]);
    const page = await openScene(t, site, `shapes="long.png" effect="hold" paused fit="center" cleanup="none"`, { before });
    const beyond = await page.evaluate("scene.positions().then((all) => all.filter((value, i) => i % 3 === 0 && value > 0.33).length)");
    assertNear(beyond / 4000, 800 / 840, 0.02);
});

await test("an opaque material shows the colours of its texture's clear pixels", async (t) => {
    const pictures = [];
    for (const alpha of [255, 0]) {
        site.files[`/${alpha}.glb`] = glb(torus(12), (x, y) => [250 - (37 * x * y) % 90, 9 * x, (53 * (x + y * y)) % 99, alpha]);
        pictures.push(await pictureOf(await openScene(t, site, `shapes="${alpha}.glb" renderer="cpu" paused style="width:160px"`)));
    }
    assertMostly(pictures[1], "red");
    assert.equal(difference(...pictures), 0);
});

await test("thirty elements all draw with WebGL, each its own picture", async (t) => {
    const tag = (_, i) => `<mote-scene renderer="points" shapes="${i % 2 ? "ball" : "ring"}.glb" count="300" preset="plain" color="${i % 2 ? "blue" : "red"}"
        point-size="60" background="transparent" fit="center" paused style="float:left;width:${30 + i}px;height:${30 - (i >> 2)}px"></mote-scene>`;
    const page = await openPage(t, site, HELPERS + Array.from({ length: 30 }, tag).join(""));
    await page.waitForFunction("document.querySelectorAll(':state(drawn)').length === 30");
    const pictures = await page.evaluate(() => Array.from(document.querySelectorAll("mote-scene"), (element) => {
        const canvas = element.shadowRoot.querySelector("canvas");
        const { width, height } = canvas;
        return canvas.getContext("2d") ? { width, height, data: canvas.getContext("2d").getImageData(0, 0, width, height).data } : canvas.getContext("webgl2").isContextLost();
    }));
    assert.deepEqual(pictures.filter((picture) => !picture.data), [false, false, false, false]);
    pictures.forEach((picture, i) => {
        if (!picture.data) return;
        assertMostly(picture, i % 2 ? "blue" : "red");
        for (const middle of [measure(picture).x, measure(picture).y]) assertNear(middle, 0.5, 0.05);
    });
});

await test("an exported page opens from disk, fetches nothing, keeps text as text, and shows its errors", async (t) => {
    const file = join(scratch(t), "<img src=x onerror=alert(1)>.html");
    run(["morph", "text:</script><script>window.injected=1</script>", "shape:knot", "-n", "3k", "--background", "#102030", "-o", file]);
    const page = await site.visit(pathToFileURL(file).href);
    await page.evaluate(() => {
        window.scene = document.querySelector("mote-scene");
        scene.style.cssText = "width:320px;height:180px";
        scene.setAttribute("renderer", "cpu");
        return scene.ready.then(() => scene.progress = 1);
    });
    await page.waitForFunction(() => {
        const { data } = scene.shadowRoot.querySelector("canvas").getContext("2d").getImageData(0, 0, 320, 180);
        return data[2] === 0x30 && data.filter((value, i) => i % 4 === 0 && value > 80).length > 1000;
    });
    const fetched = "performance.getEntriesByType('resource').filter(({ name }) => !/^(blob|data):/.test(name)).length";
    assert.deepEqual(await page.evaluate(`[document.title, !!window.injected, ${fetched}]`), ["<img src=x onerror=alert(1)>", false, 0]);
    await page.close();
    assert.deepEqual(page.problems, []);

    writeFileSync(file, readFileSync(file, "utf8").replace(/(id="scene">.{400}).{400}/, "$1"));
    const damaged = await site.visit(pathToFileURL(file).href);
    t.after(() => damaged.close());
    await damaged.waitForFunction("!!document.querySelector('p')");
    const [text, ...colors] = await damaged.evaluate(() => [document.querySelector("p")].flatMap((p) => [p.textContent, getComputedStyle(p).color, getComputedStyle(p).backgroundColor]));
    assert.match(text, /checksum is wrong/);
    assertBelow(200, Math.abs(colors.map((color) => /\d+/.exec(color)).reduce((a, b) => a - b)));
});

await site.close();
