// A directed shot in a page: keys, sound, a layout and letters.
/* global scene */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import { startSite } from "./browser.mjs";
import { assertBelow, assertMostly, difference, measure, openScene, pictureOf, RENDERERS } from "./pictures.mjs";

const example = (name) => [`/shots/${name}`, readFileSync(new URL(`../../examples/${name}`, import.meta.url))];
const site = await startSite({ ...Object.fromEntries(["reveal.json", "reveal.svg", "reveal.ogg"].map(example)), "/noise.mp3": "not a sound" });

async function pictureAt(page, time) {
    await page.evaluate((seconds) => scene.seek(seconds), time);
    return pictureOf(page);
}

await test("the example reveal plays alike on each renderer, and its logo follows the drum", async (t) => {
    const letters = [];
    for (const renderer of RENDERERS) {
        const page = await openScene(t, site, `src="shots/reveal.json" count="20k" renderer="${renderer}" background="transparent" paused style="width:320px"`);
        const [before, on] = [measure(await pictureAt(page, 4.19)), measure(await pictureAt(page, 4.23))];
        assertBelow(1.04 * before.cover, on.cover);
        letters.push(await pictureAt(page, 3.3));
    }
    assertBelow(difference(...letters), 1);
});

await test("a colour changes with no new particles, and a file with no sound is named", async (t) => {
    const page = await openScene(t, site, `shapes="shape:sphere" effect="hold" count="5k" style="width:160px"`);
    assert.equal(await page.evaluate(async () => {
        let loads = 0;
        scene.addEventListener("ready", () => loads++);
        await scene.set({ color: ["#00f", "#04f"] });
        return loads;
    }), 0);
    assertMostly(await pictureOf(page), "blue");
    assert.match(await page.evaluate(`scene.onerror = (event) => event.preventDefault(), scene.set({ audio: "noise.mp3", "react.0.size": 2 }).catch((error) => error.message)`), /noise\.mp3: this browser finds no sound/);
});

await site.close();
