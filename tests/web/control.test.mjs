// Who moves the clock: calls, `progress`, and the page's scrolling, hovering and clicking.
/* global scene, sleep */
import assert from "node:assert/strict";
import test from "node:test";
import { startSite } from "./browser.mjs";
import { heldBack, models } from "./fixtures.mjs";
import { assertBelow, assertMostly, assertNear, difference, openPage, openScene, pictureOf } from "./pictures.mjs";

const site = await startSite(models());

const SMALL = `style="width:160px"`;
const QUICK = `shapes="ring.glb ball.glb" duration="0.2" hold="0.2" ${SMALL}`;
const reaches = (page, progress) => page.waitForFunction(`Math.abs(scene.progress - ${progress}) < 0.005`);

await test("a shape that is still loading stays the home of later moves", async (t) => {
    const send = heldBack(site, "/duck.glb", site.files["/ball.glb"]);
    const page = await openScene(t, site, `shapes="ring.glb" effect="hold" ${SMALL}`);
    const interrupted = await page.evaluate(async () => {
        const first = scene.morphTo("duck.glb");
        await sleep(50);
        const crumbled = await scene.crumble({ duration: 0.1 });
        window.last = scene.rebuild({ duration: 0.1 });
        return [await first, crumbled, await Promise.race([window.last, sleep(300).then(() => "waiting")])];
    });
    assert.deepEqual(interrupted, [false, true, "waiting"]);
    send();
    assert.equal(await page.evaluate("last"), true);
    assertMostly(await pictureOf(page), "blue");

    await page.evaluate("void (scene.onerror = (event) => window.failure = event.message)");
    assert.deepEqual(await page.evaluate("Promise.all([scene.morphTo('gone.glb'), scene.crumble(), scene.rebuild({ duration: 0.1 })])"), [false, false, true]);
    assert.match(await page.evaluate("failure"), /gone\.glb/);
    assertMostly(await pictureOf(page), "blue");
});

await test("a move arrives after scrubbing, while paused, off screen and hidden", async (t) => {
    const page = await openScene(t, site, QUICK, { suffix: "<div style='height:2000px'></div>" });
    for (const [action, shape, color] of [["scene.progress = 0.5", "ball", "blue"], ["scene.pause()", "ring", "red"], ["scrollTo(0, 1000)", "ball"], ["scene.hidden = true", "ring"]]) {
        assert.equal(await page.evaluate(`${action}, scene.morphTo("${shape}.glb")`), true, action);
        if (color) assertMostly(await pictureOf(page), color);
    }
    assert.equal(await page.evaluate("scene.paused"), true);
});

await test("after any run of calls, every promise settles and the scene still moves", async (t) => {
    const page = await openScene(t, site, `count="300" style="width:32px" ${QUICK}`);
    for (const seed of process.env.MOTEFX_TEST_ALL ? [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12] : [1, 2]) {
        const result = await page.evaluate(async (seed) => {
            const below = (limit) => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0, (seed >>> 8) % limit);
            const shape = () => ["ring.glb", "ball.glb", "shape:cube", "gone.glb"][below(4)];
            const quickly = { duration: 0.05 };
            const calls = [
                () => scene.morphTo(shape(), quickly), () => scene.morphTo(shape(), quickly), () => scene.crumble(quickly), () => scene.rebuild(quickly),
                () => scene.set({ shapes: [shape(), "ball.glb"] }), () => scene.set({ bloom: below(3) }), () => scene.set({ count: 200 + below(200) }),
                () => scene.pause(), () => scene.play(), () => scene.seek(below(3)), () => scene.positions(), () => scene.ready, () => scene.destroy(),
                () => scene.progress = [0, 0.5, undefined][below(3)], () => scene.hidden = !below(3), () => document.body.append(scene),
            ];
            const pending = new Map();
            for (let i = 0; i < 40; i++) {
                const call = calls[below(calls.length)];
                pending.set(i, `${i}: ${call}`);
                Promise.allSettled([call()]).then(() => pending.delete(i));
                if (below(2)) await sleep(below(30));
            }
            scene.play();
            for (let wait = 0; pending.size && wait < 600; wait++) await sleep(50);
            await scene.set({ shapes: ["ring.glb"] });
            return [...pending.values(), await scene.morphTo("ball.glb", quickly)];
        }, seed);
        assert.deepEqual(result, [true], `seed ${seed}`);
    }
});

