// The window's sound, heard through an ALSA device that writes to a file.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { openWindow, until } from "./desktop.mjs";
import { put, scratch } from "./motefx.mjs";

async function listen(t, device, flags) {
    const folder = scratch(t), heard = join(folder, "heard.raw");
    // Each sample is a hundredth of its time.
    execFileSync("ffmpeg", ["-v", "error", "-f", "lavfi", "-i", "aevalsrc=t/100|t/100:d=30:s=48000", "-c:a", "pcm_f32le", join(folder, "ramp.wav")]);
    const env = { ALSA_CONFIG_PATH: put(folder, "alsa.conf", device.replace("FILE", heard)), ASAN_OPTIONS: "detect_leaks=0" };
    const window = await openWindow(t, ["morph", "shape:cube", "-n", 500, "--resolution", "160x90", "--fps", 20, "--renderer", "cpu",
        "--set", `audio=${join(folder, "ramp.wav")}`, "--set", "period=20", ...flags], { env });
    const times = () => (existsSync(heard) ? new Float32Array(new Uint8Array(readFileSync(heard)).buffer).map((level) => 100 * level) : []);
    return { window, times };
}

test("the window plays the sound from where the picture is, and not while paused", async (t) => {
    const { window, times } = await listen(t, 'pcm.default { type file file "FILE" format raw slave.pcm { type null } }', ["--at", 5, "--set", "audio_start=2"]);
    await sleep(300);
    assert.equal(times().length, 0);
    window.xdotool("key", "space");
    const played = await until("a second is played", () => times().length > 96000 && times());
    assert.ok(played[0] >= 7 && played[0] < 7.3, `it began at ${played[0]}`);
    assert.ok(Math.abs(played[96000] - played[0] - 1) < 1e-3, "with no gap");
    window.xdotool("key", "Home");
    await until("it goes back to the start", () => times().some((time) => time > 2.3 && time < 2.5));
    await window.quit();
    assert.equal(window.stderr(), "");
});

test("with no sound device, the window says so and plays on", async (t) => {
    const { window } = await listen(t, "", []);
    await until("it says so", () => window.stderr().includes("no sound device opens"));
    await window.quit();
});
