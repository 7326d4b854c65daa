// Files that the next tool wants: video with sound and within a size, animated pictures, points and their camera.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { inflateSync } from "node:zlib";
import { test } from "node:test";
import { put, refused, run, scratch } from "./motefx.mjs";

const small = ["--resolution", "96x54", "--fps", 10, "--renderer", "cpu"];
const ffmpeg = (...args) => execFileSync("ffmpeg", ["-v", "error", ...args], { maxBuffer: 1 << 28 });
const scene = (folder, options) => put(folder, "scene.json", JSON.stringify({ count: 2000, shape: "shape:knot", ...options }));
const near = (value, wanted, tolerance) => assert.ok(Math.abs(value - wanted) <= tolerance, `${value} is not ${wanted}`);

/** Silent, but for a beep from 1 to 1.1 s. */
function beep(folder, name) {
    ffmpeg("-f", "lavfi", "-i", "aevalsrc=0.8*sin(2000*t)*between(t\\,1\\,1.1):d=3", join(folder, name));
    return name;
}

/** When each burst of sound begins, and how long the whole is. */
function hear(path) {
    const bytes = ffmpeg("-i", path, "-ac", "1", "-ar", "8000", "-f", "s16le", "-");
    const starts = [];
    for (let i = 0, last = -1e9; i < bytes.length / 2; i++) {
        if (Math.abs(bytes.readInt16LE(2 * i)) < 8000) continue;
        if (i - last > 800) starts.push(i / 8000);
        last = i;
    }
    return { starts, seconds: bytes.length / 16000 };
}

test("a video has the sound on the scene's clock", (t) => {
    const folder = scratch(t);
    const path = scene(folder, { audio: beep(folder, "a beep: 1.flac"), audio_start: 0.5, period: 1 });
    for (const [name, flags, starts, seconds] of [
        ["a.mp4", [], [0.5], 1], ["a.webm", ["--frames", "3:28"], [0.2, 1.2, 2.2], 2.5], ["a.mov", ["--set", "loop=false", "--frames", ":20"], [0.5], 2]]) {
        run(["play", path, ...small, ...flags, "-o", join(folder, name)]);
        const heard = hear(join(folder, name));
        assert.equal(heard.starts.length, starts.length, name);
        starts.forEach((start, i) => near(heard.starts[i], start, 0.01));
        near(heard.seconds, seconds, 0.05);
    }
    refused(["play", path, "--set", `audio=${put(folder, "list.mp3", "ffconcat version 1.0\nfile a.mp4\n")}`, "-o", join(folder, "b.mp4")], 1, /list\.mp3: it has no sound/);
    refused(["play", path, "--set", "audio=absent.wav", "-o", join(folder, "b.mp4")], 1, /absent\.wav: No such file/);
    refused(["play", path, ...small, "--set", `audio=${join(folder, "a.mp4")}`, "-o", join(folder, "a.mp4")], 1, /would replace the input/);
});

test("a picture follows a sound file, also once baked", (t) => {
    const folder = scratch(t);
    const path = scene(folder, { audio: beep(folder, "a.mp3"), static: true, background: "#000", react: [{ to: "onsets", background: "#fff" }] });
    run(["play", path, "-o", join(folder, "a.mote")]);
    for (const played of [path, join(folder, "a.mote")]) {
        const corner = (time) => run(["play", played, ...small, "--at", time, "-o", "-"])[0];
        assert.ok(corner(0.95) < 10 && corner(1.02) > 180 && corner(2.5) < 10, played);
    }
    run(["play", join(folder, "a.mote"), ...small, "--frames", ":15", "-o", join(folder, "a.mp4")]);
    near(hear(join(folder, "a.mp4")).starts[0], 1, 0.01);
});

