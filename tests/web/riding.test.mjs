// Shapes that move, and shed, and moving pictures, in a page.
/* global scene, pixels */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { run, scratch } from "../cli/motefx.mjs";
import { BEND, bendingBar } from "../cli/rigs.mjs";
import { BROWSER, startSite } from "./browser.mjs";
import { assertBelow, assertMostly, assertNear, difference, measure, openPage, openScene, pictureOf, RENDERERS } from "./pictures.mjs";

const site = await startSite({ "/bar.gltf": JSON.stringify(bendingBar()), "/swelling.gltf": JSON.stringify(bendingBar({ Swell: [BEND, [0, "weights", [0, 1, 2], [0, 1, 0]]] })) });

async function pictureAt(page, time) {
    await page.evaluate(`scene.progress = ${time} / scene.period`);
    return pictureOf(page);
}

await test("a skinned model bends, sheds once it is told to, and looks the same by each renderer", async (t) => {
    const pictures = [];
    for (const renderer of RENDERERS) {
        const page = await openScene(t, site, `renderer="${renderer}" shapes="bar.gltf" animate effect="hold" paused`);
        const [straight, bent] = [await pictureAt(page, 0), await pictureAt(page, 1)];
        assertBelow(1, difference(straight, bent));
        await page.evaluate("scene.set({ shed: 1 })");
        pictures.push(await pictureOf(page));
        assertBelow(1, difference(bent, pictures.at(-1)));
        assert.equal(await page.evaluate("scene.crumble({ duration: 0.1 })"), true);
    }
    assertBelow(difference(...pictures), 1);
});

await test("an exported page carries the riding only if it has use for it", async (t) => {
    for (const animate of [false, true]) {
        const file = join(scratch(t), "page.html");
        run(["hold", "shape:figure", "-n", 2000, "--set", `animate=${animate}`, "-o", file]);
        assert.equal(readFileSync(file, "utf8").includes('id="riding"'), animate);
        site.files["/page.html"] = readFileSync(file);
    }
    const page = await site.visit(`${site.origin}/page.html`);
    t.after(() => page.close());
    await page.waitForFunction("!!document.querySelector('p, :state(drawn)')");
    assert.equal(await page.evaluate("document.querySelector('p')?.textContent"), undefined);
});

/** A second of red, and then one of blue. */
function makeVideo(t) {
    const file = join(scratch(t), "clip.webm");
    const picture = "color=s=64x32:d=2,format=gbrp,geq=r='255*lt(T,1)':g=0:b='255*gte(T,1)'";
    execFileSync("ffmpeg", ["-v", "error", "-f", "lavfi", "-i", picture, "-pix_fmt", "yuv420p", "-c:v", "libvpx", file]);
    return file;
}

await test("a video's address plays", async (t) => {
    site.files["/clip.webm"] = readFileSync(makeVideo(t));
    const page = await openScene(t, site, 'shapes="clip.webm" effect="hold" paused style="width:128px"');
    const seen = new Set();
    for (let tries = 0; tries < 200 && seen.size < 2; tries++) {
        const [red, , blue] = measure(await pictureOf(page)).color;
        seen.add(red > blue);
        await page.evaluate("new Promise((resolve) => setTimeout(resolve, 100))");
    }
    assert.equal(seen.size, 2);
});

await test("a baked video plays by the scene's clock", async (t) => {
    const baked = join(scratch(t), "clip.mote");
    run(["hold", makeVideo(t), "-n", 4000, "--set", "period=2", "-o", baked]);
    site.files["/clip.mote"] = readFileSync(baked);
    for (const renderer of RENDERERS) {
        const page = await openScene(t, site, `renderer="${renderer}" src="clip.mote" paused`);
        for (const [time, channel] of [[0.5, "red"], [1.5, "blue"]]) {
            await page.evaluate(`scene.seek(${time})`);
            assertMostly(await pictureOf(page), channel);
        }
    }
});

