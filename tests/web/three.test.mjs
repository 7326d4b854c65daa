// motefx/three, in a scene with geometry of its own.
/* global THREE, renderer, world, camera, solid, pixels, add */
import assert from "node:assert/strict";
import test from "node:test";
import { startSite } from "./browser.mjs";
import { png } from "./fixtures.mjs";
import { assertBelow, assertMostly, assertNear, measure, openPage } from "./pictures.mjs";

const site = await startSite();

const STAGE = `<script type="module">
import * as THREE from "three";
import { Motes } from "motefx/three";
const renderer = new THREE.WebGLRenderer({ alpha: true });
renderer.setSize(320, 180);
document.body.append(renderer.domElement);
const world = new THREE.Scene();
const camera = new THREE.PerspectiveCamera(40, 16 / 9, 0.1, 50);
camera.position.z = 3;
const solid = (geometry, options) => new THREE.Mesh(geometry, new THREE.MeshBasicMaterial(options));

/** Draws until the particles ask for no more frames. */
async function pixels(motes, through = camera, render = () => renderer.render(world, through)) {
    const context = new OffscreenCanvas(320, 180).getContext("2d", { willReadFrequently: true });
    let changed = true;
    for (; changed; await new Promise(requestAnimationFrame)) {
        changed = false;
        motes.events.addEventListener("change", () => changed = true, { once: true });
        render();
        context.clearRect(0, 0, 320, 180);
        context.drawImage(renderer.domElement, 0, 0);
    }
    return { width: 320, height: 180, data: context.getImageData(0, 0, 320, 180).data };
}

async function add(shape, options) {
    const motes = new Motes({ shapes: [shape], count: 20000, effect: "hold", fit: "center", ...options });
    motes.player.pause();
    world.add(motes);
    await motes.player.ready;
    return motes;
}
Object.assign(window, { THREE, renderer, world, camera, solid, pixels, add });
</script>`;

const open = (t) => openPage(t, site, STAGE);

const at = ({ data }, x, y) => [...data.subarray(4 * (320 * y + x), 4 * (320 * y + x + 1))];

function meanAround(picture, x, y) {
    const square = Array.from({ length: 900 }, (_, i) => at(picture, x - 15 + i % 30, y - 15 + Math.floor(i / 30)));
    return [0, 1, 2].map((channel) => square.reduce((sum, pixel) => sum + pixel[channel], 0) / square.length);
}

for (const look of ["glow", "solid"]) {
    await test(`${look} particles pass behind and before the host's geometry, which still draws`, async (t) => {
        const page = await open(t);
        const picture = await page.evaluate(async (look) => {
            const [front, back] = [solid(new THREE.PlaneGeometry(0.2, 2), { color: "blue" }), solid(new THREE.PlaneGeometry(4, 0.2), { color: "lime" })];
            const late = solid(new THREE.PlaneGeometry(0.3, 0.3), { color: "yellow", transparent: true });
            front.position.set(-0.15, 0, 1);
            back.position.z = -1;
            late.position.set(1, 0.6, 0);
            late.renderOrder = 1;
            world.add(front, back, late);
            return pixels(await add(solid(new THREE.SphereGeometry(), { color: "red" }), { look }));
        }, look);
        assert.deepEqual(at(picture, 141, 90), [0, 0, 255, 255]);
        assert.deepEqual(at(picture, 250, 90), [0, 255, 0, 255]);
        assert.deepEqual(at(picture, 242, 40), [255, 255, 0, 255]);
        const [red, green] = at(picture, 170, 90);
        assertBelow(green, red);
    });
}

