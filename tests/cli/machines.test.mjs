// Other people's drivers, ffmpeg builds and memory limits.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { attempt, program, put, refused, root, run, scratch } from "./motefx.mjs";

const morph = ["morph", "shape:cube", "shape:torus", "-n", 2000];
const sanitized = readFileSync(program).includes("__asan_init");
const probe = (path) => JSON.parse(execFileSync("ffprobe", ["-v", "error", "-show_streams", "-of", "json", path])).streams[0];

test("an integrated GPU draws, and auto moves on from a renderer that cannot", { skip: sanitized && "ASan makes the driver compile slowly" }, (t) => {
    const mock = join(scratch(t), "mock.so");
    execFileSync("cc", ["-shared", "-fPIC", "-o", mock, join(root, "tests/cli/mock_gpu.c")]);
    const env = { ...process.env, LD_PRELOAD: mock };
    const frames = (size, renderer) => attempt([...morph, "--resolution", size, "--frames", "100:103", "--renderer", renderer, "-o", "-"], { env });
    for (const [size, renderer] of [["160x90", "compute"], ["400x200", "points"]]) {
        const [automatic, chosen] = [frames(size, "auto"), frames(size, renderer)];
        assert.deepEqual([automatic.status, chosen.status], [0, 0], automatic.stderr + chosen.stderr);
        assert.ok(automatic.stdout.equals(chosen.stdout), size);
    }
    assert.ok(frames("400x200", "compute").stdout.equals(frames("400x200", "points").stdout), "sums too large for its buffers");
});

test("without libx264, another H.264 encoder is used, or the error says what to install", (t) => {
    const cwd = scratch(t);
    const real = String(execFileSync("sh", ["-c", "command -v ffmpeg"])).trim();
    const having = (encoder) => put(cwd, "ffmpeg", `#!/bin/sh
        case "$*" in
        *x264-params*) echo "Unrecognized option 'x264-params'." >&2; exit 1;;
        *${encoder}*) for word; do shift; set -- "$@" "$([ "$word" = ${encoder} ] && echo libx264 || printf %s "$word")"; done; exec ${real} "$@";;
        *) echo "Unknown encoder" >&2; exit 1;;
        esac`, { mode: 0o755 });
    const args = [...morph, "--resolution", "640x360", "--frames", "0:30", "--renderer", "cpu", "-o", "a.mp4"];
    having("h264_nvenc");
    run(args, { cwd, env: { PATH: cwd } });
    assert.equal(probe(join(cwd, "a.mp4")).nb_frames, "30");
    having("nothing");
    refused(args, 1, /install an ffmpeg with libx264 or libopenh264/, { cwd, env: { PATH: cwd } });
});

test("an MP4 has the exact rate, and keeps within its level's bit rate", (t) => {
    const path = join(scratch(t), "a.mp4");
    run([...morph, "--resolution", "640x360", "--fps", "30000/1001", "--frames", "50:80", "--set", "grain=4", "--background", "gray", "--renderer", "cpu", "-o", path]);
    const stream = probe(path);
    assert.equal(stream.r_frame_rate, "30000/1001");
    const highProfileMegabits = { 30: 12.5, 31: 17.5 };
    assert.ok(stream.bit_rate > 4e6 && stream.bit_rate <= 1e6 * highProfileMegabits[stream.level], `${stream.bit_rate} at level ${stream.level}`);
});

test("under a memory limit, the count said to fit does, and a picture that cannot is named", { skip: sanitized && "ASan maps terabytes" }, (t) => {
    const out = join(scratch(t), "a.png");
    const limited = (...args) => spawnSync("prlimit", ["--as=500000000", program, ...morph, "--threads", 2, "--at", 2, "-o", out, ...args].map(String), { encoding: "utf8" });
    const [, count] = /a count of (\d+) would fit/.exec(limited("-n", "100M", "--set", "stored=100M").stderr);
    assert.ok(count > 2e6, count);
    const fitted = limited("-n", count);
    assert.equal(fitted.status, 0, fitted.stderr);
    for (const size of ["16000x16000", "4000x3600"]) assert.match(limited("--resolution", size).stderr, new RegExp(`--resolution ${size}`));
});
