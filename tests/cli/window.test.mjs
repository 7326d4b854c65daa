// The window, on a real X server. What it shows is compared with what -o writes, never with stored pixels.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { openWindow, screen, until } from "./desktop.mjs";
import { program, refused, run, scratch } from "./motefx.mjs";

const WIDTH = 480, HEIGHT = 320, BAR_MIDDLE = HEIGHT - 38;
const small = ["-n", "8k", "--fps", 30, "--resolution", `${WIDTH}x${HEIGHT}`];
const knot = ["morph", "shape:knot", "shape:figure", ...small];
// Mesa keeps memory until the process ends.
const withMesa = { ASAN_OPTIONS: "detect_leaks=0" };

const frame = (args, at) => run([...args, "--renderer", "cpu", "--at", at, "-o", "-"]);
const look = (window) => window.look(WIDTH, HEIGHT);

// The mean difference in levels, between the news at the top and the bar at the bottom.
function difference(a, b, top = 90, bottom = HEIGHT - 60) {
    let sum = 0;
    for (let i = 4 * WIDTH * top; i < 4 * WIDTH * bottom; i++) sum += Math.abs(a[i] - b[i]);
    return sum / (3 * WIDTH * (bottom - top));
}

const shows = (window, what, expected, tolerance = 0) => until(what, () => difference(look(window), expected) <= tolerance);
const leaves = (window, what, expected) => until(what, () => difference(look(window), expected) > 0.2);

function count(pixels, isWanted, { top = 0, bottom = HEIGHT, left = 0, right = WIDTH } = {}) {
    let total = 0;
    for (let y = top; y < bottom; y++)
        for (let x = left; x < right; x++) {
            const at = 4 * (y * WIDTH + x);
            total += isWanted(pixels[at], pixels[at + 1], pixels[at + 2]);
        }
    return total;
}

const isGreen = (r, g, b) => g > 60 && g > 3 * r && g > 3 * b;
const isWhite = (r, g, b) => Math.min(r, g, b) > 150;
const isAlarm = (r, g, b) => r === 255 && g === 0x6b && b === 0x6b;
const showsAlarm = (window) => count(look(window), isAlarm, { bottom: 90 }) > 20;

async function comesToRest(window) {
    let before;
    return until("the picture rests", async () => {
        before = look(window);
        await sleep(400);
        return difference(before, look(window)) === 0 && before;
    });
}

function greenSquare(folder, name = "green square é.obj") {
    const corners = ["0 0 0", "1 0 0", "1 1 0", "0 1 0"].map((corner) => `v ${corner} 0 1 0\n`);
    writeFileSync(join(folder, name), `${corners.join("")}f 1 2 3 4\n`);
    return join(folder, name);
}

