// Each of the studio's exports, decoded by ffmpeg and compared with the command's frames.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import test from "node:test";
import { pathToFileURL } from "node:url";
import { serve } from "../../web/serve/server.mjs";
import { put, run } from "../cli/motefx.mjs";
import { glb, ORANGE, torus } from "./fixtures.mjs";
import { assertSameFrames, decoded, difference, meanColor, rendered, SHORT_SHOT, SMALL, startStudio, unzipped } from "./studio.mjs";

const site = await startStudio();
const RING = { "ring.glb": glb(torus(16), ORANGE) };
const CLEAR = { ...SHORT_SHOT, background: "transparent" };

const ffmpeg = (...args) => execFileSync("ffmpeg", ["-v", "error", ...args, "-"], { maxBuffer: 1 << 28 });

/** Seconds at which it is first loud, and in all. */
function heard(path) {
    const samples = new Float32Array(new Uint8Array(ffmpeg("-i", path, "-ac", "1", "-ar", "48000", "-f", "f32le")).buffer);
    return [samples.findIndex((sample) => Math.abs(sample) > 0.2) / 48000, samples.length / 48000];
}

function unpack(zip, folder) {
    for (const [name, content] of Object.entries(unzipped(zip))) {
        mkdirSync(dirname(join(folder, name)), { recursive: true });
        put(folder, name, content);
    }
}

async function assertPlays(t, address, isRight) {
    const page = await site.browser.open(address, { viewport: { width: 320, height: 180 } });
    t.after(() => page.close());
    await page.waitForFunction(`(${isRight})((${meanColor})(document.querySelector("mote-scene")?.shadowRoot?.querySelector("canvas")))`);
    assert.deepEqual(page.problems, []);
    return page;
}

await test("WebM keeps alpha, and MP4 lays it on black", async (t) => {
    const studio = await site.open(t, CLEAR, RING);
    const wanted = rendered(await studio.save(), SMALL, "--fps", 25);
    t.diagnostic(`WebM: ${assertSameFrames(decoded(await studio.export("WebM", "360p", "25"), "-c:v", "libvpx-vp9"), wanted, SMALL, 4)}`);
    const onBlack = wanted.map((value, i) => i % 4 === 3 ? 255 : value * wanted[i | 3] / 255);
    t.diagnostic(`MP4: ${assertSameFrames(decoded(await studio.export("MP4")), onBlack, SMALL, 4)}`);
});

await test("a video's sound is where the command puts it, and its colours are the scene's", async (t) => {
    const beep = ffmpeg("-f", "lavfi", "-i", "aevalsrc='gte(t,1.2)*0.8*sin(2*PI*440*t)':d=3", "-f", "wav");
    const studio = await site.open(t, { ...SHORT_SHOT, audio: "beep.wav", audio_start: 1, background: "#20c040" }, { ...RING, "beep.wav": beep });
    const own = join(studio.folder, "own.mov");
    run(["play", await studio.save(), "--resolution", "32x18", "-o", own]);
    for (const format of ["MP4", "WebM"]) {
        const video = await studio.export(format, "360p", "24");
        const [[start, length], [wantedStart, wantedLength]] = [heard(video), heard(own)];
        t.diagnostic(`${format}: starts ${start - wantedStart} s late, and is ${length - wantedLength} s longer`);
        assert.ok(Math.abs(start - wantedStart) < 0.01 && Math.abs(length - wantedLength) < 0.05);
        assert.match(String(execFileSync("ffprobe", ["-v", "error", "-show_streams", video])), /color_range=tv\ncolor_space=bt709/);
        const corner = [...decoded(video).subarray(0, 3)];
        assert.ok([0x20, 0xc0, 0x40].every((value, i) => Math.abs(corner[i] - value) <= 4), `${format} has ${corner}`);
    }
});

await test("PNG stills and sequences are the command's pixels, in any frame and up to 4K", async (t) => {
    const studio = await site.open(t, SHORT_SHOT, RING);
    const project = await studio.save();
    unpack(await studio.export("PNG frames", "360p", "24"), studio.folder);
    assert.ok(decoded(join(studio.folder, "shot-%04d.png")).equals(rendered(project, SMALL, "--fps", 24)));
    await studio.page.getByRole("radio", { name: "9:16" }).check();
    await studio.page.locator(".frame").click();
    await studio.page.keyboard.press("End");
    assert.ok(decoded(await studio.export("PNG still", "4K")).equals(rendered(project, { width: 2160, height: 3840 }, "--at", 0.5)));
    await studio.button("None").click();
    const clear = decoded(await studio.export("PNG still", "360p"));
    assert.ok(difference(clear, rendered(await studio.save(), { width: 360, height: 640 }, "--at", 0.5)) < 0.02);
});