for (const renderer of RENDERERS) {
    await test(`${renderer}: a canvas, a stream and a video colour their particles live, and a bitmap once`, async (t) => {
        const page = await openScene(t, site, `renderer="${renderer}" shapes="shape:cube" effect="hold" paused style="width:128px"`);
        const streams = BROWSER === "webkit" ? [] : ["stream", "video"];
        if (!streams.length) t.diagnostic("no streams are tried: in WebKitGTK, one from a canvas stays on its first frame");
        for (const kind of renderer === "cpu" ? ["canvas"] : ["canvas", ...streams, "bitmap"]) {
            const pictures = await page.evaluate(async (kind) => {
                const canvas = Object.assign(document.createElement("canvas"), { width: 32, height: 18 });
                const paint = (fillStyle) => Object.assign(canvas.getContext("2d"), { fillStyle }).fillRect(0, 0, 32, 18);
                let color = "red";
                paint(color);
                const timer = setInterval(() => paint(color), 20);
                const video = Object.assign(document.createElement("video"), { muted: true, srcObject: canvas.captureStream() });
                await video.play();
                await scene.set({ shapes: [{ canvas, video, stream: canvas.captureStream(), bitmap: await createImageBitmap(canvas) }[kind]] });
                const before = await pixels();
                color = "blue";
                // A stream takes its own time.
                let after;
                for (let tries = kind === "bitmap" ? 3 : 100; tries-- && !after?.data.some((value, i) => i % 4 === 2 && value > 200);) {
                    await new Promise((resolve) => setTimeout(resolve, 100));
                    after = await pixels();
                }
                clearInterval(timer);
                return [before, after];
            }, kind);
            assertMostly(pictures[0], "red");
            assertMostly(pictures[1], kind === "bitmap" ? "red" : "blue");
        }
    });
}

await test("in three.js, particles follow a SkinnedMesh that the host's mixer drives", async (t) => {
    const page = await openPage(t, site, "");
    const [straight, bent, error] = await page.evaluate(async () => {
        const [THREE, { Motes }, { GLTFLoader }] = await Promise.all([import("three"), import("motefx/three"), import("three/addons/loaders/GLTFLoader.js")]);
        const model = await new GLTFLoader().loadAsync("/swelling.gltf");
        const motes = new Motes({ shapes: [model.scene], animate: true, sampling: "vertices", fit: "none", effect: "hold", size: 8 });
        await motes.player.ready;
        const [renderer, mixer] = [new THREE.WebGLRenderer({ alpha: true }), new THREE.AnimationMixer(model.scene)];
        renderer.setSize(300, 150);
        const camera = new THREE.PerspectiveCamera(40, 2, 0.1, 50);
        camera.position.set(0, 1, 5);
        const world = new THREE.Scene().add(motes);
        mixer.clipAction(model.animations[0]).play();
        const pictures = [0, 0.5].map((seconds) => {
            mixer.update(seconds);
            mixer.update(seconds);
            renderer.render(world, camera);
            const context = new OffscreenCanvas(300, 150).getContext("2d", { willReadFrequently: true });
            context.drawImage(renderer.domElement, 0, 0);
            return { width: 300, height: 150, data: context.getImageData(0, 0, 300, 150).data };
        });
        const [mesh, positions] = [model.scene.getObjectByProperty("isSkinnedMesh", true), motes.getPositions()];
        const vertices = Array.from({ length: mesh.geometry.attributes.position.count }, (_, i) => mesh.getVertexPosition(i, new THREE.Vector3()));
        const nearest = (vertex) => Math.min(...vertices.map((_, i) => vertex.distanceTo(new THREE.Vector3().fromArray(positions, 3 * i))));
        return [...pictures, Math.max(...vertices.map(nearest))];
    });
    assertBelow(error, 0.002);
    assertNear(measure(straight).x, 0.5, 0.01);
    assertBelow(measure(bent).x, 0.47);
});

await site.close();