test("a video fits --max-size and nearly fills it, or is refused", (t) => {
    const folder = scratch(t);
    const command = ["explode", "shape:knot", "-n", "5k", "--set", "lead=0", "--frames", "0:20", ...small, "--resolution", "256x144"];
    for (const name of ["a.mp4", "a.webm", "a.webp"].map((file) => join(folder, file))) {
        const sizeWith = (...flags) => (run([...command, ...flags, "-o", name]), statSync(name).size);
        const usual = sizeWith(), limit = Math.floor(usual / 2000);
        assert.ok(sizeWith("--quality", "master") > usual);
        near(sizeWith("--max-size", `${limit}kB`), 800 * limit, 200 * limit);
    }
    const before = readFileSync(join(folder, "a.mp4"));
    refused([...command, "--max-size", "1kB", "-o", join(folder, "a.mp4")], 1, /cannot be made smaller than \d+/);
    assert.deepEqual(readFileSync(join(folder, "a.mp4")), before);
    refused([...command, "--max-size", "4 parsecs", "-o", "a.mp4"], 2, /such as 4MB/);
    refused([...command, "--quality", "web", "-o", "a%d.png"], 2, /--quality needs a video/);
    assert.equal(readdirSync(folder).length, 3);
});

test("APNG and WebP keep alpha, and a one-shot plays once", (t) => {
    const folder = scratch(t);
    for (const loops of [true, false]) {
        const command = ["play", scene(folder, { loop: loops, background: "transparent", period: 0.5, effect: "explode", lead: 0 }), ...small];
        run([...command, "-o", join(folder, "a.apng")]);
        run([...command, "-o", join(folder, "a.webp")]);
        assert.deepEqual(ffmpeg("-i", join(folder, "a.apng"), "-f", "rawvideo", "-"), run([...command, "-o", "-"]));
        const [apng, webp] = ["a.apng", "a.webp"].map((name) => readFileSync(join(folder, name)));
        assert.equal(apng.readUInt32BE(apng.indexOf("acTL") + 8), Number(!loops));
        assert.equal(webp.readUInt16LE(webp.indexOf("ANIM") + 12), Number(!loops));
        assert.equal(webp[20] & 0x12, 0x12, "the flags for alpha and animation");
        assert.equal(webp.toString("latin1").split("ANMF").length - 1, 5);
    }
});

function readColumns(path) {
    const bytes = readFileSync(path), header = bytes.toString("latin1", 0, bytes.indexOf("end_header\n") + 11);
    const properties = [...header.matchAll(/property (\w+) (\w+)/g)];
    let at = header.length;
    const read = { float: () => bytes.readFloatLE((at += 4) - 4), int: () => bytes.readInt32LE((at += 4) - 4), uchar: () => bytes[at++] };
    const rows = Array.from({ length: Number(/vertex (\d+)/.exec(header)[1]) }, () => Object.fromEntries(properties.map(([, type, name]) => [name, read[type]()])));
    assert.equal(at, bytes.length);
    return rows;
}

test("a PLY in world space has every body and clone, with the columns asked for", (t) => {
    const folder = scratch(t);
    const path = scene(folder, { loop: false, count: 500, fit: "center", bodies: [
        { shape: "shape:sphere", static: true, position: [3, 0, 0], scale: 2, spin: 90, clones: [{ position: [0, 5, 0], opacity: 0.5, spin: 0 }] },
        { shape: "shape:cube", position: [0, 0, 0], timeline: [{ effect: "dissolve", start: 1, duration: 2, spread: 0 }] }] });
    const at = (time, ...flags) => (run(["play", path, "--at", time, ...flags, "-o", join(folder, "a.ply")]), readColumns(join(folder, "a.ply")));
    assert.deepEqual(Object.keys(at(0, "--columns", "age, ID")[0]), ["x", "y", "z", "red", "green", "blue", "id", "age"]);
    assert.ok(!existsSync(join(folder, "a.camera.gltf")));
    const [own, rows, soon, gone] = [["body", 1.5], ["world", 1.5], ["world", 1.501], ["world", 3]].map(([space, time]) => at(time, "--space", space, "--columns", "all"));
    assert.deepEqual([own.length, rows.length], [1000, 1500]);
    rows.forEach((row, i) => {
        assert.deepEqual([row.id, row.body], [i, Number(i >= 1000)]);
        for (const axis of "xyz") near((soon[i][axis] - row[axis]) / 0.001, row[`v${axis}`], 0.15);
        if (i >= 1000) return assert.ok(gone[i].alpha === 0 && Math.abs(row.age - 0.5) < 1e-3);
        const [x, y] = i < 500 ? [row.x - 3, row.y] : [row.x, row.y - 5];
        near(x * row.nx + y * row.ny + row.z * row.nz, 1, 0.02);
        near(row.radius, 2 * own[i % 500].radius, 0.2 * row.radius);
        assert.deepEqual([row.alpha, row.age, row.pscale > 0], [i < 500 ? 255 : 128, 0, true]);
    });
    refused(["play", path, "--columns", "velocty", "-o", "a.ply"], 2, /did you mean "velocity"/);
});