await test("text in the studio's fonts, and an SVG, are nearly what the command draws from the project", async (t) => {
    const mark = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><circle cx="4.5" cy="4.5" r="4" fill="#fc0"/><path d="M3 2l4 2.5-4 2.5z" fill="#e24"/></svg>`;
    const studio = await site.open(t, { preset: "logo", shape: "mark.svg", count: "20k" }, { "mark.svg": mark });
    await studio.button("Add a tagline layer").click();
    await studio.page.getByLabel("Words").fill("Two lines\nof words");
    await studio.page.getByRole("combobox", { name: "Font" }).selectOption("Pacifico");
    await studio.page.locator(".frame").click();
    await studio.page.keyboard.press("End");
    const [still, project] = [decoded(await studio.export("PNG still", "360p")), await studio.save()];
    const [apart, inAnotherFont] = [[], ["--set", "font=Sans"]].map((flags) => difference(still, rendered(project, SMALL, "--at", 6, ...flags)));
    t.diagnostic(`it differs by ${apart}, and in another font by ${inAnotherFont}`);
    assert.ok(apart < 0.2 && apart < inAnotherFont / 2);
});

await test("a 4K video has every frame", async (t) => {
    const size = { width: 3840, height: 2160 };
    const studio = await site.open(t, { ...SHORT_SHOT, period: 0.125 }, RING);
    assertSameFrames(decoded(await studio.export("MP4", "4K", "24")), rendered(await studio.save(), size, "--fps", 24), size, 4);
});

await test("an export has every particle, while a slow preview has fewer", async (t) => {
    const studio = await site.open(t, { shape: "shape:knot", count: "1.5M", static: true, loop: false, period: 600 });
    await studio.button("Play").click();
    await studio.page.getByText("Lighter preview").waitFor();
    await studio.button("Pause").click();
    await studio.button("To the start").click();
    assert.ok(decoded(await studio.export("PNG still", "360p")).equals(rendered(await studio.save(), SMALL, "--at", 0)));
});

await test("an export shows its progress, and can be cancelled", async (t) => {
    const studio = await site.open(t, { ...SHORT_SHOT, period: 600 }, RING);
    studio.page.on("download", () => studio.page.problems.push("something was saved"));
    await studio.page.locator(".thumbnail img").waitFor();
    const workers = studio.page.workers().length;
    await studio.button("Export").click();
    await studio.page.getByRole("radio", { name: "360p" }).check();
    await studio.button(/^Export MP4/).click();
    await studio.page.getByText(/^Frame \d{2,} of 18000/).waitFor();
    await studio.button("Cancel").click();
    await studio.button(/^Export MP4/).waitFor();
    for (let waits = 0; studio.page.workers().length > workers && waits < 100; waits++) await studio.page.waitForTimeout(100);
    assert.deepEqual([studio.page.workers().length, await studio.errors()], [workers, []]);
});

await test("where a browser lacks an encoder, it offers what it has", async (t) => {
    const studio = await site.open(t, SHORT_SHOT, RING);
    await studio.page.evaluate(() => {
        const isSupported = VideoEncoder.isConfigSupported.bind(VideoEncoder);
        VideoEncoder.isConfigSupported = async (config) => /^(avc|hev|hvc)/.test(config.codec) || config.height > 1080 ? { supported: false } : isSupported(config);
    });
    await studio.button("Export").click();
    await studio.page.getByText("so the video is VP9").waitFor();
    await studio.page.getByRole("radio", { name: "4K" }).check();
    await studio.page.getByText("cannot encode this video").waitFor();
    assert.ok(await studio.button(/^Export MP4/).isDisabled());
    await studio.button("Close").click();
    assertSameFrames(decoded(await studio.export("MP4", "360p", "24")), rendered(await studio.save(), SMALL, "--fps", 24), SMALL, 4);
});

await test("a .mote and a page are the command's own, and the page plays from disk", async (t) => {
    const studio = await site.open(t, { ...SHORT_SHOT, at_rest: "source", background: "#003000" }, RING);
    const project = await studio.save();
    const own = (name) => run(["play", project, "-o", join(studio.folder, name)]) && join(studio.folder, name);
    assert.ok(rendered(await studio.export("Baked"), SMALL, "--fps", 8).equals(rendered(own("own.mote"), SMALL, "--fps", 8)));
    const page = await studio.export("Web page");
    const withoutData = (path) => readFileSync(path, "utf8").replace(/<title>.*<\/title>|id="scene">[^<]*/g, "");
    assert.ok(withoutData(page) === withoutData(own("own.html")));
    await assertPlays(t, pathToFileURL(page).href, ([red, green]) => red > 1 && green > 40);
});

await test("the embed works as it is unpacked, with its background, its view, quotes and a # in a name", async (t) => {
    const studio = await site.open(t, { shape: `text:"Hi" 'you' </script>`, background: "#003000", count: "5k", lead: 0 });
    await studio.drop({ "take #1?.glb": RING["ring.glb"] });
    await studio.page.getByLabel("Project name").fill(`"<b>&`);
    await studio.type("Particles", "-5");
    await studio.drag(studio.page.locator(".frame"), -100);
    const folder = join(studio.folder, "site");
    unpack(await studio.export("Embed"), folder);
    const scene = JSON.parse(readFileSync(join(folder, "scene/scene.json")));
    assert.equal(scene.count, 5000);
    assert.ok(scene.camera.azimuth > 10);
    const server = await serve({ "/": folder });
    t.after(server.close);
    const page = await assertPlays(t, server.origin, ([red, green]) => red > 0.5 && green > 40);
    assert.equal(await page.getAttribute("mote-scene", "alt"), `"<b>&`);
    await assertPlays(t, pathToFileURL(join(folder, "index.html")).href, ([red, green]) => red > 0.5 && green > 40);
});

await site.close();