await test("while scrubbed the timeline stands and the particles live, until it is paused", async (t) => {
    const page = await openScene(t, site, `shapes="ring.glb ball.glb" progress="0.5" ${SMALL}`);
    const moved = () => page.evaluate(async () => {
        const [before, after] = [await scene.positions(), await sleep(400).then(() => scene.positions())];
        return before.reduce((sum, value, i) => sum + Math.abs(value - after[i]), 0) / before.length;
    });
    const first = await pictureOf(page);
    const distance = await moved();
    assertBelow(0.0005, distance);
    assertBelow(distance, 0.05);
    assertBelow(0.02, difference(await pictureOf(page), first));
    assert.equal(await page.evaluate("scene.progress"), 0.5);
    await page.evaluate("scene.pause()");
    assert.equal(await moved(), 0);
    await page.evaluate("scene.paused = false, scene.progress = undefined");
    await page.waitForFunction("scene.progress > 0.52");
});

await test("properties that were set before the element was defined take effect, and go on working", async (t) => {
    const page = await openPage(t, site, `<mote-scene id="scene"></mote-scene>
        <script>Object.assign(scene, { shapes: ["ring.glb", "ball.glb"], count: 500, progress: 1, interactive: false })</script>`);
    await page.evaluate("import('/dist/motefx.js').then(() => scene.ready)");
    assert.deepEqual(await page.evaluate("[scene.count, scene.progress, scene.paused, scene.getAttribute('interactive')]"), [500, 1, true, "false"]);
    assert.ok(await page.evaluate("{ const end = scene.time; scene.progress = 0; scene.time < end }"));
});

await test("it follows the page's scrolling from the start, or a section's, or a box's", async (t) => {
    const fixed = `shapes="ring.glb ball.glb" play-on="scroll" style="position:fixed;width:96px"`;
    const page = await openScene(t, site, fixed, { suffix: `<div style="height:500px"></div><div id="story" style="height:580px"></div><div style="height:1100px"></div>` });
    assert.equal(await page.evaluate("sleep(300).then(() => scene.progress)"), 0);
    await page.evaluate("scrollTo(0, 600)");
    await reaches(page, 0.3);
    await page.evaluate("scene.setAttribute('trigger', '#story')");
    await reaches(page, 0.25);
    await page.evaluate("scrollTo(0, 900)");
    await reaches(page, 1);

    const boxed = await openScene(t, site, fixed, { prefix: `<div id="box" style="height:100px;overflow:auto">`, suffix: `<div style="height:500px"></div></div>` });
    await boxed.evaluate("box.scrollTop = 300");
    await reaches(boxed, 0.75);
});

await test("it plays once on coming into view", async (t) => {
    const page = await openScene(t, site, `${QUICK} play-on="view"`, { prefix: "<div style='height:170px'></div>", suffix: "<div style='height:500px'></div>" });
    assert.equal(await page.evaluate("sleep(400).then(() => scene.progress)"), 0);
    await page.evaluate("scrollTo(0, 150)");
    await reaches(page, 1);
    assert.equal(await page.evaluate("sleep(600).then(() => scene.progress)"), 1);
});

await test("hovering plays it and leaving plays it back", async (t) => {
    const page = await openScene(t, site, `${QUICK} play-on="hover" trigger="#card"`, { prefix: `<div id="card" style="width:250px">`, suffix: "</div>" });
    for (const [x, progress] of [[200, 1], [300, 0]]) {
        await page.mouse.move(x, 40);
        await reaches(page, progress);
    }
});

await test("each click plays one move", async (t) => {
    const page = await openScene(t, site, `${QUICK} play-on="click" interactive="false"`);
    for (const color of ["blue", "red", "blue"]) {
        await page.mouse.click(40, 40);
        await page.evaluate(async () => {
            for (let time; time !== scene.time; await sleep(250)) time = scene.time;
        });
        assertMostly(await pictureOf(page), color);
    }
});

await test("a mistaken trigger is reported", async (t) => {
    const page = await openScene(t, site, QUICK);
    for (const [mode, trigger, cause] of [["shake", "", /expected scroll, view, hover or click/], ["scroll", "#none", /nothing in the page matches/], ["view", "##", /not a CSS selector/]]) {
        assert.match(await page.evaluate(`scene["play-on"] = "${mode}", scene.trigger = "${trigger}", next("error").then((event) => event.message)`), cause);
    }
});

await test("a scene that plays once ends, stops drawing, starts again and can still be moved", async (t) => {
    const page = await openScene(t, site, `${QUICK} lead="0" loop="false" paused`);
    for (let run = 0; run < 2; run++) assert.ok(await page.evaluate("scene.play(), scene.time === 0 && next('ended').then(() => scene.time === scene.period)"));
    assertNear(await page.evaluate("scene.progress"), 1, 1e-9);
    assert.equal(await page.evaluate("sleep(300).then(async () => { const before = drawn; await frames(6); return drawn - before; })"), 0);
    assertMostly(await pictureOf(page), "blue");
    assert.equal(await page.evaluate("scene.morphTo('ring.glb')"), true);
    assertMostly(await pictureOf(page), "red");
});

await site.close();
