// Every effect, look, renderer, reader and output, through the command, the C API and the web, as Markdown.
// node bench/table.mjs [frames] [readers] [outputs]
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { corpus, root, run } from "../tests/cli/motefx.mjs";
import { startSite } from "../tests/web/browser.mjs";
import { watchFrames } from "./web/watch-frames.mjs";

const hasCorpus = existsSync(corpus);
const pair = hasCorpus ? ["gltf/CesiumMilkTruck.glb", "gltf/cat-webp.glb"] : ["shape:torus", "shape:figure"];
const onDisk = (name) => (name.includes(":") ? name : join(corpus, name));
const onSite = (name) => (name.includes(":") ? name : `/corpus/${name}`);
const counts = ["10k", "1M"];
const scratch = mkdtempSync(join(tmpdir(), "motefx-"));
const site = await startSite();

const show = (ms) => (ms === undefined ? "" : ms < 10 ? ms.toFixed(1) : ms.toFixed(0));
const row = (name, ...groups) => console.log(`| ${name} | ${groups.map((figures) => figures.map(show).join(" / ")).join(" | ")} |`);
const table = (...names) => console.log(`\n| ${names.join(" | ")} |\n|${" --- |".repeat(names.length)}`);

/** The better of two, since a virtual machine can take long to find fresh memory. */
function wallTime(args) {
    return Math.min(...[1, 2].map(() => {
        const began = performance.now();
        run(args, { timeout: 0 });
        return performance.now() - began;
    }));
}

function library(count, renderer, shapes, option) {
    const line = execFileSync(join(root, "build/bench_library"), [count, renderer, ...shapes.map(onDisk), option]);
    const [prepare, frame] = String(line).split(" ").map(Number);
    return { prepare, frame };
}

const command = (count, renderer, option) => JSON.parse(run(["bench", ...pair.map(onDisk), "-n", count, "--renderer", renderer, "--set", option], { timeout: 0 })).ms;

async function web(count, renderer, shapes, option) {
    const [key, value] = option.replace(join(root, "examples"), "/examples").split("=");
    const attributes = `shapes="${shapes.map(onSite).join(" ")}" count="${count}" renderer="${renderer}" ${key.replace(/[._]/g, "-")}="${value}" adaptive="false" lead="0" paused`;
    const body = `<script>const first = frameDone()</script><script type="module" src="/dist/motefx.js"></script><mote-scene id="scene" ${attributes}></mote-scene>`;
    const page = await site.open(body, { before: watchFrames, viewport: { width: 1920, height: 1080 } });
    const prepare = await page.evaluate("first.then(({ at }) => at)");
    // The first picture may be of a coarse stand-in.
    await page.evaluate("scene.ready");
    await page.waitForTimeout(300);
    let frame = 0;
    for (const time of [0.5, 1.5, 2.5]) {
        const cost = () => page.evaluate(`{ const done = frameDone(); scene.seek(${time}); done.then(({ at }) => at - frameBegan) }`);
        frame += Math.min(await cost(), await cost()) / 3;
    }
    await page.close();
    return { prepare, frame };
}

async function inTurn(items, measure) {
    const figures = [];
    for (const item of items) figures.push(await measure(item));
    return figures;
}

async function frames() {
    const effects = ["morph", "crumble", "rebuild", "scatter", "gather", "explode", "dissolve", "vortex"].map((name) => `effect=${name}`);
    const looks = ["preset=plain", "look=glow", "look=solid", "at_rest=source", "sprite=flake", "shed=0.3", "animate=true",
        `sprite_image=${join(root, "examples/star.svg")}`, "grain=1", "camera.depth_of_field=1", "motion_blur=1"];
    site.files["/examples/"] = join(root, "examples");
    table("ms a frame", "Command: 10k / 1M", "C: 10k / 1M", "Web: 10k / 1M");
    for (const [renderer, option] of [...[...effects, ...looks].map((option) => ["cpu", option]), ["points", effects[0]], ["compute", effects[0]]]) {
        row(
            renderer === "cpu" ? `\`${option.replace(/=\/.*/, "")}\`` : `\`${renderer}\` renderer`,
            counts.map((count) => command(count, renderer, option)),
            counts.map((count) => library(count, renderer, pair, option).frame),
            renderer === "compute" ? [] : await inTurn(counts, async (count) => (await web(count, renderer, pair, option)).frame),
        );
    }
}

async function readers() {
    const inPage = ["gltf/RobotExpressive.glb", "gltf/Duck-Draco/Duck.gltf", "gltf/FlightHelmet-meshopt.glb", "obj/fuze/fuze.obj", "ply/bunny_ascii.ply",
        "ply/splat_guitar.ply", "stl/teapot.stl", "obj/spot/spot_texture.png", "svg/spot_texture.svg", "text:Hello", "shape:figure"];
    table("ms to prepare, with a cube", "Command: 10k / 1M", "C: 10k / 1M", "Web: 10k / 1M");
    for (const name of [...inPage, "xyz/points_agisoft.xyz", "fbx/kenney_character.fbx"].filter((name) => hasCorpus || name.includes(":"))) {
        const shapes = [name, "shape:cube"];
        row(
            `\`${basename(name)}\``,
            counts.map((count) => wallTime(["morph", ...shapes.map(onDisk), "-n", count, "--renderer", "cpu", "-o", join(scratch, "first.png")])),
            counts.map((count) => library(count, "cpu", shapes, "seed=0").prepare),
            inPage.includes(name) ? await inTurn(counts, async (count) => (await web(count, "cpu", shapes, "seed=0")).prepare) : [],
        );
    }
}

function outputs() {
    table("ms a frame, drawn and written", "Command: 10k / 1M");
    for (const name of ["%d.png", "%d.ply", "a.mp4", "a.webm", "a.mov", "a.gif", "a.webp", "%d.exr"]) {
        const frameCount = /ply|exr|webp/.test(name) ? 11 : 31;
        const write = (count, end) => wallTime(["morph", ...pair.map(onDisk), "-n", count, "--fps", 30, "--frames", `30:${30 + end}`, "-o", join(scratch, name)]);
        row(`\`${name}\``, counts.map((count) => (write(count, frameCount) - write(count, 1)) / (frameCount - 1)));
    }
    for (const name of ["a.mote", "a.html"])
        row(`\`${name}\`, in all`, counts.map((count) => wallTime(["morph", ...pair.map(onDisk), "-n", count, "-o", join(scratch, name)])));
}

for (const [name, part] of Object.entries({ frames, readers, outputs })) if (process.argv.length < 3 || process.argv.includes(name)) await part();
await site.close();
rmSync(scratch, { recursive: true });
