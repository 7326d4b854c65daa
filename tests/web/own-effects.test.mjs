// Users' effects in the element and in an exported page.
/* global scene */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { put, root, run, scratch } from "../cli/motefx.mjs";
import { startSite } from "./browser.mjs";
import { assertBelow, difference, openScene, pictureOf, RENDERERS } from "./pictures.mjs";

const example = (name) => join(root, "examples/effects", name);
const site = await startSite({ "/effects/": example(""), "/wrong.glsl": "void move(inout Particle p)\n{\n    p.blend = p.from;\n}" });
const SHAPES = ["shape:knot", "shape:cube"];
const ATTRIBUTES = `shapes="${SHAPES.join(" ")}" count="4000" paused`;
const morph = (...settings) => ["morph", ...SHAPES, "-n", 4000, ...settings.flatMap((setting) => ["--set", setting])];
const native = (...settings) => ({ data: run([...morph("background=transparent", ...settings), "--at", 2.2, "--resolution", "320x180", "--renderer", "cpu", "-o", "-"]) });
const hasCompiler = (page) => page.evaluate(() => performance.getEntriesByType("resource").some(({ name }) => name.endsWith("compiler.wasm")));

for (const renderer of RENDERERS) {
    await test(`${renderer}: an effect draws as it does natively, and its uniforms change at once`, async (t) => {
        const page = await openScene(t, site, `renderer="${renderer}" ${ATTRIBUTES} effect="effects/rings.glsl" options="param.rings=3"`);
        const effect = `effect=${example("rings.glsl")}`, limit = renderer === "cpu" ? 0.15 : 0.6;
        await page.evaluate("scene.seek(2.2)");
        assertBelow(difference(await pictureOf(page), native(effect, "param.rings=3")), limit);
        assert.equal(await page.evaluate(() => {
            let loads = 0;
            scene.addEventListener("ready", () => loads++);
            return scene.set({ "param.rings": 9 }).then(() => loads);
        }), 0);
        assertBelow(difference(await pictureOf(page), native(effect, "param.rings=9")), limit);
    });
}

await test("the compiler is fetched only for an effect, which a call may name", async (t) => {
    const page = await openScene(t, site, `renderer="cpu" ${ATTRIBUTES}`);
    assert.equal(await hasCompiler(page), false);
    const [arrived, rise] = await page.evaluate(async () => {
        const top = async () => Math.max(...(await scene.positions()).filter((_, i) => i % 3 === 1));
        const before = await top();
        scene.play();
        return [await scene.run("effects/smoke.glsl", { duration: 0.1, "param.rise": 2, "param.eddies": 0 }), await top() - before];
    });
    assert.ok(arrived && await hasCompiler(page));
    assertBelow(Math.abs(rise - 2), 0.01);
    const text = "void move(inout Particle p) { p.position.x += p.flight; }";
    assert.ok(await page.evaluate((text) => scene.set({ files: [new File([text], "mine.glsl")], effect: "mine.glsl" })
        .then(() => scene.morphTo("shape:torus", { effect: "effects/leap.glsl", duration: 0.1 })), text));
    assert.match(await page.evaluate(() => scene.run("wrong.glsl").catch(({ message }) => message)), /^wrong\.glsl:3: .*must be float, not vec3/);
});

await test("an exported page carries its effect, and the compiler only then", async (t) => {
    const folder = scratch(t), path = join(folder, "page.html");
    run([...morph(), "-o", path]);
    assert.ok(!readFileSync(path).includes(`id="compiler"`));
    const effect = put(folder, "own.glsl", "// </script>\nvoid move(inout Particle p) { p.position.y = 5.0; }");
    run([...morph(`effect=${effect}`), "-o", path]);
    site.files["/exported.html"] = readFileSync(path);
    const page = await site.visit(`${site.origin}/exported.html`);
    t.after(() => page.close());
    await page.waitForFunction("document.querySelector('mote-scene').state === 'ready'");
    assert.equal(await page.evaluate(async () => {
        const element = document.querySelector("mote-scene");
        element.pause();
        element.seek(2);
        return (await element.positions())[1];
    }), 5);
});

await site.close();
