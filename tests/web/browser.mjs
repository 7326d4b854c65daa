// Chromium, from CHROMIUM or the PATH, on pages served from memory.
import { accessSync, constants } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { serve } from "../../web/playground/server.mjs";
import { corpus, root } from "../cli/motefx.mjs";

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
export const launch = ({ compositesOnGpu = false } = {}) => chromium.launch({
    executablePath: findBrowser(),
    args: [
        "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync",
        "--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-accelerated-2d-canvas",
        ...compositesOnGpu ? [] : ["--disable-gpu-compositing"],
    ],
});

const HEAD = `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,"><style>body{margin:0}</style>
<script type="importmap">{"imports":{"three":"/three/build/three.module.js","three/addons/":"/three/examples/jsm/","motefx/three":"/dist/three.js"}}</script>`;

/** `files` maps paths to content, and may be added to later. */
export async function startSite(files = {}, launching = {}) {
    Object.assign(files, { "/dist/": join(root, "dist"), "/three/": join(root, "node_modules/three"), "/corpus/": corpus });
    const [server, browser] = await Promise.all([serve(files), launch(launching)]);
    let pages = 0;
    return {
        origin: server.origin,
        browser,
        files,
        /** `page.problems` collects uncaught errors and WebGL's complaints. */
        async open(body, { before, ...settings } = {}) {
            const page = await browser.newPage({ viewport: { width: 320, height: 180 }, ...settings });
            page.setDefaultTimeout(60_000);
            page.problems = [];
            page.on("pageerror", (error) => page.problems.push(error.message));
            page.on("console", (message) => /GL_INVALID|WebGL: INVALID|too many/i.test(message.text()) && page.problems.push(message.text()));
            if (before) await page.addInitScript(before);
            const path = `/page${++pages}.html`;
            files[path] = HEAD + body;
            await page.goto(server.origin + path);
            return page;
        },
        async close() {
            await browser.close();
            server.close();
        },
    };
}
