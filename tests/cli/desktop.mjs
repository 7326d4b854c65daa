// A real X server with the program's window on it, worked by xdotool and watched through the server's memory.
import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { program, scratch } from "./motefx.mjs";

export const screen = { width: 800, height: 600 };

export async function until(what, check) {
    for (const deadline = Date.now() + 40_000; Date.now() < deadline; await sleep(20)) {
        const found = await check();
        if (found) return found;
    }
    assert.fail(`never happened: ${what}`);
}

// The top left of an XWD file, as RGBA.
function readScreen(path, width, height) {
    const file = readFileSync(path);
    const field = (index) => file.readUInt32BE(4 * index);
    const start = field(0) + 12 * field(19), bytes = field(11) / 8, stride = field(12);
    const masks = [field(14), field(15), field(16)];
    const pixels = Buffer.alloc(4 * width * height, 255);
    for (let y = 0; y < height; y++)
        for (let x = 0; x < width; x++) {
            const value = file.readUIntLE(start + y * stride + x * bytes, bytes);
            for (let k = 0; k < 3; k++) pixels[4 * (y * width + x) + k] = Math.round(((value & masks[k]) / masks[k]) * 255);
        }
    return pixels;
}

export async function openWindow(t, args, { cwd, depth = 24, serverFlags = [], env: extra } = {}) {
    const memory = scratch(t);
    const flags = ["-displayfd", "3", "-nolisten", "tcp", "-noreset", "-nocursor", "-fbdir", memory, ...serverFlags];
    const server = spawn("Xvfb", [...flags, "-screen", "0", `${screen.width}x${screen.height}x${depth}`], {
        stdio: ["ignore", "ignore", "ignore", "pipe"],
    });
    let child;
    t.after(() => {
        child?.kill("SIGKILL");
        server.kill();
    });
    const [number] = await once(server.stdio[3], "data");
    const env = { ...process.env, ...extra, DISPLAY: `:${parseInt(number)}`, WAYLAND_DISPLAY: "" };
    const xdotool = (...words) => String(execFileSync("xdotool", words.map(String), { env })).trim();
    const leave = () => xdotool("mousemove", screen.width - 1, screen.height - 1);
    leave();

    child = spawn(program, args.map(String), { cwd, env, stdio: ["ignore", "ignore", "pipe"] });
    const exit = once(child, "close");
    let stderr = "";
    child.stderr.on("data", (text) => (stderr += text));
    const id = await until("the window opens", () => {
        assert.equal(child.exitCode, null, stderr);
        return parseInt(spawnSync("xdotool", ["search", "--onlyvisible", "--class", "motefx"], { env }).stdout);
    });
    xdotool("windowmove", id, 0, 0, "windowfocus", "--sync", id);
    return {
        id,
        child,
        xdotool,
        leave,
        stderr: () => stderr,
        status: async () => (await exit)[0],
        title: () => xdotool("getwindowname", id),
        look: (width, height) => readScreen(join(memory, "Xvfb_screen0"), width, height),
        drop(paths, x, y) {
            const list = paths.map((path) => `${pathToFileURL(path)}\r\n`).join("");
            execFileSync(join(dirname(program), "tests/drag_files"), [id, x, y, list].map(String), { env, timeout: 60_000 });
        },
        async quit() {
            xdotool("key", "q");
            assert.equal((await exit)[0], 0, stderr);
        },
    };
}
