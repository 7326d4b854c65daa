// The command line's contract, and what it does when things go wrong.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { closeSync, mkdirSync, openSync, readFileSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { attempt, corpus, needsCorpus, program, readPly, refused, run, scratch } from "./motefx.mjs";

const small = ["-n", 1500, "--resolution", "64x36"];
const morph = ["morph", "shape:torus", "shape:cube", ...small];
const frameBytes = 64 * 36 * 4;
const contents = (folder) => readdirSync(folder).sort().map((name) => [name, readFileSync(join(folder, name))]);

test("frame k alone is frame k of a run, at any rate", () => {
    const at2 = run([...morph, "--at", 2, "-o", "-"]);
    assert.equal(at2.length, frameBytes);
    for (const fps of [30, 60, 144]) {
        const frames = run([...morph, "--fps", fps, "--frames", `${2 * fps - 3}:${2 * fps + 1}`, "--threads", 3, "-o", "-"]);
        assert.deepEqual(frames.subarray(3 * frameBytes), at2);
        assert.notDeepEqual(frames.subarray(0, frameBytes), at2);
    }
    assert.notDeepEqual(run([...morph, "--at", 2, "--seed", 1, "-o", "-"]), at2);
});

test("one period is the default, and the loop has no seam", () => {
    const command = [...morph, "--set", "grain=1", "--set", "spin=100", "--fps", 5, "-o", "-"];
    const period = run(command);
    const frames = period.length / frameBytes;
    assert.equal(frames, 50);
    assert.deepEqual(run([...command, "--frames", `${frames}:${2 * frames}`]), period);
});

test("GPU frames come back in order", () => {
    const command = [...morph, "--renderer", "points", "--fps", 2, "-o", "-"];
    const alone = [2, 3, 4, 5].map((frame) => run([...command, "--at", frame / 2]));
    assert.deepEqual(run([...command, "--frames", "2:6"]), Buffer.concat(alone));
});

test("pieces made by GNU parallel equal one run, and a broken run resumes", (t) => {
    const [whole, pieces] = [scratch(t), scratch(t)];
    const command = [...morph, "--fps", 4];
    run([...command, "--frames", "0:12", "-o", join(whole, "%04d.png")]);
    const split = spawnSync("parallel", ["--will-cite", program, ...command, "--frames", "{}", "-o", "%04d.png", ":::", "0:5", "5:6", "6:12"], { cwd: pieces });
    assert.equal(split.status, 0, String(split.stderr));
    assert.equal(contents(whole).length, 12);
    assert.deepEqual(contents(pieces), contents(whole));

    for (const name of ["0003.png", "0010.png", "0011.png"]) rmSync(join(pieces, name));
    const kept = statSync(join(pieces, "0004.png")).ino;
    run([...command, "--frames", "0:12", "--resume", "-o", join(pieces, "%04d.png")]);
    assert.deepEqual(contents(pieces), contents(whole));
    assert.equal(statSync(join(pieces, "0004.png")).ino, kept);
});

test("a video has one period of frames", (t) => {
    const out = join(scratch(t), "out.mp4");
    run([...morph, "--fps", 3, "-o", out]);
    const probe = spawnSync("ffprobe", ["-v", "error", "-count_frames", "-show_entries", "stream=nb_read_frames,width", "-of", "csv=p=0", out]);
    assert.equal(String(probe.stdout).trim(), "64,30");
});

test("PLY holds each body in turn, in its own frame, with a particle always in its row", (t) => {
    const folder = scratch(t);
    run(["crumble", "shape:cube", "shape:sphere", "-n", 700, "--frames", "0:200", "--fps", 100, "-o", join(folder, "%d.ply")]);
    const frames = [0, 198, 199].map((frame) => readPly(join(folder, `${frame}.ply`)));
    assert.equal(frames[0].length, 1400);
    for (const { position: [x, y, z] } of frames[0].slice(700)) assert.ok(Math.abs(Math.hypot(x, y - 0.5, z) - 0.5) < 0.01);
    const moves = frames[1].map(({ position }, i) => Math.hypot(...position.map((x, k) => x - frames[2][i].position[k])));
    assert.ok(Math.max(...moves) > 0.001 && Math.max(...moves) < 0.05);
});

