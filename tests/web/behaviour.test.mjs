// The element's calls, and how it lives in a page.
/* global pixels, scene, next, sleep, step, drawn, latest, memory */
import assert from "node:assert/strict";
import test from "node:test";
import { onlyChromium, startSite } from "./browser.mjs";
import { models } from "./fixtures.mjs";
import { assertBelow, assertMostly, assertNear, difference, measure, openScene, pictureOf, RENDERERS } from "./pictures.mjs";

const site = await startSite(models());

const BOTH = `shapes="ring.glb ball.glb"`;

for (const renderer of RENDERERS) {
    await test(`${renderer}: a morph is interrupted with no jump, and the promises say which arrived`, async (t) => {
        const page = await openScene(t, site, `renderer="${renderer}" ${BOTH} paused progress="0.5" look="glow" lighting="0" sparkle="0"`);
        let before = await pictureOf(page);
        for (const [name, shape] of [["first", "'shape:cube'"], ["second", "'ring.glb'"]]) {
            await page.evaluate(`window.${name} = scene.morphTo(${shape}, { duration: [1, 2] }), next("start").then(() => scene.pause())`);
            assertBelow(difference(await pictureOf(page), before), 1.5);
            const moved = await page.evaluate("scene.progress = 0.4, pixels()");
            assertBelow(2, difference(moved, before));
            before = moved;
        }
        assertMostly(await page.evaluate("scene.progress = 1, pixels()"), "red");
        assert.deepEqual(await page.evaluate("Promise.all([first, second])"), [false, true]);
    });
}

await test("it morphs to raw positions, crumbles and rebuilds", async (t) => {
    const page = await openScene(t, site, `shapes="ball.glb" effect="hold" camera-orbit="0" camera-azimuth="0" floor-style="none" floor-shadow="0"`);
    await page.evaluate("scene.morphTo(new Float32Array(3000).map((_, i) => i % 3 === 1 ? i / 3000 : 0.05 * Math.sin(i * i)), { duration: 0.2 })");
    const column = measure(await pictureOf(page));
    assertBelow(column.spread, 0.04);
    assert.equal(await page.evaluate("scene.crumble({ duration: 0.5 })"), true);
    assertBelow(column.y + 0.2, measure(await pictureOf(page)).y);
    await page.evaluate("scene.rebuild({ duration: 0.5 })");
    assertNear(measure(await pictureOf(page)).y, column.y, 0.03);
});

await test("options change live or by sampling again, and a bad one leaves the scene as it was", async (t) => {
    const page = await openScene(t, site, `${BOTH} paused progress="0"`);
    const first = await pictureOf(page);
    await page.evaluate("window.loads = 0, scene.addEventListener('ready', () => loads++), scene.set({ exposure: 0.2 })");
    assertBelow(measure(await pictureOf(page)).color[0], measure(first).color[0] - 20);
    assert.equal(await page.evaluate("loads"), 0);
    await page.evaluate("scene.setAttribute('color', 'lime'), scene.count = '3k', next('ready').then(() => scene.ready)");
    assertMostly(await pictureOf(page), "green");
    assert.equal(await page.evaluate("scene.count"), 3000);
    await assert.rejects(page.evaluate("scene.set({ blom: 2 })"), /did you mean "bloom"/);
    await assert.rejects(page.evaluate("scene.set({ shapes: ['gone.glb'] })"), /404/);
    await page.evaluate("scene.set({ exposure: undefined, color: undefined, count: 4000 })");
    assert.equal(difference(await pictureOf(page), first), 0);
});

await test("the latest of several loads wins, and every promise settles", async (t) => {
    const page = await openScene(t, site, `effect="hold" paused`);
    await page.evaluate(`Promise.all([scene.set({ shapes: ["ring.glb"] }), scene.set({ shapes: ["gone.glb"] }), scene.set({ shapes: ["ball.glb"] })])`);
    assertMostly(await pictureOf(page), "blue");
    assert.equal(await page.evaluate(`{ const move = scene.morphTo("ring.glb"); scene.destroy(); sleep(200).then(() => move) }`), false);
    assert.equal(await page.evaluate("scene.shadowRoot.querySelector('canvas')"), null);
});

