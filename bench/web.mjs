// The web package beside the three.js method, in one Chromium: node bench/web.mjs [size] [start] [frame]
import { existsSync, mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import { corpus, root, run } from "../tests/cli/motefx.mjs";
import { startSite } from "../tests/web/browser.mjs";
import { watchFrames } from "./web/watch-frames.mjs";
import { models } from "../tests/web/fixtures.mjs";

const [WIDTH, HEIGHT] = [1280, 720];
const pair = existsSync(corpus) ? ["Fox.glb", "Duck.glb"].map((name) => readFileSync(join(corpus, "gltf", name))) : Object.values(models());
const bundle = (name) => buildSync({ entryPoints: [join(root, "bench/web", name)], bundle: true, minify: true, format: "esm", write: false }).outputFiles[0].contents;
const site = await startSite({ "/a.glb": pair[0], "/b.glb": pair[1], "/baseline.js": bundle("three-models.mjs") });
const report = (work, figure) => console.log(work.padEnd(62), figure);
const kilobytes = (...files) => `${(files.reduce((sum, file) => sum + gzipSync(file, { level: 9 }).length, 0) / 1000).toFixed(1)} kB`;

const open = (body, on = site) => on.open(body, { before: watchFrames, viewport: { width: WIDTH, height: HEIGHT } });
const element = (attributes) => `<script type="module" src="/dist/motefx.js"></script><mote-scene id="scene" shapes="a.glb b.glb" adaptive="false" ${attributes}></mote-scene>`;

async function size() {
    for (const renderer of ["points", "cpu"]) {
        const page = await open(element(`renderer="${renderer}" count="1k"`));
        await page.evaluate("frameDone()");
        const paths = await page.evaluate("performance.getEntriesByType('resource').map(({ name }) => new URL(name).pathname)");
        const code = paths.filter((path) => path.startsWith("/dist/")).map((path) => [path.slice(6), readFileSync(join(root, path))]);
        report(`Code fetched to morph two GLB files, ${renderer}`, `${kilobytes(...code.map(([, file]) => file))} (${code.map(([name, file]) => `${name} ${kilobytes(file)}`).join(", ")})`);
        report("  with Brotli", `${(code.reduce((sum, [, file]) => sum + brotliCompressSync(file).length, 0) / 1000).toFixed(1)} kB`);
        await page.close();
    }
    report("  three.js", kilobytes(site.files["/baseline.js"]));
    const folder = mkdtempSync(join(tmpdir(), "motefx-"));
    run(["morph", "shape:knot", "shape:figure", "-n", 100, "-o", join(folder, "page.html")]);
    report("An exported page of 100 particles", kilobytes(readFileSync(join(folder, "page.html"))));
    report("  three.js", kilobytes(bundle("three-method.mjs")));
    const pairs = existsSync(corpus) ? [["Fox.glb", "Duck.glb"], ["CesiumMan.glb", "FlightHelmet-meshopt.glb"], ["phoenix_bird.glb", "cat-webp.glb"]] : [];
    for (const shapes of [["shape:knot", "shape:figure"], ...pairs]) {
        run(["morph", ...shapes.map((name) => name.includes(":") ? name : join(corpus, "gltf", name)), "-o", join(folder, "scene.mote")]);
        report(`Baked, 200k, ${shapes.join(" ")}`, `${(statSync(join(folder, "scene.mote")).size / 400_000).toFixed(2)} bytes a particle a shape`);
    }
    rmSync(folder, { recursive: true });
}

/** The best of five fresh pages, at 100k unless it says otherwise. For `points`, until the frame is handed to the GPU. */
async function start() {
    const watch = `<script>
        const tasks = [];
        new PerformanceObserver((list) => tasks.push(...list.getEntries())).observe({ type: "longtask" });
        const firstFrame = frameDone();
    </script>`;
    const bodies = {
        auto: element(`count="100k" lead="0"`),
        "auto at 1M": element(`count="1M" lead="0"`),
        "auto at 10M": element(`count="10M" lead="0"`),
        points: element(`count="100k" lead="0" renderer="points"`),
        "points at 1M": element(`count="1M" lead="0" renderer="points"`),
        "points at 1G": element(`count="1G" lead="0" renderer="points"`),
        "three.js": `<script type="module">import { morphModels } from "/baseline.js"; (await morphModels(["a.glb", "b.glb"], 1e5, ${WIDTH}, ${HEIGHT}))(0.01)</script>`,
    };
    // Otherwise the browser itself blocks the page to read every WebGL frame back.
    const withGpu = await startSite({ ...site.files }, { compositesOnGpu: true });
    for (const [name, body] of Object.entries(bodies)) {
        const runs = [];
        for (let i = 0; i < 5; i++) {
            const page = await open(watch + body, name.startsWith("auto") ? site : withGpu);
            runs.push(await page.evaluate(`firstFrame.then(async ({ at, issued }) => {
                await new Promise((resolve) => setTimeout(resolve, 100));
                const fetched = Math.max(...performance.getEntriesByType("resource").filter(({ name }) => name.endsWith(".glb")).map((entry) => entry.responseEnd));
                // The wait for the GPU is this benchmark's own.
                const ours = tasks.map(({ startTime, duration }) => duration - (startTime < issued && startTime + duration >= at ? at - issued : 0));
                return [issued - fetched, Math.max(0, ...ours)];
            })`));
            await page.close();
        }
        const [time, task] = [0, 1].map((k) => Math.min(...runs.map((figures) => figures[k])));
        report(`Two models fetched to first moving frame, ${name}`, `${time.toFixed(0)} ms, longest task ${task > 50 ? `${task.toFixed(0)} ms` : "under 50 ms"}`);
    }
    await withGpu.close();
}

/** The mean, over five times in the morph, of the best of three frames. */
async function frameTime(body, ready, draw) {
    const page = await open(body);
    await page.evaluate(ready);
    // The browser first runs WebAssembly unoptimised, and compiles it again meanwhile.
    for (let i = 0; i < 5; i++) await page.evaluate(`{ const done = frameDone(); ${draw(2)}; done }`);
    await page.waitForTimeout(500);
    let sum = 0;
    for (const time of [0.01, 1, 2, 3, 3.99]) {
        const costs = [];
        for (let i = 0; i < 3; i++) costs.push(await page.evaluate(`{ const done = frameDone(); ${draw(time)}; done.then(({ at }) => at - frameBegan) }`));
        sum += Math.min(...costs);
    }
    await page.close();
    return sum / 5;
}

async function frame() {
    const baseline = await frameTime(
        "",
        `import("/baseline.js").then(async ({ morphModels }) => window.draw = await morphModels(["a.glb", "b.glb"], 1e6, ${WIDTH}, ${HEIGHT}))`,
        (time) => `requestAnimationFrame(() => draw(${time}))`,
    );
    report("Plain frame at 1M, 720p, three.js", `${baseline.toFixed(1)} ms`);
    const ours = (attributes) => frameTime(element(`paused ${attributes}`), "scene.ready", (time) => `scene.seek(${time})`);
    for (const renderer of ["points", "auto"]) {
        const time = await ours(`preset="plain" count="1M" renderer="${renderer}"`);
        report(`Plain frame at 1M, 720p, ${renderer}`, `${time.toFixed(1)} ms, ${(baseline / time).toFixed(2)} times as fast`);
    }
    report("Default look at 200k, 720p, auto", `${(await ours(`lead="0"`)).toFixed(1)} ms`);
}

for (const [name, part] of Object.entries({ size, start, frame })) if (process.argv.length < 3 || process.argv.includes(name)) await part();
await site.close();
