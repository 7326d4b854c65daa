// Shapes that move, and shed, in a page.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { run, scratch } from "../cli/motefx.mjs";
import { bendingBar } from "../cli/rigs.mjs";
import { startSite } from "./browser.mjs";
import { assertBelow, difference, measure, openScene, pictureOf, RENDERERS } from "./pictures.mjs";

const site = await startSite({ "/bar.gltf": JSON.stringify(bendingBar()) });

async function pictureAt(page, time) {
    await page.evaluate(`scene.time = ${time}`);
    return pictureOf(page);
}

await test("a skinned model bends, sheds once it is told to, and looks the same by each renderer", async (t) => {
    const pictures = [];
    for (const renderer of RENDERERS) {
        const page = await openScene(t, site, `renderer="${renderer}" shapes="bar.gltf" animate effect="hold" paused`);
        const [straight, bent] = [await pictureAt(page, 0), await pictureAt(page, 1)];
        assertBelow(1, difference(straight, bent));
        await page.evaluate("scene.set({ shed: 1 })");
        pictures.push(await pictureOf(page));
        assertBelow(1.1 * measure(bent).cover, measure(pictures.at(-1)).cover);
        assert.equal(await page.evaluate("scene.crumble({ duration: 0.1 })"), true);
    }
    assertBelow(difference(...pictures), 1);
});

await test("an exported page carries the riding only if it has use for it", async (t) => {
    for (const animate of [false, true]) {
        const file = join(scratch(t), "page.html");
        run(["hold", "shape:figure", "-n", 2000, "--set", `animate=${animate}`, "-o", file]);
        assert.equal(readFileSync(file, "utf8").includes('id="riding"'), animate);
        site.files["/page.html"] = readFileSync(file);
    }
    const page = await site.visit(`${site.origin}/page.html`);
    t.after(() => page.close());
    await page.waitForFunction("!!document.querySelector('p, :state(drawn)')");
    assert.equal(await page.evaluate("document.querySelector('p')?.textContent"), undefined);
});

await site.close();
