// The pages and scripts of docs/web.md, run as they are written.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { root } from "../cli/motefx.mjs";
import { startSite } from "./browser.mjs";
import { models, png } from "./fixtures.mjs";
import { openPage } from "./pictures.mjs";
import { blocksIn } from "./recipes.mjs";

const [model, other] = Object.values(models());
const site = await startSite({
    "/fox.glb": model,
    "/fox.png": png(2, 2, () => [200, 100, 0, 255]),
    "/teapot.glb": other,
    "/logo.svg": readFileSync(join(root, "examples/star.svg")),
    "/motefx.js": 'import "/dist/motefx.js";',
    "/motefx.css": readFileSync(join(root, "dist/motefx.css")),
});

const [tag] = blocksIn("docs/web.md", "html");
const small = (html) => html.replace("<mote-scene ", `<mote-scene id="scene" count="2k" duration="0.3" `);
const openExample = (t, heading) => openPage(t, site, tag.split("\n")[0] + small(blocksIn("docs/web.md", "html", heading)[0]));

await test("the one tag, and the calls on it", async (t) => {
    assert.deepEqual(blocksIn("README.md", "html"), [tag]);
    const page = await openPage(t, site, small(tag));
    await page.evaluate(`(async () => { ${blocksIn("docs/web.md", "js", "Calls")[0]} })()`);
});

await test("the apology shows only after a failure", async (t) => {
    const page = await openExample(t, "While it loads");
    const apologises = "document.querySelector('.sorry').getBoundingClientRect().width > 0";
    assert.equal(await page.evaluate(apologises), false);
    await page.waitForFunction("scene.matches(':state(drawn)')");
    await page.evaluate("scene.destroy(), scene.set({ shapes: ['gone.glb'] }).catch(() => 0)");
    assert.equal(await page.evaluate(apologises), true);
});

await test("each section has its shape", async (t) => {
    const page = await openExample(t, "Playing with no script");
    await page.evaluate("scene.ready.then(() => document.querySelectorAll('section')[1].scrollIntoView())");
    await page.waitForFunction("Math.abs(scene.progress - scene.stops[1]) < 1e-6");
});

await site.close();