describe("the window", { concurrency: 3 }, () => {
    test("with no display, it says how to write a file", () => {
        const env = { ...process.env, DISPLAY: "", WAYLAND_DISPLAY: "" };
        refused(knot, 1, /no display.*-o out\.mp4/, { env });
    });

    test("the program starts without GLFW or X11", () => {
        const libraries = String(execFileSync("ldd", [program]));
        assert.match(libraries, /libc\.so/);
        assert.doesNotMatch(libraries, /glfw|libX|xcb|pango/);
    });

    for (const [route, renderer, options, tolerance] of [
        ["shared memory", "cpu", {}, 0],
        ["the X protocol", "cpu", { serverFlags: ["-extension", "MIT-SHM"] }, 0],
        ["OpenGL, on a 16-bit display", "cpu", { depth: 16, env: withMesa }, 4],
        ["OpenGL", "points", { env: withMesa }, 1],
        ["OpenGL", "compute", { env: withMesa }, 1],
    ])
        test(`${renderer} frames through ${route} are those of -o, under the help`, async (t) => {
            const args = [...knot, "--background", "#402008"];
            const window = await openWindow(t, [...args, "--at", 2.5, "--renderer", renderer], options);
            const expected = frame(args, 2.5);
            await shows(window, "the frame", expected, tolerance);
            assert.equal(window.title(), `shape:knot - motefx (${renderer})`);
            const margin = { left: 60, right: 150, bottom: HEIGHT - 60 };
            window.xdotool("key", "h");
            await until("the help's words", () => count(look(window), isWhite, margin) > count(expected, isWhite, margin) + 100);
            window.xdotool("key", "Escape");
            await shows(window, "the frame again", expected, tolerance);
            await window.quit();
        });

    test("it plays, pauses, steps and scrubs", async (t) => {
        const args = [...knot, "--set", "period=10"];
        const window = await openWindow(t, [...args, "--renderer", "cpu"]);
        const seen = new Set();
        await until("five frames", () => seen.add(look(window).toString("latin1", 4 * WIDTH * 90, 4 * WIDTH * 250)).size > 5);
        window.xdotool("key", "space", "Home", "Right", "Right", "Right", "Left");
        await shows(window, "two seconds in", frame(args, 2));
        window.xdotool("key", "shift+Right");
        await shows(window, "one frame on", frame(args, 2 + 1 / 30));

        window.xdotool("mousemove", WIDTH / 2, BAR_MIDDLE);
        await until("the bar", () => count(look(window), isWhite, { top: BAR_MIDDLE - 8, right: 60 }) > 30);
        window.xdotool("mousedown", 1, "mousemove", 2, BAR_MIDDLE);
        await shows(window, "the start", frame(args, 0));
        window.xdotool("mousemove", WIDTH / 2, BAR_MIDDLE, "mouseup", 1);
        await leaves(window, "the middle", frame(args, 0));
        const paused = await comesToRest(window);
        window.xdotool("mousemove", 42, BAR_MIDDLE, "click", 1);
        await leaves(window, "the play button", paused);
        await window.quit();
    });

    test("it orbits and zooms, and the pointer pushes particles that spring back", async (t) => {
        const window = await openWindow(t, [...knot, "--at", 0, "--renderer", "cpu"]);
        const start = frame(knot, 0), isLit = (r, g, b) => r + g + b > 120;
        await shows(window, "the start", start);
        window.xdotool("mousemove", WIDTH / 2, HEIGHT / 2 - 30, "mousemove", WIDTH / 2 + 20, HEIGHT / 2);
        await leaves(window, "a push", start);
        window.leave();
        await shows(window, "springing back", start);

        window.xdotool("mousemove", 20, 100, "mousedown", 1, "mousemove", 120, 130, "mouseup", 1);
        window.leave();
        assert.ok(difference(await comesToRest(window), start) > 1, "it has turned");
        window.xdotool("key", "c");
        await shows(window, "the camera's return", start);

        window.xdotool("mousemove", 5, 5, "click", "--repeat", 8, "--delay", 5, 5);
        const middle = { top: 0, bottom: HEIGHT - 60 };
        await until("a smaller shape", () => count(look(window), isLit, middle) < count(start, isLit, middle) / 2);
        await window.quit();
    });

    test("it follows its size, and saves stills without overwriting", async (t) => {
        const cwd = scratch(t), args = [...knot, "--at", 2, "--renderer", "cpu"];
        writeFileSync(join(cwd, "motefx-0001.png"), "mine");
        const window = await openWindow(t, args, { cwd });
        const wider = [...args, "--resolution", "601x333"], expected = run([...wider, "-o", "-"]);
        window.xdotool("windowsize", window.id, 601, 333);
        await until("the new size, with the bar gone", () => window.look(601, 333).equals(expected));
        window.xdotool("key", "s");
        await until("the still", () => existsSync(join(cwd, "motefx-0002.png")));
        run([...wider, "-o", join(cwd, "expected.png")]);
        assert.deepEqual(readFileSync(join(cwd, "motefx-0002.png")), readFileSync(join(cwd, "expected.png")));
        assert.equal(readFileSync(join(cwd, "motefx-0001.png"), "utf8"), "mine");

        const hasSize = (size) => window.xdotool("getwindowgeometry", window.id).endsWith(size);
        window.xdotool("key", "f");
        await until("full screen", () => hasSize(`${screen.width}x${screen.height}`));
        window.xdotool("windowfocus", "--sync", window.id, "key", "Escape");
        await until("a window again", () => hasSize("601x333"));
        window.child.kill("SIGINT");
        assert.equal(await window.status(), 130);
    });

    test("a dropped shape goes to the body under it, and a bad one is explained", async (t) => {
        const folder = scratch(t);
        const args = ["crumble", "shape:cube", "shape:cube", ...small, "--set", "camera.azimuth=0"];
        const window = await openWindow(t, [...args, "--at", 0, "--renderer", "cpu"]);
        const start = frame(args, 0);
        await shows(window, "the start", start);
        writeFileSync(join(folder, "broken.glb"), "glTF");
        window.drop([join(folder, "broken.glb")], 100, 160);
        await until("the reason", () => showsAlarm(window) && /^motefx: .*broken\.glb: .+\n$/.test(window.stderr()));
        await shows(window, "the scene as it was", start);

        window.drop([greenSquare(folder)], WIDTH - 120, 160);
        await until("green on the right", () => count(look(window), isGreen, { left: WIDTH / 2 }) > 3000);
        assert.equal(count(look(window), isGreen, { right: WIDTH / 3 }), 0);
        window.xdotool("key", "space", "r");
        await until("the old shapes", () => count(look(window), isGreen) < 100);
        await window.quit();
    });

    test("frames go on while a dropped file is read, and its morph starts from mid-flight", async (t) => {
        const folder = scratch(t), slow = join(folder, "slow.obj");
        // Unlit and of one size, so that only the particles' places and colours count.
        const args = [...knot, "--point-size", 8, "--set", "lighting=0", "--set", "sparkle=0", "--set", "camera.orbit=20"];
        execFileSync("mkfifo", [slow]);
        const window = await openWindow(t, [...args, "--at", 2.5, "--renderer", "cpu"]);
        await shows(window, "mid-flight", frame(args, 2.5));
        window.drop([slow], 240, 160);
        window.xdotool("key", "space");
        for (let i = 0; i < 3; i++) await leaves(window, "another frame while the file is held up", look(window));
        window.xdotool("key", "space", "Home", "Right", "Right");
        for (let i = 0; i < 15; i++) window.xdotool("key", "shift+Right");
        const caught = frame(args, 2.5), soon = difference(caught, frame(args, 2.6));
        await shows(window, "mid-flight again", caught, soon / 10);

        writeFileSync(slow, readFileSync(greenSquare(folder)));
        await until("the green square", () => count(look(window), isGreen) > 3000);
        window.xdotool("key", "space", "Home");
        await shows(window, "the morph's first frame, which is the frame it left", caught, soon / 2);
        await window.quit();
    });

    test("a baked scene is reloaded when only its particles change", async (t) => {
        const folder = scratch(t), model = greenSquare(folder), baked = join(folder, "shot.mote");
        const args = ["play", baked, ...small.slice(2)];
        const bake = () => run(["crumble", model, "-n", "8k", "-o", baked]);
        bake();
        const window = await openWindow(t, [...args, "--at", 0, "--renderer", "cpu"]);
        const square = frame(args, 0);
        await shows(window, "the square", square);
        writeFileSync(model, "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
        bake();
        assert.ok(difference(frame(args, 0), square) > 1);
        await shows(window, "the triangle", frame(args, 0));
        await window.quit();
    });

    test("a saved scene is reloaded, and a broken one leaves the last good one", async (t) => {
        const folder = scratch(t), path = join(folder, "shot.json"), args = ["play", path, ...small];
        const scene = (options) => JSON.stringify({ version: 1, shapes: ["shape:torus"], ...options }, null, 2);
        writeFileSync(path, scene({}));
        const window = await openWindow(t, [...args, "--at", 3, "--renderer", "cpu"]);
        await shows(window, "the first scene", frame(args, 3));

        writeFileSync(path, scene({ background: "#203040" }));
        const good = frame(args, 3);
        await shows(window, "a new look, saved in place", good);

        for (const [text, reason] of [
            [scene({ backgrund: "red" }), /shot\.json:\d+: .*"background"/],
            [scene({ shapes: ["absent.obj"] }), /absent\.obj/],
            ["{", /shot\.json: .*line 1/],
        ]) {
            writeFileSync(path, text);
            await until(`the reason ${reason}`, () => reason.test(window.stderr()) && showsAlarm(window));
            assert.ok(count(look(window), isWhite, { bottom: 90 }) > 100, "it is in words");
            assert.equal(difference(look(window), good, 110), 0);
        }

        writeFileSync(`${path}~`, scene({ shapes: ["shape:cube"] }));
        renameSync(`${path}~`, path);
        await shows(window, "a new shape, saved by renaming", frame(args, 3));
        await until("the reason goes", () => !showsAlarm(window));

        const other = join(folder, "other.json"), otherArgs = ["play", other, ...small];
        writeFileSync(other, scene({ background: "white" }));
        window.drop([other], 10, 10);
        await shows(window, "a dropped scene", frame(otherArgs, 0));
        assert.match(window.title(), /^other\.json/);
        writeFileSync(other, scene({ background: "#400000" }));
        await shows(window, "that scene, saved", frame(otherArgs, 0));
        await window.quit();
    });

    test("a saved effect is reloaded, and a broken one leaves the last good one", async (t) => {
        const path = join(scratch(t), "own.glsl"), args = ["morph", "shape:torus", "shape:cube", "--set", `effect=${path}`, ...small];
        const save = (statement) => writeFileSync(path, `void move(inout Particle p)
{
${statement}
}
`);
        save("");
        const window = await openWindow(t, [...args, "--at", 2.2, "--renderer", "cpu"]);
        const first = frame(args, 2.2);
        await shows(window, "the first effect", first);
        save("p.position.x *= 0.3");
        await until("the reason", () => /own\.glsl:3: expected ;/.test(window.stderr()) && showsAlarm(window));
        assert.equal(difference(look(window), first, 110), 0);
        save("p.position.x *= 0.3;");
        assert.ok(difference(frame(args, 2.2), first) > 1);
        await shows(window, "the mended effect", frame(args, 2.2));
        await window.quit();
    });
});