test("info, sample and pair", (t) => {
    const folder = scratch(t);
    const [box, a, b, out] = ["box.obj", "a.ply", "b.ply", "out.ply"].map((name) => join(folder, name));
    writeFileSync(box, "v 10 0 0\nv 14 0 0\nv 14 2 0\nv 10 2 0\nf 1 2 3 4\n");
    assert.deepEqual(JSON.parse(run(["info", box, "--json"])), { triangles: 2, points: 0, min: [10, 0, 0], max: [14, 2, 0], area: 8 });
    const bounds = (up) => Object.values(JSON.parse(run(["info", box, "--json", "--set", `up=${up}`]))).slice(2, 4).join(" ");
    assert.deepEqual([bounds("z"), bounds("-y")], ["10,0,-2 14,0,0", "10,-2,0 14,0,0"]);
    run(["sample", box, "-n", 1001, "--set", "color=#123456", "-o", a]);
    run(["sample", "shape:knot", "-n", 1001, "-o", b]);
    assert.ok(readPly(a).every(({ position: [x, y], color }) => Math.abs(x) <= 0.5 && y >= 0 && y <= 0.5 && color.join() === "18,52,86"));
    run(["pair", a, b, "-o", out]);
    const rows = (path) => readPly(path).map((point) => JSON.stringify(point)).sort();
    assert.deepEqual(rows(out), rows(b));
    const from = readPly(a);
    const cost = (path) => readPly(path).reduce((sum, { position }, i) => sum + Math.hypot(...position.map((x, k) => x - from[i].position[k])) ** 2, 0);
    assert.ok(cost(out) < 0.6 * cost(b));
    run(["sample", box, "-n", 5, "-o", a]);
    refused(["pair", a, b, "-o", out], 1, /5 points.*1001.*must agree/);
});

test("bench prints one line of JSON, and auto never takes a software driver", () => {
    const line = JSON.parse(run(["bench", "shape:torus", "shape:cube", ...small], { env: { ...process.env, __EGL_VENDOR_LIBRARY_FILENAMES: "/usr/share/glvnd/egl_vendor.d/50_mesa.json", LIBGL_ALWAYS_SOFTWARE: "1" } }));
    assert.deepEqual([line.renderer, line.count, line.ms > 0, line.prepare_ms > 0], ["cpu", 1500, true, true]);
});

test("the main job runs on real models", needsCorpus, (t) => {
    const out = join(scratch(t), "out.mp4");
    run(["crumble", join(corpus, "gltf/CesiumMan.glb"), ...small, "--fps", 2, "-o", out]);
    run(["morph", ...["gltf/Fox.glb", "gltf/Duck.glb", "obj/spot/spot.obj"].map((name) => join(corpus, name)), ...small, "--fps", 2, "-o", out]);
    assert.ok(statSync(out).size > 2000);
});

test("bad usage is status 2, with the nearest right word", (t) => {
    const mistakes = [
        [[], /no command/],
        [["morp", "shape:cube"], /did you mean "morph"/],
        [["morph"], /usage: motefx morph SHAPE/],
        [["morph", "shape:cub", "-o", "a.png"], /cube/],
        [[...morph, "--resolutoin", "1x1"], /did you mean --resolution/],
        [[...morph, "--fps"], /--fps needs a value/],
        [[...morph, "--set", "blom=1"], /did you mean "bloom"/],
        [[...morph, "--set", "bodies.4.color=red"], /bodies has 0 items/],
        [[...morph, "--preset", "classic"], /classic-morph/],
        [[...morph, "--renderer", "gpu"], /cpu\|points\|compute/],
        [[...morph, "--at", 1, "--frames", "0:2"], /not both/],
        [[...morph, "--frames", "0:2", "-o", "a.png"], /%04d/],
        [[...morph, "--resume", "-o", "a.mp4"], /needs a sequence/],
        [[...morph, "-o", "a.bmp"], /a\.bmp/],
        [["sample", "shape:cube"], /-o OUT\.ply/],
        ...["0", "-5", "1.5", "abc", "1e99", "", "5x"].map((count) => [[...morph, "-n", count], /count: expected a whole number/]),
        ...["0x10", "10", "99999x1", "1x1x1"].map((size) => [[...morph, "--resolution", size], /--resolution/]),
        ...["5:5", "a:b", "-1:4", "3"].map((frames) => [[...morph, "--frames", frames], /--frames/]),
        ...["--at", "--fps", "--threads", "--point-size", "--seed", "--background"].map((flag) => [[...morph, flag, "nan"], /expected/]),
    ];
    const cwd = scratch(t);
    for (const [args, cause] of mistakes) refused(args, 2, cause, { cwd });
    assert.deepEqual(readdirSync(cwd), []);
});

