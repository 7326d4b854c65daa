// The compute renderer through WebGPU, on SwiftShader. That compiles slowly, so only `npm test all` tries them all.
/* global scene, pixels, next, devices */
import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { pathToFileURL } from "node:url";
import { root, run, scratch } from "../cli/motefx.mjs";
import { onlyChromium, slowInChromium, startSite } from "./browser.mjs";
import { png } from "./fixtures.mjs";
import { assertBelow, openScene, pictureOf, psnr } from "./pictures.mjs";

const LEAST_PSNR = 38;
const [WIDTH, HEIGHT] = [160, 90];
const FILES = {
    "corners.png": png(8, 8, (x, y) => [32 * x, 255, 32 * y, x > y ? 255 : 60]),
    "embers.glsl": readFileSync(join(root, "examples/effects/embers.glsl")),
};
const site = await startSite(Object.fromEntries(Object.entries(FILES).map(([name, bytes]) => [`/${name}`, bytes])), { hasWebGpu: true });

const SOME_LOOKS = ["at_rest=source effect=embers.glsl bloom=0", "preset=plain point_size=36 count=20000", "count=300 point_size=150 sprite_image=corners look=solid bloom=0"];
function everyLook() {
    const looks = Array.from(readFileSync(join(root, "tests/render/looks.h"), "utf8").matchAll(/^ {4}"(.*)",$/gm), ([, look]) => look);
    const effects = readdirSync(join(root, "src/motion/effects")).map((file) => `effect=${file.replace(".glsl", "")}`);
    return [...SOME_LOOKS, ...looks, ...effects, "count=36000 stored=9000", "stagger=letters", "shapes.0=shape:figure animate=true shed=0.5 at_rest=source"];
}

/** In the page: a device with the default limits, which passes for a real GPU. `devices` has each one made. */
function likeSmallGpu() {
    const { requestDevice } = GPUAdapter.prototype;
    window.devices = [];
    Object.defineProperty(GPUAdapter.prototype, "info", { value: { isFallbackAdapter: false } });
    GPUAdapter.prototype.requestDevice = async function () {
        devices.push(await requestDevice.call(this));
        return devices.at(-1);
    };
}

const open = (t, attributes, before) => openScene(t, site, `shapes="shape:torus" look="glow" bloom="0" paused style="width:${WIDTH}px" ${attributes}`, { before });

async function assertAgrees(page, folder, look) {
    const options = { count: 9000, effect: "morph", background: "transparent", ...Object.fromEntries(look.replace("=corners", "=corners.png").split(" ").map((pair) => pair.split("="))) };
    const time = await page.evaluate(async (options) => {
        await scene.load({ shapes: ["shape:torus", "shape:cube"], ...options });
        scene.progress = 0.4;
        return scene.time;
    }, options);
    const flags = Object.entries(options).flatMap((entry) => ["--set", entry.join("=")]);
    const size = ["--resolution", `${WIDTH}x${HEIGHT}`];
    const data = run(["morph", "shape:torus", "shape:cube", ...flags, "--at", time, ...size, "--renderer", "cpu", "-o", "-"], { cwd: folder });
    const found = psnr(await pictureOf(page), { data });
    assert.ok(found >= LEAST_PSNR, `${look}: ${found} dB`);
    return found;
}

async function assertAllAgree(t, page, looks) {
    const folder = scratch(t);
    for (const [name, bytes] of Object.entries(FILES)) writeFileSync(join(folder, name), bytes);
    let worst = Infinity;
    for (const look of looks) worst = Math.min(worst, await assertAgrees(page, folder, look));
    t.diagnostic(`at worst ${worst.toFixed(1)} dB from the processor`);
}

await test("auto takes WebGPU, which agrees with the processor within its default limits, and fetches nothing of WebGL", onlyChromium, async (t) => {
    const page = await open(t, "", likeSmallGpu);
    assert.equal(await page.evaluate("scene.activeRenderer"), "compute");
    await assertAllAgree(t, page, SOME_LOOKS);
    const fetched = await page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name.split("/").pop()));
    assert.deepEqual(fetched.filter((name) => name.startsWith("web")).sort(), ["webgpu.js", "webgpu.wasm"]);
});

await test("every look and effect agrees", slowInChromium, async (t) => {
    await assertAllAgree(t, await open(t, `renderer="compute"`), everyLook());
});

await test("auto passes over a software adapter", slowInChromium, async (t) => {
    assert.equal(await (await open(t, "")).evaluate("scene.activeRenderer"), "cpu");
});

for (const [renderer, then] of [["auto", "cpu"], ["compute", "compute"]]) {
    await test(`after a lost device, ${renderer} goes on with ${then}`, renderer === "auto" ? onlyChromium : slowInChromium, async (t) => {
        const page = await open(t, `renderer="${renderer}"`, likeSmallGpu);
        const before = await pictureOf(page);
        await page.evaluate(() => {
            devices[0].destroy();
            return devices[0].lost;
        });
        assertBelow(LEAST_PSNR, psnr(await pictureOf(page), before));
        assert.equal(await page.evaluate("scene.activeRenderer"), then);
    });
}

await test("a refused shader makes auto fall back, and is an error where WebGPU was asked for", slowInChromium, async (t) => {
    const before = `() => {
        (${likeSmallGpu})();
        const { createShaderModule } = GPUDevice.prototype;
        GPUDevice.prototype.createShaderModule = function () { return createShaderModule.call(this, { code: "refused" }); };
    }`;
    const page = await open(t, "", before);
    await page.evaluate(() => pixels());
    assert.equal(await page.evaluate("scene.activeRenderer"), "cpu");
    assert.equal(await page.evaluate(() => {
        scene.renderer = "compute";
        return next("error").then(({ error }) => error.kind);
    }), "graphics");
    page.problems.length = 0;
});

await test("an exported page carries WebGPU only for many particles", slowInChromium, async (t) => {
    const outcomes = [];
    for (const count of ["1k", "100k"]) {
        const file = join(scratch(t), "page.html");
        run(["morph", "shape:torus", "-n", count, "--set", "look=glow", "--set", "bloom=0", "-o", file]);
        writeFileSync(file, readFileSync(file, "utf8").replace("<mote-scene", `$& renderer="compute" paused`));
        const page = await site.visit(pathToFileURL(file).href);
        await page.waitForFunction(() => document.querySelector(":state(drawn), :state(error)"));
        outcomes.push(await page.evaluate(() => document.querySelector("mote-scene").activeRenderer));
        await page.close();
    }
    assert.deepEqual(outcomes, [undefined, "compute"]);
});

await site.close();