await test("displays of 30, 60 and 144 Hz reach the same state at 2 s", async (t) => {
    const before = () => {
        const waiting = [];
        window.requestAnimationFrame = (callback) => waiting.push(callback);
        window.step = async (now) => {
            while (!waiting.length) await new Promise((resolve) => setTimeout(resolve));
            for (const callback of waiting.splice(0)) callback(now);
        };
    };
    const pictures = [];
    for (const rate of [30, 60, 144]) {
        const page = await openScene(t, site, `renderer="cpu" ${BOTH} style="width:64px" count="500"`, { before });
        const [time, data] = await page.evaluate(async (rate) => {
            for (let start = 1; !drawn; await sleep(30)) await step(start);
            for (let frame = 1; frame <= 2 * rate; frame++) await step(1 + 1000 * frame / rate);
            await sleep(300);
            return [scene.time, latest.getImageData(0, 0, 64, 36).data];
        }, rate);
        assertNear(time, 2, 1e-9);
        pictures.push({ data });
    }
    for (const picture of pictures) assert.equal(difference(picture, pictures[0]), 0);
});

await test("mounting 50 times leaks no context and no worker", onlyChromium, async (t) => {
    const page = await openScene(t, site, "");
    const alive = await page.evaluate(async () => {
        const contexts = [];
        for (let i = 0; i < 50; i++) {
            const element = document.createElement("mote-scene");
            for (const [name, value] of Object.entries({ renderer: i % 10 ? "points" : "cpu", shapes: "ball.glb", count: 50 })) element.setAttribute(name, value);
            document.body.prepend(element);
            const ready = element.ready;
            await (i % 3 ? ready : sleep(0));
            contexts.push(element.activeRenderer === "points" && element.shadowRoot.querySelector("canvas").getContext("webgl2"));
            element.remove();
            await ready;
        }
        await sleep(0);
        return contexts.filter(Boolean).map((gl) => !gl.isContextLost());
    });
    assertBelow(29, alive.length);
    assert.ok(!alive.includes(true));
    for (let wait = 0; wait < 100 && page.workers().length; wait++) await page.waitForTimeout(50);
    assert.equal(page.workers().length, 0);
});

await test("a moved element keeps its scene, and one put back later makes it again", async (t) => {
    const page = await openScene(t, site, `${BOTH} progress="0"`);
    assert.equal(await page.evaluate("document.body.append(scene), sleep(0).then(() => scene.count)"), 4000);
    await page.evaluate("{ const element = scene; element.remove(); sleep(0).then(() => document.body.append(element)).then(() => element.ready) }");
    assertMostly(await pictureOf(page), "red");
});

await test("a morph goes on after the context is lost and restored", async (t) => {
    const page = await openScene(t, site, `renderer="points" ${BOTH} paused progress="0"`);
    await page.evaluate("window.move = scene.morphTo('ball.glb', { duration: 1 }), next('start').then(() => 0)");
    const halfway = await page.evaluate("scene.progress = 0.5, pixels()");
    await page.evaluate(async () => {
        const canvas = scene.shadowRoot.querySelector("canvas");
        const extension = canvas.getContext("webgl2").getExtension("WEBGL_lose_context");
        extension.loseContext();
        await next("webglcontextlost", canvas);
        await sleep(50);
        extension.restoreContext();
    });
    assert.equal(difference(await pictureOf(page), halfway), 0);
    assert.equal(await page.evaluate("scene.play(), move"), true);
    assertMostly(await pictureOf(page), "blue");
});

await test("it draws nothing while off screen or paused", async (t) => {
    const page = await openScene(t, site, BOTH, { suffix: "<div style='height:2000px'></div>" });
    const framesAfter = (action) => page.evaluate(`${action}, frames(4).then(() => sleep(300)).then(async () => { const before = drawn; await frames(12); return drawn - before; })`);
    assertBelow(0, await framesAfter("scene.play()"));
    assert.equal(await framesAfter("scrollTo(0, 1000)"), 0);
    assertBelow(0, await framesAfter("scrollTo(0, 0)"));
    assert.equal(await framesAfter("scene.pause()"), 0);
});

await test("with reduced motion it shows a formed shape, and moves end at once", onlyChromium, async (t) => {
    const page = await openScene(t, site, `shapes="ring.glb"`, { reducedMotion: "reduce" });
    const still = await pictureOf(page);
    assertBelow(measure(still).spread, 0.16);
    assertMostly(still, "red");
    assert.equal(difference(await page.evaluate("sleep(200).then(pixels)"), still), 0);
    assert.equal(await page.evaluate("scene.morphTo('ball.glb', { duration: 1000 })"), true);
    assertMostly(await pictureOf(page), "blue");
    assert.equal(await page.evaluate("scene.play(), scene.paused"), false);
});