test("bad input is status 1, names the file, and leaves the old output", (t) => {
    const cwd = scratch(t);
    const files = { "empty.glb": "", "cut.stl": `${" ".repeat(80)}\x09\0\0\0abc`, "wrong.ply": "<html>", "none.obj": "# nothing\n", "old.png": "old" };
    for (const [name, content] of Object.entries(files)) writeFileSync(join(cwd, name), content);
    mkdirSync(join(cwd, "folder.obj"));
    for (const name of ["missing.glb", "empty.glb", "cut.stl", "wrong.ply", "none.obj", "folder.obj"])
        refused(["morph", "shape:cube", name, ...small, "-o", "old.png"], 1, new RegExp(name), { cwd });
    refused([...morph, "-o", "nowhere/a.png"], 1, /nowhere/, { cwd });
    refused([...morph, "-o", "a.mp4"], 1, /ffmpeg/, { cwd, env: { PATH: cwd } });
    refused(["morph", "shape:cube", "shape:torus", "shape:knot", ...Array(60).fill(0).map((_, i) => `${i}.glb`), "-n", "4G", "--set", "stored=4G", "-o", "old.png"], 1, /a count of \d+ would fit/, { cwd });
    refused([...morph, "--renderer", "compute", "-o", "old.png"], 1, /OpenGL 4\.3/, { cwd, env: { __EGL_VENDOR_LIBRARY_FILENAMES: join(cwd, "none.json") } });
    assert.equal(readFileSync(join(cwd, "old.png"), "utf8"), "old");
    assert.equal(readdirSync(cwd).length, 6);
});

test("a missing material file is named, and the shape still loads", (t) => {
    const cwd = scratch(t);
    writeFileSync(join(cwd, "a.obj"), "mtllib lost.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    const result = attempt(["sample", "a.obj", "-n", 9, "-o", "a.ply"], { cwd });
    assert.equal(result.status, 0);
    assert.match(result.stderr, /^motefx: warning: [^\n]*lost\.mtl[^\n]*\n$/);
});

test("a full disk is an error, and leaves the old output", (t) => {
    const cwd = scratch(t);
    for (const name of ["old.png", "old.ply", "old.mp4"]) {
        writeFileSync(join(cwd, name), "old");
        const result = spawnSync("sh", ["-c", 'ulimit -f 1; exec "$@"', "sh", program, ...morph, "--fps", "5", "-o", name], { cwd });
        assert.equal(result.status, 1);
        assert.match(String(result.stderr), new RegExp(`^motefx: [^\n]*${name}[^\n]*\n$`));
        assert.equal(readFileSync(join(cwd, name), "utf8"), "old");
    }
    assert.equal(readdirSync(cwd).length, 3);
    const full = openSync("/dev/full", "w");
    for (const args of [[...morph, "-o", "-"], ["info", "shape:cube"]]) refused(args, 1, /No space left/, { stdio: ["ignore", full, "pipe"] });
    closeSync(full);
});

test("Ctrl-C stops a video, and leaves the old one", async (t) => {
    const cwd = scratch(t);
    writeFileSync(join(cwd, "old.mp4"), "old");
    const child = spawn(program, [...morph, "--frames", "0:100000000", "-o", "old.mp4"], { cwd });
    let stderr = "";
    child.stderr.on("data", (text) => (stderr += text));
    while (readdirSync(cwd).length < 2 && child.exitCode === null) await sleep(10);
    child.kill("SIGINT");
    assert.equal((await once(child, "close"))[0], 130);
    assert.match(stderr, /^motefx: [^\n]*interrupted\n$/);
    assert.deepEqual(contents(cwd), [["old.mp4", Buffer.from("old")]]);
});

test("a terminal gets a progress bar with the time left", (t) => {
    const cwd = scratch(t);
    const shown = spawnSync("script", ["-qec", `"$MOTEFX" ${morph.join(" ")} --fps 2 -o %d.png`, "/dev/null"], { cwd, env: { ...process.env, MOTEFX: program } });
    assert.match(String(shown.stdout), /\[#+\] 100% +20\/20 .* 0:00 left/);
});
