// The studio's main path in each browser. Their drivers share little, so it is worked from inside the page.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { put, root, scratch } from "../cli/motefx.mjs";
import { BROWSER, startSite } from "./browser.mjs";
import { glb, ORANGE, torus } from "./fixtures.mjs";
import { assertSameFrames, decoded, rendered, SHORT_SHOT, SMALL } from "./studio.mjs";

// WebKitGTK's encoder keeps to a low bit rate, whatever it is asked for.
const LIMIT = BROWSER === "webkit" ? 15 : 4;
const folder = join(root, "dist-studio");
// The drivers need eval, which the page's policy forbids.
const site = await startSite({ "/studio/": folder, "/studio/index.html": readFileSync(join(folder, "index.html"), "utf8").replace(/<meta http-equiv.*/, "") });

function addHelpers() {
    window.until = async (find) => {
        while (!find()) await new Promise((resolve) => setTimeout(resolve, 50));
        return find();
    };
    window.press = async (name) => (await window.until(() => [...document.querySelectorAll("button, label")].find((part) => (part.ariaLabel ?? part.textContent).startsWith(name)))).click();
    HTMLAnchorElement.prototype.click = function () {
        window.saved = fetch(this.href).then(async (response) => [...new Uint8Array(await response.arrayBuffer())]);
    };
}

await test("a dropped scene is drawn, kept, and exported with whatever encoders there are", async (t) => {
    const files = { "shot.json": Buffer.from(JSON.stringify(SHORT_SHOT)), "ring.glb": glb(torus(16), ORANGE) };
    const own = scratch(t);
    const [scene] = Object.entries(files).map(([name, content]) => put(own, name, content));
    const page = await site.visit(`${site.origin}/studio/`, { viewport: { width: 1100, height: 720 } });
    t.after(() => page.close());
    await page.evaluate(addHelpers);
    await page.evaluate(async (list) => {
        await window.press("Choose a file");
        const transfer = new DataTransfer();
        for (const [name, bytes] of list) transfer.items.add(new File([Uint8Array.from(bytes)], name));
        Object.assign(document.querySelector("[type=file]"), { files: transfer.files }).dispatchEvent(new Event("change"));
        await window.until(() => document.querySelector(".thumbnail img") && Number(document.querySelector(".clock b").textContent) > 0);
    }, Object.entries(files).map(([name, content]) => [name, [...content]]));

    assert.equal(await page.evaluate(() => document.querySelector(".notices").textContent), "");

    const wanted = rendered(scene, SMALL, "--fps", 24);
    for (const format of ["MP4", "WebM"]) {
        const [bytes, said] = await page.evaluate(async (name) => {
            window.saved = undefined;
            for (const label of ["Export", name, "360p", "24"]) await window.press(label);
            const dialog = document.querySelector("dialog");
            await window.until(() => /frames · |cannot encode/.test(dialog.textContent));
            const summary = dialog.querySelector("footer span").textContent;
            await window.press(`Export ${name}`);
            await window.until(() => window.saved ?? dialog.querySelector(".remark.mistake, .primary:disabled"));
            const result = [await window.saved, window.saved ? summary : dialog.querySelector(".remark").textContent];
            dialog.close();
            await window.until(() => !dialog.isConnected);
            return result;
        }, format);
        t.diagnostic(`${format}: ${said}`);
        if (bytes) assertSameFrames(decoded(put(own, `a.${format}`, Buffer.from(bytes))), wanted, SMALL, LIMIT);
        else assert.match(said, /cannot encode this video/);
    }
});

await site.close();
