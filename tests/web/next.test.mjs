// The Next.js recipe in Next.js itself, which is too large for CI and needs Node.js 20.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import test from "node:test";
import { serve } from "../../web/serve/server.mjs";
import { root, scratch } from "../cli/motefx.mjs";
import { launchChromium } from "./chromium.mjs";
import { models } from "./fixtures.mjs";
import { recipe } from "./recipes.mjs";

await test("Next.js builds the recipe, and its page draws", { skip: parseInt(process.versions.node) < 20 && "Next.js needs Node.js 20" }, async (t) => {
    const project = scratch(t);
    const files = {
        "package.json": "{}",
        "next.config.mjs": `export default { output: "export" };`,
        "app/layout.jsx": `export default function Layout({ children }) { return <html><body>{children}</body></html>; }`,
        "app/page.jsx": recipe("Next.js"),
        "public/fox.glb": models()["/ring.glb"],
    };
    for (const [name, content] of Object.entries(files)) {
        mkdirSync(dirname(join(project, name)), { recursive: true });
        writeFileSync(join(project, name), content);
    }
    const npm = (cwd, ...args) => execFileSync("npm", ["--loglevel=error", ...args], { cwd, encoding: "utf8", env: { ...process.env, NEXT_TELEMETRY_DISABLED: "1" } });
    const tarball = npm(root, "pack", "--ignore-scripts", "--pack-destination", project).trim().split("\n").pop();
    npm(project, "install", "--no-audit", "--no-fund", "--ignore-scripts", "next@16", "react@19", "react-dom@19", `./${tarball}`);
    npm(project, "exec", "next", "build");

    const [server, browser] = await Promise.all([serve({ "/": join(project, "out") }), launchChromium()]);
    t.after(() => browser.close().then(server.close));
    const page = await browser.open(server.origin, { viewport: { width: 320, height: 180 } });
    await page.waitForFunction("document.querySelector('mote-scene:state(drawn)')?.count === 2000");
    assert.deepEqual(page.problems, []);
});
