// A browser on pages served from memory. MOTEFX_BROWSER is chromium, firefox or webkit.
import { join } from "node:path";
import { serve } from "../../web/serve/server.mjs";
import { corpus, root } from "../cli/motefx.mjs";
import { launchChromium } from "./chromium.mjs";
import { launchFirefox, launchWebKit } from "./webdriver.mjs";
import { PROBLEM_WATCHER } from "./webdriver-page.mjs";

export const BROWSER = process.env.MOTEFX_BROWSER ?? "chromium";
const launch = { chromium: launchChromium, firefox: launchFirefox, webkit: launchWebKit }[BROWSER];

/** For a test that emulates a device, or looks inside the browser. */
export const onlyChromium = { skip: BROWSER !== "chromium" && "only Chromium's driver can do this" };
export const slowInChromium = { skip: onlyChromium.skip || (!process.env.MOTEFX_TEST_ALL && "./dev test all runs this") };

const HEAD = `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,"><style>body{margin:0}html{scrollbar-width:none}</style>
<script type="importmap">{"imports":{"three":"/three/build/three.module.js","three/addons/":"/three/examples/jsm/","motefx/three":"/dist/three.js"}}</script>
<script>${PROBLEM_WATCHER}</script>`;

/** `files` maps paths to content, and may be added to later. */
export async function startSite(files = {}, launching = {}) {
    Object.assign(files, { "/dist/": join(root, "dist"), "/three/": join(root, "node_modules/three"), "/corpus/": corpus, "/blank.html": "<!doctype html><body>" });
    const [server, browser] = await Promise.all([serve(files), launch(launching)]);
    const visit = (address, settings) => browser.open(address, { viewport: { width: 320, height: 180 }, ...settings });
    let pages = 0;
    return {
        origin: server.origin,
        files,
        visit,
        /** `before` runs first in the page. Once it is closed, `page.problems` has its uncaught errors and WebGL's complaints. */
        open(body, { before = () => {}, ...settings } = {}) {
            const path = `/page${++pages}.html`;
            files[path] = `${HEAD}<script>(${before})()</script>${body}`;
            return visit(server.origin + path, settings);
        },
        async close() {
            await browser.close();
            server.close();
        },
    };
}
