// Frame times of the package's WebGPU renderer at 1920x1080, under Node.js and Dawn, at the times of `motefx bench`.
//
//   npm run build && npm install --no-save webgpu
//   npx esbuild bench/webgpu.mjs --bundle --format=esm --platform=node --packages=external --outfile=build/webgpu.mjs
//   node build/webgpu.mjs dist SCENE.mote [default-limits]
//
// With no GPU, VK_ICD_FILENAMES may name Chromium's vk_swiftshader_icd.json.
//
// Waiting for the GPU costs about a millisecond, so a frame's time is that of a batch over its length.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { create, globals } from "webgpu";
import { Core } from "../web/src/core.ts";

const [WIDTH, HEIGHT, TIMES] = [1920, 1080, 9];
const [dist, file, limits] = process.argv.slice(2);

async function openScene() {
    const core = await new Core((name) => WebAssembly.compile(readFileSync(resolve(dist, `${name}.wasm`)))).start();
    await Promise.all(["baked", "motion", "shapes", "webgpu"].map((part) => core.need(part)));
    const bytes = readFileSync(file), at = core.copy(bytes);
    core.must("read_baked_script", at, bytes.length);
    core.must("read_baked_scene", at, bytes.length);
    return core;
}

Object.assign(globalThis, globals);
Object.defineProperty(globalThis, "navigator", { value: { gpu: create([]) } });
const { openDevice, WebGpuDrawer } = await import(pathToFileURL(resolve(dist, "webgpu.js")));
const device = await (limits ? (await navigator.gpu.requestAdapter()).requestDevice() : openDevice());
const core = await openScene();
const { STORAGE_BINDING, COPY_SRC } = globals.GPUTextureUsage;
const picture = device.createTexture({ size: [WIDTH, HEIGHT], format: "rgba8unorm", usage: STORAGE_BINDING | COPY_SRC });
const drawer = Object.assign(new WebGpuDrawer(core, device), { waits: true, canvas: () => picture });

let recording = 0, recorded = 0;
async function batch(time, frames) {
    const start = performance.now();
    for (let i = 0; i < frames; i++) drawer.draw([time, WIDTH, HEIGHT, 0, 0, 0, 0, NaN, NaN, false, NaN]);
    recording += performance.now() - start;
    recorded += frames;
    await device.queue.onSubmittedWorkDone();
    return (performance.now() - start) / frames;
}

async function litPixels() {
    const { COPY_DST, MAP_READ } = globals.GPUBufferUsage;
    const buffer = device.createBuffer({ size: 4 * WIDTH * HEIGHT, usage: COPY_DST | MAP_READ });
    const encoder = device.createCommandEncoder();
    encoder.copyTextureToBuffer({ texture: picture }, { buffer, bytesPerRow: 4 * WIDTH }, [WIDTH, HEIGHT]);
    device.queue.submit([encoder.finish()]);
    await buffer.mapAsync(globals.GPUMapMode.READ);
    const pixels = new Uint32Array(buffer.getMappedRange());
    return pixels.reduce((sum, pixel) => sum + (pixel !== pixels[0]), 0);
}

const [start, end] = ["step_start", "step_end"].map((name) => core.call(name, 0, 0));
const times = Array.from({ length: TIMES }, (_, i) => start + (end - start) * i / (TIMES - 1));
for (const time of times) await batch(time, 1);
for (const since = performance.now(); performance.now() - since < 500;) await batch(times[4], 1);
const frames = Math.ceil(100 / await batch(times[4], 4));
let total = recording = recorded = 0;
for (const time of times) total += await batch(time, frames);
console.log(`${file} count=${core.call("particle_count", 0)} stored=${core.call("stored_count", 0)} ms=${(total / TIMES).toFixed(3)}`
    + ` recording=${(recording / recorded).toFixed(3)} lit=${await litPixels()}`);
process.exit(0);