await test("a slow device gets fewer particles, and much the same picture", async (t) => {
    const before = () => window.requestAnimationFrame = (callback) => setTimeout(() => callback(performance.now()), 70);
    const page = await openScene(t, site, `shapes="ring.glb" effect="hold" count="60k" camera-orbit="0"`, { before });
    const full = measure(await pictureOf(page));
    assert.equal(await page.evaluate("scene.removeAttribute('adaptive'), next('reduce').then(() => scene.count)"), 30_000);
    const halved = measure(await pictureOf(page));
    assertNear(halved.cover / full.cover, 1, 0.1);
    assertNear(halved.color[0], full.color[0], 15);
    assert.equal(await page.evaluate("scene.morphTo('ball.glb', { duration: 0 })"), true);
});

await test("a fast device gets more particles, unless a count was asked for, and loses them when it slows", async (t) => {
    const before = () => {
        window.frameMs = 16;
        let now = 0;
        // Frames come at once, so that it is the pretended time that is judged.
        window.requestAnimationFrame = (callback) => setTimeout(() => callback(now += window.frameMs), 0);
    };
    const page = await openScene(t, site, `renderer="points" shapes="ring.glb" effect="hold" look="glow" bloom="0"`, { before });
    await page.evaluate(() => {
        // Nothing here looks at the picture, and a software driver would take seconds for it.
        WebGL2RenderingContext.prototype.drawArrays = () => window.drawn++;
        window.drawn = 0;
        scene.style.width = "640px";
        scene.removeAttribute("adaptive");
    });
    await page.waitForFunction("window.drawn > 600", null, { polling: 50 });
    assert.equal(await page.evaluate("scene.count"), 4000);
    assert.equal(await page.evaluate("scene.count = undefined, next('increase').then(() => scene.count)"), 400_000);
    assert.equal(await page.evaluate("scene.morphTo('ball.glb', { duration: 0 }).then(() => scene.count)"), 400_000);
    assert.equal(await page.evaluate("frameMs = 33, next('reduce').then(() => scene.count)"), 200_000);
    const climb = await page.evaluate(async () => {
        scene.destroy();
        window.frameMs = 16;
        await scene.load({ shapes: ["ring.glb"], effect: "hold", look: "glow", bloom: 0, count: 9_000_001, stored: 250_000 });
        const counts = [scene.count];
        while (scene.count < 9e6) counts.push(await next("increase").then(() => scene.count));
        return counts;
    });
    assertBelow(climb[0], 4e6);
    assert.equal(climb.at(-1), 9_000_001);
});

await test("slow frames while a move is prepared cost no particles", async (t) => {
    const before = () => {
        let now = 0;
        window.requestAnimationFrame = (callback) => setTimeout(() => callback(now += 400), 0);
        const { fetch } = window;
        window.fetch = (address, settings) => String(address).endsWith("ball.glb") ? new Promise(() => {}) : fetch(address, settings);
    };
    const page = await openScene(t, site, `shapes="ring.glb" effect="hold" count="60k" style="width:64px"`, { before });
    await page.evaluate("scene.positions().then(() => void scene.morphTo('ball.glb')).then(() => sleep(100)).then(() => scene.removeAttribute('adaptive'))");
    await page.evaluate("(async () => { for (let i = 0; i < 10; i++) await pixels(); })()");
    assert.equal(await page.evaluate("scene.count"), 60_000);
});

await test("a large scene is drawn before it is ready, and refines to much the same picture", async (t) => {
    const page = await openScene(t, site, `shapes="ring.glb" paused style="width:160px"`);
    const [state, coarse, fine, count] = await page.evaluate(async () => {
        scene.destroy();
        const loaded = scene.load({ shapes: ["ring.glb", "ball.glb"], count: 400_000 });
        scene.progress = 0.2;
        const first = await pixels(), state = scene.state;
        await loaded;
        return [state, first, await pixels(), scene.count];
    });
    assert.deepEqual([state, count], ["loading", 400_000]);
    assertBelow(0, difference(coarse, fine));
    assertBelow(difference(coarse, fine), 2);
});

await test("a thousand moves leave memory flat", async (t) => {
    const before = () => {
        const { instantiate } = WebAssembly;
        WebAssembly.instantiate = (...args) => instantiate(...args).then((instance) => (window.memory ??= instance.exports.memory, instance));
    };
    const page = await openScene(t, site, `renderer="points" ${BOTH} progress="0.5" count="1k"`, { before });
    const sizes = await page.evaluate(async () => {
        const sizes = [];
        for (let i = 1; i <= 1000; i++) {
            scene.run(i % 2 ? "scatter" : "gather");
            await next("start");
            scene.progress = 0.5;
            if (i % 500 === 0) sizes.push(memory.buffer.byteLength);
        }
        return sizes;
    });
    assert.equal(sizes[1], sizes[0]);
});

await site.close();