await test("it follows its own transform under either kind of camera, and morphs to another object", async (t) => {
    const page = await open(t);
    const [moved, flat, morphed] = await page.evaluate(async () => {
        const motes = await add(solid(new THREE.SphereGeometry(), { color: "red" }));
        motes.position.set(0.8, 0.3, 0);
        const level = new THREE.OrthographicCamera(-1.6, 1.6, 0.9, -0.9, 0.1, 10);
        level.position.z = 3;
        const pictures = [await pixels(motes), await pixels(motes, level)];
        const started = new Promise((resolve) => motes.events.addEventListener("start", resolve));
        motes.player.morphTo(solid(new THREE.BoxGeometry(), { color: "blue" }));
        await started;
        motes.player.progress = 1;
        pictures.push(await pixels(motes));
        motes.dispose();
        renderer.render(world, camera);
        return pictures;
    });
    assertNear(measure(moved).x, 0.5 + 0.8 / (2 * 3 * Math.tan(Math.PI / 9) * 16 / 9), 0.015);
    assertNear(measure(flat).x, 0.75, 0.01);
    assertNear(measure(flat).y, 0.5 - 0.3 / 1.8, 0.015);
    assertNear(measure(flat).cover, Math.PI * 50 * 50 / (320 * 180), 0.04);
    assertMostly(morphed, "blue");
});

await test("a shape keeps its textures the right way up, its instances and its children", async (t) => {
    const page = await open(t);
    const picture = await page.evaluate(async () => {
        const paint = Object.assign(document.createElement("canvas"), { width: 8, height: 8 }).getContext("2d");
        for (const [color, y] of [["red", 0], ["blue", 4]]) Object.assign(paint, { fillStyle: color }).fillRect(0, y, 8, 4);
        const copies = new THREE.InstancedMesh(new THREE.PlaneGeometry(0.4, 1), new THREE.MeshBasicMaterial({ map: new THREE.CanvasTexture(paint.canvas) }), 2);
        for (const i of [0, 1]) copies.setMatrixAt(i, new THREE.Matrix4().makeTranslation(2 * i - 1, 0, 0));
        const hidden = Object.assign(solid(new THREE.PlaneGeometry()), { visible: false });
        return pixels(await add(new THREE.Group().add(copies, hidden), { fit: "none", sparkle: 0 }));
    });
    for (const x of [78, 242]) {
        assertBelow(at(picture, x, 70)[2] + 50, at(picture, x, 70)[0]);
        assertBelow(at(picture, x, 110)[0] + 50, at(picture, x, 110)[2]);
    }
    assert.equal(at(picture, 160, 90)[3], 0);
});

await test("a blended texture cuts holes, an opaque one shows its hidden colour, and an emissive one glows", async (t) => {
    site.files["/half.png"] = png(16, 16, (x) => x < 8 ? [255, 0, 0, 0] : [0, 0, 255, 255]);
    const page = await open(t);
    const [blended, opaque, glowing] = await page.evaluate(async () => {
        const map = await new THREE.TextureLoader().loadAsync("half.png");
        const pictures = [];
        for (const options of [{ map, transparent: true }, { map }, { color: "black", emissive: "white", emissiveMap: map }]) {
            const motes = await add(new THREE.Mesh(new THREE.PlaneGeometry(), new THREE.MeshStandardMaterial(options)), { fit: "none", sparkle: 0 });
            pictures.push(await pixels(motes));
            world.remove(motes);
        }
        return pictures;
    });
    assert.equal(at(blended, 135, 90)[3], 0);
    for (const picture of [blended, opaque, glowing]) assertBelow(at(picture, 185, 90)[0] + 50, at(picture, 185, 90)[2]);
    for (const picture of [opaque, glowing]) assertBelow(at(picture, 135, 90)[2] + 50, at(picture, 135, 90)[0]);
});

await test("a glowing shape is as bright from behind as from before, whichever side is stored last", async (t) => {
    const page = await open(t);
    const turned = await page.evaluate(async () => {
        const motes = await add(solid(new THREE.SphereGeometry(), { color: "white" }), { count: 100000, sparkle: 0 });
        const pictures = [];
        for (const turn of [0, 1, 2, 3]) {
            motes.rotation.y = turn * Math.PI / 2;
            pictures.push(await pixels(motes));
        }
        return pictures;
    });
    const levels = turned.map((picture) => meanAround(picture, 160, 90)[0]);
    assertBelow(Math.max(...levels) - Math.min(...levels), 8);
});

