// What the element draws, with either renderer.
/* global scene, pixels */
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { run, scratch } from "../cli/motefx.mjs";
import { onlyChromium, startSite } from "./browser.mjs";
import { models, png } from "./fixtures.mjs";
import { assertBelow, assertMostly, assertNear, difference, measure, openScene, pictureOf, RENDERERS } from "./pictures.mjs";

const site = await startSite({ ...models(), "/mark.png": png(8, 8, (x, y) => [255, 255, 255, x > y ? 255 : 0]) });

const BOTH = `shapes="ring.glb ball.glb"`;

for (const renderer of RENDERERS) {
    const open = (t, attributes, settings) => openScene(t, site, `renderer="${renderer}" ${attributes}`, settings);

    await test(`${renderer}: pictures agree with the native renderer`, async (t) => {
        const folder = scratch(t);
        for (const name of ["ring.glb", "ball.glb", "mark.png"]) writeFileSync(join(folder, name), site.files[`/${name}`]);
        const page = await open(t, `${BOTH} paused`);
        const cases = [{}, { effect: "crumble", look: "solid", background: "white" }, { preset: "plain", point_size: 8 }, { sprite_image: "mark.png", size: 3 }, { at_rest: "source", effect: "crumble" }];
        for (const options of cases) {
            await page.evaluate((options) => scene.load({ shapes: ["ring.glb", "ball.glb"], count: 4000, ...options }).then(() => scene.seek(2)), options);
            const flags = Object.entries({ background: options.preset ? "black" : "transparent", ...options }).flatMap((entry) => ["--set", entry.join("=")]);
            const data = run(["morph", "ring.glb", "ball.glb", "-n", 4000, ...flags, "--at", 2, "--resolution", "320x180", "--renderer", "cpu", "-o", "-"], { cwd: folder });
            assertBelow(difference(await pictureOf(page), { data }), renderer === "cpu" ? 0.15 : 0.6);
        }
    });

    await test(`${renderer}: progress of 0, 1, 0.3 gives the picture of 0.3, and the corners are clear`, async (t) => {
        const page = await open(t, `${BOTH} paused progress="0.3" floor-shadow="0" bloom="3"`);
        const direct = await pictureOf(page);
        const at = (progress) => page.evaluate(`scene.progress = ${progress}, pixels()`);
        assertMostly(await at(0), "red");
        assertMostly(await at(1), "blue");
        assert.equal(difference(await at(0.3), direct), 0);
        assertNear(await page.evaluate("scene.progress"), 0.3, 1e-9);
        assert.deepEqual([0, 319, 320 * 179, 320 * 180 - 1].map((pixel) => direct.data[4 * pixel + 3]), [0, 0, 0, 0]);
    });

    await test(`${renderer}: the size on the page is the same at pixel ratios 1, 2 and 3, and follows resizing`, onlyChromium, async (t) => {
        const sizes = [];
        for (const deviceScaleFactor of [1, 2, 3]) {
            const page = await open(t, `${BOTH} paused style="width:160px" point-size="20"`, { deviceScaleFactor });
            const picture = await pictureOf(page);
            assert.deepEqual([picture.width, picture.height], [160 * deviceScaleFactor, 90 * deviceScaleFactor]);
            sizes.push(measure(picture));
            await page.evaluate("scene.style.width = '96px'");
            await page.waitForFunction(`latest.canvas.width === ${96 * deviceScaleFactor}`);
        }
        for (const { spread, cover } of sizes) {
            assertNear(spread, sizes[0].spread, 0.01);
            assertNear(cover / sizes[0].cover, 1, 0.15);
        }
    });

    await test(`${renderer}: a particle is drawn whole past the driver's largest point, and from outside the picture`, async (t) => {
        const before = () => {
            const { getParameter } = WebGL2RenderingContext.prototype;
            WebGL2RenderingContext.prototype.getParameter = function (name) {
                return name === this.ALIASED_POINT_SIZE_RANGE ? [1, 64] : getParameter.call(this, name);
            };
        };
        const page = await open(t, `paused style="width:270px;height:270px"`, { before, viewport: { width: 270, height: 270 } });
        const covered = async (pixels, x) => {
            await page.evaluate(([point_size, x]) => scene.load({
                shapes: [[x, 0, 0]], count: 1, effect: "hold", fit: "none", preset: "plain", background: "transparent", color: "white", point_size,
            }), [4 * pixels, x]);
            const { data } = await pictureOf(page);
            return data.filter((value, i) => i % 4 === 3 && value > 100).length;
        };
        assertNear(await covered(200, 0), 200 * 200, 800);
        // The plain camera sees 2 tan 22.5° units either way, which is 135 pixels.
        assertNear(await covered(40, 2 * Math.tan(Math.PI / 8) * 145 / 135), 10 * 40, 90);
    });

    await test(`${renderer}: the pointer's effect stays under it after scrolling 500 px`, async (t) => {
        const page = await open(t, `shapes="ball.glb" effect="hold" paused camera-zoom="2"`, { prefix: "<div style='height:500px'></div>", suffix: "<div style='height:900px'></div>" });
        await page.mouse.move(200, 60);
        await page.evaluate("scene.setAttribute('interactive', false), scrollTo(0, 500)");
        const calm = await pictureOf(page);
        await page.evaluate("scene.removeAttribute('interactive'), pixels().then(() => sleep(500))");
        const pushed = await pictureOf(page);
        const hole = measure({ ...calm, data: calm.data.map((value, i) => value - pushed.data[i] > 60 ? 255 : 0) });
        assertNear(hole.x * 320, 200, 6);
        assertNear(hole.y * 180, 60, 6);
    });
}

