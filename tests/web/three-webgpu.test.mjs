// motefx/three under WebGPURenderer, on WebGPU and on the WebGL that it falls back to.
/* global THREE, Motes, renderer, world, camera */
import assert from "node:assert/strict";
import test from "node:test";
import { onlyChromium, slowInChromium, startSite } from "./browser.mjs";
import { assertBelow, openPage } from "./pictures.mjs";

const site = await startSite({}, { hasWebGpu: true });

const stage = (settings) => `<script>var staged = (async () => {
    window.THREE = await import("/three/build/three.webgpu.js");
    window.Motes = (await import("motefx/three")).Motes;
    window.renderer = new THREE.WebGPURenderer(${JSON.stringify(settings)});
    renderer.setSize(160, 90);
    document.body.append(renderer.domElement);
    await renderer.init();
    window.world = new THREE.Scene();
    window.camera = new THREE.PerspectiveCamera(40, 16 / 9, 0.1, 50);
    camera.position.z = 3;
})()</script>`;

/** In the page. A red ball lies behind a blue bar, and before a green one, a late yellow one, and a wall that takes its shadow. */
async function drawBall(options) {
    const bar = (width, height, place, material) => {
        const mesh = new THREE.Mesh(new THREE.PlaneGeometry(width, height), material);
        mesh.position.set(...place);
        world.add(mesh);
        return mesh;
    };
    const plain = (color, transparent = false) => new THREE.MeshBasicMaterial({ color, transparent });
    bar(0.2, 2, [-0.15, 0, 1], plain("blue"));
    bar(4, 0.2, [0, 0, -1], plain("lime"));
    bar(4, 0.2, [0, 0.35, -0.9], plain("yellow", true)).renderOrder = 1;
    bar(9, 5, [0, 0, -1.5], new THREE.MeshLambertMaterial()).receiveShadow = true;
    const lamp = Object.assign(new THREE.DirectionalLight("white", 3), { castShadow: true });
    lamp.position.set(-3, 2, 4);
    renderer.shadowMap.enabled = true;
    await new Promise(requestAnimationFrame);
    const motes = new Motes({ shapes: ["shape:sphere"], color: "red", count: 20000, effect: "hold", fit: "center", ...options });
    motes.castShadow = true;
    motes.player.pause();
    world.add(lamp, motes);
    // Drawn before its module can arrive, so that it knows which renderer it needs.
    renderer.render(world, camera);
    await motes.player.ready;
    await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
    renderer.render(world, camera);
    const context = new OffscreenCanvas(160, 90).getContext("2d");
    context.drawImage(renderer.domElement, 0, 0);
    const at = (x, y) => [...context.getImageData(x, y, 1, 1).data].slice(0, 3);
    const fetched = performance.getEntriesByType("resource").map(({ name }) => name.split("/").pop()).filter((name) => /^web.*js$/.test(name));
    return { front: at(70, 45), back: at(125, 45), ball: at(85, 45), beforeLate: at(85, 34), late: at(125, 34), shadow: at(111, 65), wall: at(20, 65), fetched };
}

const CASES = [
    ["WebGPU, with samples", { antialias: true }, { look: "solid" }],
    ["WebGPU, with reversed depths and the source", { reversedDepthBuffer: true }, { at_rest: "source" }],
    ["WebGL", { forceWebGL: true }, { look: "solid" }],
];
for (const [name, settings, options] of CASES) {
    await test(`on ${name}, particles take their place in depth and cast a shadow`, settings.antialias ? onlyChromium : slowInChromium, async (t) => {
        const page = await openPage(t, site, stage(settings));
        await page.evaluate("staged");
        const seen = await page.evaluate(drawBall, options);
        assert.deepEqual([seen.front, seen.back, seen.late], [[0, 0, 255], [0, 255, 0], [255, 255, 0]]);
        for (const [red, green] of [seen.ball, seen.beforeLate]) assertBelow(green + 40, red);
        assertBelow(seen.shadow[1] + 60, seen.wall[1]);
        assert.deepEqual(seen.fetched, [settings.forceWebGL ? "webgl.js" : "webgpu.js"]);
    });
}

await site.close();