await test("its colours survive a linear render target", async (t) => {
    const page = await open(t);
    const [direct, composed] = await page.evaluate(async () => {
        const motes = await add(solid(new THREE.SphereGeometry(), { color: "#c06030" }), { count: 100000 });
        world.background = new THREE.Color("black");
        const first = await pixels(motes);
        const [{ EffectComposer }, { RenderPass }, { OutputPass }] = await Promise.all(
            ["EffectComposer", "RenderPass", "OutputPass"].map((name) => import(`three/addons/postprocessing/${name}.js`)),
        );
        const composer = new EffectComposer(renderer);
        composer.addPass(new RenderPass(world, camera));
        composer.addPass(new OutputPass());
        return [first, await pixels(motes, camera, () => composer.render())];
    });
    for (const channel of [0, 1, 2]) assertNear(meanAround(composed, 160, 90)[channel], meanAround(direct, 160, 90)[channel], 8);
});

await test("it is in the first frame, has bounds and positions, is hit by rays, and clones", async (t) => {
    const page = await open(t);
    const found = await page.evaluate(async () => {
        const motes = await add(solid(new THREE.SphereGeometry(), { color: "red" }), { count: 5000 });
        motes.position.x = -0.8;
        motes.scale.setScalar(0.5);
        const context = new OffscreenCanvas(320, 180).getContext("2d");
        renderer.render(world, camera);
        context.drawImage(renderer.domElement, 0, 0);
        const hits = (y) => new THREE.Raycaster(new THREE.Vector3(-0.8, y, 3), new THREE.Vector3(0, 0, -1)).intersectObject(world).map(({ distance }) => distance);
        const boxes = [false, true].map((precise) => new THREE.Box3().setFromObject(motes, precise));
        const positions = motes.getPositions(new Float32Array(15000));
        const radii = Array.from({ length: 5000 }, (_, i) => Math.hypot(...positions.subarray(3 * i, 3 * i + 3)));
        const result = { first: context.getImageData(0, 0, 320, 180).data, box: boxes.flatMap((box) => [...box.min, ...box.max]), hit: hits(0), miss: hits(0.3), radii: [Math.min(...radii), Math.max(...radii)] };

        const twin = motes.clone();
        twin.position.x = 0.8;
        await twin.player.ready;
        world.add(twin);
        motes.dispose();
        result.twin = await pixels(twin);
        const started = new Promise((resolve) => twin.events.addEventListener("start", resolve));
        twin.player.crumble();
        await started;
        twin.player.progress = 1;
        return { ...result, heapTop: twin.boundingBox.max.y };
    });
    const first = measure({ width: 320, height: 180, data: found.first });
    assertBelow(0.01, first.cover);
    found.box.forEach((value, i) => assertNear(value, [-1.05, -0.25, -0.25, -0.55, 0.25, 0.25][i % 6], 0.01));
    for (const radius of found.radii) assertNear(radius, 0.5, 0.01);
    assert.deepEqual([found.hit.length, found.miss.length], [1, 0]);
    assertNear(found.hit[0], 2.75, 0.01);
    assertNear(measure(found.twin).x, 1 - first.x, 0.01);
    assertNear(measure(found.twin).cover / first.cover, 1, 0.1);
    assertBelow(found.heapTop, 0);
});

for (const kind of ["DirectionalLight", "SpotLight", "PointLight"]) {
    await test(`it casts a shadow from a ${kind}`, async (t) => {
        const page = await open(t);
        const [plain, shadowed] = await page.evaluate(async (kind) => {
            renderer.shadowMap.enabled = true;
            const wall = new THREE.Mesh(new THREE.PlaneGeometry(8, 5), new THREE.MeshLambertMaterial());
            const light = new THREE[kind]("white", kind === "DirectionalLight" ? 3 : 100);
            wall.position.z = -1;
            light.position.set(-4, 0, 3);
            wall.receiveShadow = light.castShadow = true;
            world.add(wall, light);
            const motes = await add(solid(new THREE.SphereGeometry(), { color: "red" }), { count: 5000 });
            const first = await pixels(motes);
            motes.castShadow = true;
            return [first, await pixels(motes)];
        }, kind);
        // The shadow's middle is 4/3 to the right, on the wall.
        assertBelow(meanAround(shadowed, 242, 90)[1], 0.4 * meanAround(plain, 242, 90)[1]);
        assert.deepEqual(meanAround(shadowed, 60, 90), meanAround(plain, 60, 90));
        assert.deepEqual(meanAround(shadowed, 160, 90).map(Math.round), meanAround(plain, 160, 90).map(Math.round));
    });
}

await site.close();