await test("a click bursts, if it is asked to", async (t) => {
    const page = await openScene(t, site, `shapes="ball.glb" effect="hold" paused pointer-radius="0"`);
    const calm = await pictureOf(page);
    for (const burst of [1, 0]) {
        await page.evaluate(`scene.set({ "pointer.burst": ${burst} })`);
        await page.mouse.click(160, 90);
        assert.equal(difference(await page.evaluate("sleep(150).then(pixels)"), calm) > 0.5, burst > 0);
    }
});

await test("a finger pushes particles, and they spring back", onlyChromium, async (t) => {
    const page = await openScene(t, site, `shapes="ball.glb" effect="hold" paused`, { hasTouch: true });
    const calm = await pictureOf(page);
    const input = await page.context().newCDPSession(page);
    await input.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x: 160, y: 90 }] });
    await page.evaluate("pixels().then(() => sleep(400))");
    assertBelow(0.3, difference(await pictureOf(page), calm));
    await input.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await page.evaluate("pixels().then(() => sleep(1300))");
    assert.equal(difference(await pictureOf(page), calm), 0);
});

await test("backing away 100 times fades the particles with their area", async (t) => {
    const page = await openScene(t, site, `renderer="points" shapes="ball.glb" effect="hold" paused bloom="0"`);
    const near = measure(await pictureOf(page));
    await page.evaluate(`scene.set({ "camera.zoom": 0.01 })`);
    const far = measure(await pictureOf(page));
    assertBelow(0, far.cover);
    assertBelow(far.cover, near.cover / 1000);
});

await test("after the first frame, only uniforms are uploaded and no shader is waited for", async (t) => {
    const page = await openScene(t, site, `renderer="points" ${BOTH} effect="crumble" progress="0"`);
    const calls = await page.evaluate(async () => {
        for (let i = 0; i < 6; i++) await pixels();
        const seen = new Set();
        for (const name of ["bufferData", "bufferSubData", "texImage2D", "texSubImage2D", "linkProgram"]) {
            const call = WebGL2RenderingContext.prototype[name];
            WebGL2RenderingContext.prototype[name] = function (...args) {
                seen.add(args[0] === this.UNIFORM_BUFFER ? "uniforms" : name);
                return call.apply(this, args);
            };
        }
        for (let i = 0; i < 10; i++) {
            scene.seek(scene.period * i / 10);
            await pixels();
        }
        return [...seen];
    });
    assert.deepEqual(calls, ["uniforms"]);
});

await site.close();
