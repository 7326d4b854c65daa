// Chromium, from CHROMIUM or the PATH, driven by Playwright.
import { accessSync, constants } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

function findBrowser() {
    const places = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)));
    for (const place of [process.env.CHROMIUM, ...places].filter(Boolean)) {
        try {
            accessSync(place, constants.X_OK);
            return place;
        } catch { /* try the next */ }
    }
    throw new Error("there is no chromium on the PATH; install it, or set CHROMIUM");
}

/** WebGL comes from SwiftShader, so `auto` draws with the processor and `points` must be asked for. */
export async function launchChromium({ hasWebGpu = false, compositesOnGpu = hasWebGpu } = {}) {
    const browser = await chromium.launch({
        executablePath: findBrowser(),
        args: [
            "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync",
            "--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-accelerated-2d-canvas",
            ...hasWebGpu ? ["--enable-unsafe-webgpu", "--enable-features=Vulkan", "--use-vulkan=swiftshader", "--use-webgpu-adapter=swiftshader"] : [],
            ...compositesOnGpu ? [] : ["--disable-gpu-compositing"],
        ],
    });
    return {
        async open(address, settings) {
            const page = await browser.newPage(settings);
            page.setDefaultTimeout(60_000);
            page.problems = [];
            page.on("pageerror", (error) => page.problems.push(error.message));
            page.on("console", (message) => /GL_INVALID|WebGL: INVALID|too many|while (validating|encoding|calling)/i.test(message.text()) && page.problems.push(message.text()));
            await page.goto(address);
            return page;
        },
        close: () => browser.close(),
    };
}