test("the camera goes beside a world-space sequence", (t) => {
    const folder = scratch(t);
    const path = scene(folder, { count: 10, loop: false, period: 1, camera: { azimuth: 0, orbit: 180, elevation: 0, distance: 4, target: [0, 1, 0], fov: 40 } });
    run(["play", path, "--space", "world", "--fps", 10, "--frames", "2:4", "-o", join(folder, "dust_%04d.ply")]);
    const { accessors, buffers } = JSON.parse(readFileSync(join(folder, "dust.camera.gltf")));
    const data = Buffer.from(buffers[0].uri.split(",")[1], "base64");
    [[0.5], [4, 1, 0], [0, Math.SQRT1_2, 0, Math.SQRT1_2], [40 * Math.PI / 180]].forEach((wanted, i) =>
        wanted.forEach((value, k) => near(data.readFloatLE(accessors[i].byteOffset + 4 * (5 * wanted.length + k)), value, 1e-4)));
});

test("a contact sheet shows the shot from its first frame to its last", (t) => {
    const folder = scratch(t), sheet = join(folder, "sheet.png");
    const path = scene(folder, { loop: false, static: true, keys: [{ time: 0, background: "#f00" }, { time: 5, background: "#00f" }] });
    run(["play", path, ...small, "--sheet", "-o", sheet]);
    const rgb = ffmpeg("-i", sheet, "-f", "rawvideo", "-"), width = readFileSync(sheet).readUInt32BE(16);
    const pixel = (x, y) => [...rgb.subarray(3 * (y * width + x), 3 * (y * width + x + 1))];
    assert.ok(pixel(9, 9)[0] > 250 && pixel(9 + 3 * 104, 9 + 5 * 86)[2] > 250);
    assert.ok(Array.from({ length: 96 }, (_, x) => pixel(8 + x, 8 + 54 + 13)[1]).some((level) => level > 150), "a caption");
    refused(["play", path, "--sheet", "-o", "a.mp4"], 2, /--sheet needs one picture/);
});

test("16-bit PNG is the same picture, more finely, and EXR is that in linear light", (t) => {
    const folder = scratch(t);
    for (const background of ["#204060", "transparent"]) {
        const command = ["play", scene(folder, { background, color: "#c06020", static: true, lighting: 0.5, sparkle: 0, bloom: 0 }), ...small, "--at", 0];
        const bytes = run([...command, "-o", "-"]);
        run([...command, "--bits", 16, "-o", join(folder, "a.png")]);
        run([...command, "--passes", "all", "-o", join(folder, "a.exr")]);
        const deep = ffmpeg("-i", join(folder, "a.png"), "-pix_fmt", "rgba64le", "-f", "rawvideo", "-");
        const planes = ffmpeg("-i", join(folder, "a.exr"), "-f", "rawvideo", "-");
        bytes.forEach((level, i) => near(deep.readUInt16LE(2 * i) / 257, level, 0.51));
        assert.ok(bytes.some((_, i) => deep.readUInt16LE(2 * i) % 257));
        const differences = Array.from({ length: 96 * 54 }, (_, i) => i).filter((i) => bytes[4 * i + 3] === 255)
            .map((i) => Math.abs(255 * (1.055 * planes.readFloatLE(4 * (2 * 96 * 54 + i)) ** (1 / 2.4) - 0.055) - bytes[4 * i]));
        assert.ok(differences.length > 100 && differences.filter((difference) => difference < 1.5).length > 0.85 * differences.length);
    }
    refused(["hold", "shape:cube", "--renderer", "points", "-o", "a.exr"], 2, /cpu or auto/);
});

