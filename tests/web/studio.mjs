// Works the studio as a user does: by its labels, its drops and its downloads.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { strFromU8, unzipSync } from "fflate";
import { serve } from "../../web/serve/server.mjs";
import { root, run, scratch } from "../cli/motefx.mjs";
import { launchChromium } from "./chromium.mjs";

export const SMALL = { width: 640, height: 360 };

class Studio {
    constructor(page, folder) {
        Object.assign(this, { page, folder });
    }

    button(name) {
        return this.page.getByRole("button", { name, exact: typeof name === "string" });
    }

    /** A row of the inspector. */
    control(name) {
        return this.page.locator(".inspector").getByRole("group", { name, exact: true }).last();
    }

    async type(name, text) {
        await this.control(name).getByRole("textbox").fill(text);
        await this.page.keyboard.press("Enter");
    }

    async menu(name, item) {
        await this.button(name).click();
        await this.page.getByRole("menuitem", { name: item }).click();
    }

    async settled() {
        await this.page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
        await this.page.waitForFunction(() => !document.querySelector(".notice .spinning, [aria-busy=true]"));
    }

    async reload() {
        await this.page.getByText("Saved in this browser").waitFor();
        await this.page.reload();
    }

    /** `files` maps names to contents, or is a list of such pairs. */
    async drop(files) {
        const list = (Array.isArray(files) ? files : Object.entries(files)).map(([name, content]) => [name, Buffer.from(content).toString("base64")]);
        await this.page.evaluate((encoded) => {
            const dataTransfer = new DataTransfer();
            for (const [name, text] of encoded) dataTransfer.items.add(new File([Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0))], name));
            document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
        }, list);
        await this.settled();
        await this.settled();
    }

    async pick(opening, files) {
        const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), opening()]);
        await chooser.setFiles(files);
        await this.settled();
        await this.settled();
    }

    async drag(locator, dx, dy = 0) {
        const { x, y, width, height } = await locator.boundingBox();
        const { mouse } = this.page;
        await mouse.move(x + width / 2, y + height / 2);
        await mouse.down();
        await mouse.move(x + width / 2 + dx, y + height / 2 + dy, { steps: 3 });
        await mouse.up();
    }

    shapes() {
        return this.page.locator(".shape .name").allTextContents();
    }

    steps() {
        return this.page.locator(".step").evaluateAll((steps) => steps.map((step) => step.ariaLabel));
    }

    errors() {
        return this.page.getByRole("alert").allTextContents();
    }

    /** Returns the path of what `action` saves. */
    async download(action) {
        const [file] = await Promise.all([this.page.waitForEvent("download", { timeout: 240_000 }), action()]);
        const path = join(this.folder, file.suggestedFilename());
        await file.saveAs(path);
        return path;
    }

    save() {
        return this.download(() => this.page.keyboard.press("Control+s"));
    }

    async scene() {
        return JSON.parse(strFromU8(unzipped(await this.save())["scene.json"]));
    }

    async export(format, ...choices) {
        await this.button("Export").click();
        await this.button(new RegExp(`^${format}`)).click();
        for (const name of choices) await this.page.getByRole("radio", { name, exact: true }).check();
        const path = await this.download(() => this.button(/^Export ./).click());
        await this.button("Done").click();
        return path;
    }

    /** Waits until `isRight` holds of the mean red, green and blue on the stage. */
    async untilShown(isRight) {
        for (let tries = 0, color; !isRight(color = await this.page.locator(".picture canvas:first-child").evaluate(meanColor)); tries++) {
            assert.ok(tries < 200, `the stage shows ${color}`);
            await this.page.waitForTimeout(100);
        }
    }
}

export function meanColor(canvas) {
    const { data } = canvas?.getContext("2d").getImageData(0, 0, canvas.width, canvas.height) ?? { data: [] };
    const sums = [0, 0, 0, 0];
    for (let i = 0; i < data.length; i++) sums[i % 4] += data[i];
    return sums.map((sum) => 4 * sum / data.length);
}

export async function startStudio() {
    const [server, browser] = await Promise.all([serve({ "/": join(root, "dist-studio") }), launchChromium()]);
    return {
        browser,
        /** With reduced motion it starts paused, which leaves the processor to the test. */
        async open(t, scene, files = {}, { address = server.origin, ...settings } = {}) {
            const page = await browser.open(address, { viewport: { width: 960, height: 640 }, reducedMotion: "reduce", ...settings });
            page.setDefaultTimeout(30_000);
            t.after(async () => {
                await page.close();
                assert.deepEqual(page.problems, []);
            });
            const studio = new Studio(page, scratch(t));
            await page.locator("main").waitFor();
            if (scene) await studio.drop({ "shot.json": JSON.stringify({ count: 2000, ...scene }), ...files });
            return studio;
        },
        async close() {
            await browser.close();
            server.close();
        },
    };
}

export const unzipped = (path) => unzipSync(readFileSync(path));

export function decoded(path, ...before) {
    return execFileSync("ffmpeg", ["-v", "error", ...before, "-i", path, "-vsync", "passthrough", "-f", "rawvideo", "-pix_fmt", "rgba", "-"], { maxBuffer: 1 << 30 });
}

export function rendered(scene, { width, height }, ...flags) {
    return run(["play", scene, "--renderer", "cpu", "--resolution", `${width}x${height}`, ...flags, "-o", "-"]);
}

/** The mean difference of premultiplied values, 0 to 255. */
export function difference(a, b) {
    assert.equal(a.length, b.length);
    let sum = 0;
    for (let i = 0; i < a.length; i += 4) {
        for (let k = i; k < i + 3; k++) sum += Math.abs(a[k] * a[i + 3] - b[k] * b[i + 3]) / 255;
        sum += Math.abs(a[i + 3] - b[i + 3]);
    }
    return sum / a.length;
}

/** Each frame is near the command's, and nearer to it than to the frames on either side. Returns the largest difference. */
export function assertSameFrames(video, wanted, { width, height }, limit) {
    assert.equal(video.length, wanted.length, "the number of frames");
    const size = 4 * width * height;
    const frame = (frames, index) => frames.subarray(index * size, (index + 1) * size);
    const count = video.length / size;
    return Math.max(...Array.from({ length: count }, (_, i) => {
        const own = difference(frame(video, i), frame(wanted, i));
        assert.ok(own < limit, `frame ${i} differs by ${own}`);
        for (const other of [i - 1, i + 1].filter((index) => index >= 0 && index < count)) {
            assert.ok(own < difference(frame(video, i), frame(wanted, other)), `frame ${i} is more like frame ${other}`);
        }
        return own;
    }));
}

/** Every frame of its 0.5 s differs from the next. */
export const SHORT_SHOT = {
    loop: false, count: 6000, size: 2, period: 0.5, shape: "ring.glb", timeline: [{ effect: "scatter", duration: 1, spread: 0, easing: "linear" }],
    keys: [{ time: 0, position: [-0.5, 0, 0] }, { time: 0.5, position: [0.5, 0, 0], easing: "linear" }],
};
