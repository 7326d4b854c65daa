// What stands in for the picture, what the element says of itself, and which renderer it falls back to.
/* global scene */
import assert from "node:assert/strict";
import test from "node:test";
import { onlyChromium, startSite } from "./browser.mjs";
import { heldBack, models, png } from "./fixtures.mjs";
import { assertMostly, difference, HELPERS, openPage, openScene, pictureOf } from "./pictures.mjs";

const site = await startSite({ ...models(), "/poster.png": png(4, 4, () => [0, 200, 0, 255]) });

await test("the poster and the children show while loading and after a failure, with states and progress", async (t) => {
    const send = heldBack(site, "/slow.glb", site.files["/ring.glb"]);
    const page = await openPage(t, site, `${HELPERS}<mote-scene id="scene" shapes="ball.glb slow.glb" count="1k" poster="poster.png"><p id="child">Wait</p></mote-scene>`);
    const look = () => page.evaluate(() => [
        ["loading", "ready", "error", "drawn"].filter((state) => scene.matches(`:state(${state})`)).join(" "),
        ...[scene.firstChild, scene.shadowRoot.querySelector("img")].map((element) => element.getBoundingClientRect().width > 0),
    ]);
    assert.deepEqual(await look(), ["loading", true, true]);
    await page.evaluate(`void scene.addEventListener("progress", ({ loaded, total }) => window.last = [loaded, total, getComputedStyle(child).getPropertyValue("--mote-loaded")])`);
    send();
    await page.waitForFunction("scene.matches(':state(drawn)')");
    assert.deepEqual(await look(), ["ready drawn", false, false]);
    const size = site.files["/ring.glb"].length + site.files["/ball.glb"].length;
    assert.deepEqual(await page.evaluate("last"), [size, size, "1"]);
    await page.evaluate("scene.load({ shapes: ['gone.glb'] }).catch(() => 0)");
    assert.deepEqual(await look(), ["ready drawn", false, false]);
    await page.evaluate("scene.destroy(), scene.load({ shapes: ['gone.glb'] }).catch(() => 0)");
    assert.deepEqual(await look(), ["error", true, true]);
});

await test("a screen reader finds an image with a name", onlyChromium, async (t) => {
    const tags = [`alt="A fox" shapes="text:No">`, `shapes="text:Hello shape:cube text:'big world'">`, `shapes="ring.glb">A ring`, `alt="" shapes="text:Quiet">`];
    const page = await openPage(t, site, `${HELPERS}<div style="height:5000px"></div>${tags.map((tag) => `<mote-scene loading="lazy" ${tag}</mote-scene>`).join("")}`);
    const { nodes } = await (await page.context().newCDPSession(page)).send("Accessibility.getFullAXTree");
    assert.deepEqual(nodes.filter(({ role }) => role.value === "image").map(({ name }) => name.value), ["A fox", "Hello, big world", "A ring"]);
});

await test("a lazy element fetches nothing until it is near, or is called", async (t) => {
    const lazy = (id, shape) => `<div style="height:1000px"></div><mote-scene id="${id}" loading="lazy" shapes="${shape}" count="500"></mote-scene>`;
    const page = await openPage(t, site, HELPERS + lazy("scene", "ring.glb") + lazy("far", "ball.glb") + lazy("gone", "ball.glb"));
    const fetched = () => page.evaluate("sleep(200).then(() => performance.getEntriesByType('resource').map(({ name }) => name.split('/').pop()).filter((name) => /glb|wasm/.test(name)))");
    assert.deepEqual(await fetched(), []);
    await page.evaluate("scrollTo(0, 780), scene.ready");
    assert.deepEqual((await fetched()).filter((name) => name.endsWith("glb")), ["ring.glb"]);
    assert.equal(await page.evaluate("far.crumble({ duration: 0.1 })"), true);
    assert.equal(await page.evaluate("{ const element = gone, { ready } = element; element.remove(); ready.then(() => element.state) }"), "empty");
});

await test("one shape, paused, is the shape; and reduced motion never stops in mid-air", onlyChromium, async (t) => {
    const page = await openScene(t, site, `shapes="ring.glb" paused`);
    const shape = await page.evaluate("scene.positions()");
    assert.ok(await page.evaluate("{ const { time } = scene; scene.run('hold'); next('start').then(() => scene.time === time) }"));
    await page.evaluate("scene.load({ shapes: ['ring.glb'], count: 4000 }).then(() => scene.progress = 1)");
    assert.deepEqual(await page.evaluate("scene.positions()"), shape);
    await page.evaluate("scene.progress = undefined, scene.paused = false, scene.seek(0.5)");
    assert.notDeepEqual(await page.evaluate("scene.positions()"), shape);
    await page.emulateMedia({ reducedMotion: "reduce" });
    await page.evaluate("frames(3)");
    assert.deepEqual(await page.evaluate("scene.positions()"), shape);
    assert.equal(difference(await pictureOf(page), await pictureOf(page)), 0);

    await page.emulateMedia({ reducedMotion: "no-preference" });
    await page.evaluate("window.move = scene.morphTo('ball.glb', { duration: 1000 }), next('start').then(() => 0)");
    await page.emulateMedia({ reducedMotion: "reduce" });
    assert.equal(await page.evaluate("move"), true);
    assertMostly(await pictureOf(page), "blue");
});

/** Runs in the page and its workers: the software driver passes for a card, with one fault or none. */
function disguise(fault) {
    const { getContext } = OffscreenCanvas.prototype;
    OffscreenCanvas.prototype.getContext = function (kind) {
        return getContext.call(this, kind);
    };
    const { prototype } = WebGL2RenderingContext;
    const { getParameter, shaderSource } = prototype;
    prototype.getParameter = function (name) {
        return name === 0x9246 ? "A graphics card" : getParameter.call(this, name);
    };
    prototype.shaderSource = function (shader, text) {
        const narrowed = fault === "16-bit members" ? text.replace("p.bits * 3u", "(p.bits * 3u) & 0xffffu") : text;
        shaderSource.call(this, shader, fault === "refuses long shaders" && text.length > 2000 ? "refused" : narrowed);
    };
}

await test("auto takes WebGL only on a card that gets a known result right and accepts the shaders", onlyChromium, async (t) => {
    for (const [fault, renderer] of [["software", "cpu"], ["none", "points"], ["16-bit members", "cpu"], ["refuses long shaders", "cpu"]]) {
        const code = JSON.stringify(fault === "software" ? "" : `(${disguise})("${fault}");`);
        const before = `() => {
            eval(${code});
            window.Blob = new Proxy(Blob, { construct: (Real, [parts, options]) => new Real(options?.type === "text/javascript" ? [${code}, ...parts] : parts, options) });
        }`;
        const page = await openScene(t, site, `shapes="ring.glb ball.glb" paused progress="1"`, { before });
        assertMostly(await pictureOf(page), "blue");
        assert.equal(await page.evaluate("scene.activeRenderer"), renderer, fault);
    }
});

await site.close();