/** The channels of an EXR file of one block, by name. */
function readChannels(path, width, height) {
    const file = readFileSync(path), channels = [];
    for (let at = file.indexOf("chlist") + 11; file[at]; at = file.indexOf(0, at) + 17)
        channels.push([file.toString("latin1", at, file.indexOf(0, at)), 2 * file.readUInt32LE(file.indexOf(0, at) + 1)]);
    const changes = inflateSync(file.subarray(file.readUInt32LE(file.indexOf("motefx-bytes") + 45) + 8));
    for (let i = 1; i < changes.length; i++) changes[i] += changes[i - 1] - 128;
    const raw = Buffer.from(changes.map((_, i) => changes[(i >> 1) + (i & 1) * changes.length / 2]));
    const half = (bits) => (bits >> 15 ? -1 : 1) * (bits >> 10 & 31 ? (1024 + bits % 1024) * 2 ** ((bits >> 10 & 31) - 25) : 0);
    const out = Object.fromEntries(channels.map(([name]) => [name, []]));
    for (let y = 0, at = 0; y < height; y++)
        for (const [name, size] of channels)
            for (let x = 0; x < width; x++, at += size) out[name].push(size === 4 ? raw.readFloatLE(at) : half(raw.readUInt16LE(at)));
    return out;
}

test("an EXR's passes give depth, motion and shadow, and a sequence resumes", (t) => {
    const folder = scratch(t), frame = join(folder, "f1.exr");
    const path = scene(folder, { shape: "shape:cube", static: true, loop: false, period: 0.2, background: "transparent", floor: { style: "none" },
        camera: { azimuth: 0, elevation: 0, orbit: 0, distance: 4.5, target: [0, 0.5, 0], fov: 360 / Math.PI * Math.atan(0.25) },
        keys: [{ time: 0, position: [-0.25, -0.125, 0] }, { time: 0.2, position: [0.25, 0.125, 0], easing: "linear" }] });
    const command = ["play", path, "--resolution", "32x16", "--fps", 10, "--passes", "all", "--resume", "-o", join(folder, "f%d.exr")];
    run(command);
    const passes = readChannels(frame, 32, 16), middle = 8 * 32 + 16;
    near(passes.Z[middle], 4, 1e-3);
    near(passes["forward.u"][middle], 2, 0.07);
    near(passes["forward.v"][middle], 1, 0.07);
    assert.deepEqual([passes.Z[0], passes["forward.u"][0], passes.A[0], passes.A[middle]], [1e10, 0, 0, 1]);
    const [whole, first] = [readFileSync(frame), statSync(join(folder, "f0.exr")).ino];
    truncateSync(frame, whole.length - 1);
    run(command);
    assert.deepEqual([readFileSync(frame), statSync(join(folder, "f0.exr")).ino], [whole, first]);

    run(["hold", "shape:cube", "-n", 2000, "--resolution", "32x16", "--background", "transparent", "--set", "camera.elevation=40", "--passes", "shadow,depth", "-o", frame]);
    const { Z, A, "shadow.A": shadow } = readChannels(frame, 32, 16);
    assert.ok(shadow.some((share, i) => share > 0.05 && Z[i] === 1e10 && Math.abs(A[i] - share) < 0.01) && shadow[0] === 0);
});
