// The npm package as users install it.
/* global scene */
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import test from "node:test";
import { build, createServer } from "vite";
import { serve } from "../../web/serve/server.mjs";
import { corpus, root, scratch } from "../cli/motefx.mjs";
import { launchChromium } from "./chromium.mjs";
import { models } from "./fixtures.mjs";

const npm = (cwd, ...args) => execFileSync("npm", [...args, "--no-audit", "--no-fund", "--loglevel=error"], { cwd, encoding: "utf8" });
const write = (folder, files) => Object.entries(files).forEach(([name, content]) => writeFileSync(join(folder, name), content));

const browser = await launchChromium();
const project = mkdtempSync(join(tmpdir(), "motefx-"));

const ELEMENT = `<link rel="icon" href="data:,"><mote-scene shapes="ring.glb text:Hi shape:cube" count="2k" progress="0"></mote-scene>`;
mkdirSync(join(project, "public"));
write(join(project, "public"), models());
write(project, { "package.json": "{\"type\": \"module\"}", "index.html": `${ELEMENT}<script type="module">import "motefx"</script>` });
const tarball = npm(root, "pack", "--ignore-scripts", "--pack-destination", project).trim().split("\n").pop();
npm(project, "install", "--offline", `./${tarball}`);

async function assertDraws(t, address) {
    const page = await browser.open(address, { viewport: { width: 1000, height: 600 } });
    t.after(() => page.close());
    await page.waitForFunction("document.querySelector('mote-scene').ready");
    await page.evaluate("(window.scene = document.querySelector('mote-scene')).ready");
    await page.waitForFunction(() => {
        const canvas = scene.shadowRoot.querySelector("canvas");
        return scene.activeRenderer && canvas?.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some((value) => value > 100);
    });
    return page;
}

async function assertServed(t, routes, headers) {
    const server = await serve(routes, 0, headers);
    t.after(server.close);
    return assertDraws(t, server.origin);
}

const plainPage = (script) => ({ "/": join(project, "public"), "/index.html": `${ELEMENT}<script type="module" src="${script}"></script>` });

await test("the tarball runs in a plain page, from another origin and under a strict policy", async (t) => {
    const files = await serve({ "/": join(project, "node_modules/motefx/dist") }, 0, { "access-control-allow-origin": "*" });
    t.after(files.close);
    const policy = `default-src 'self' data: ${files.origin} 'wasm-unsafe-eval'; worker-src blob:; img-src blob: data:`;
    await assertServed(t, plainPage(`${files.origin}/motefx.js`), { "content-security-policy": policy });
});

await test("the tarball runs in a Vite project, served and built", async (t) => {
    const settings = { root: project, logLevel: "error", configFile: false };
    const server = await (await createServer({ ...settings, server: { port: 0, host: "127.0.0.1" } })).listen();
    t.after(() => server.close());
    await build(settings);
    const pages = [await assertDraws(t, server.resolvedUrls.local[0]), await assertServed(t, { "/": join(project, "dist"), "/corpus/": corpus })];
    if (existsSync(corpus)) await pages[1].evaluate("scene.set({ shapes: ['corpus/gltf/Duck-Draco/Duck.gltf'] })");
    else t.diagnostic("../shared/corpus is absent, so Draco was not tried");
});

await test("it imports on a server, and its types catch mistakes", () => {
    for (const name of ["three", "@types", "react", "@react-three"]) symlinkSync(join(root, "node_modules", name), join(project, "node_modules", name));
    execFileSync(process.execPath, ["--input-type=module", "-e", "import 'motefx'; import 'motefx/three'; import 'motefx/react'; import 'motefx/react/fiber'"], { cwd: project });
    write(project, {
        "use.ts": `import "motefx";
            import { Motes } from "motefx/three";
            import { Group, Scene } from "three";
            const scene = document.querySelector("mote-scene")!;
            const arrived: boolean = await scene.morphTo("a.glb", { duration: [1, 2], easing: "linear" });
            await scene.set({ count: "200k", "camera.fov": 40, "crumble.duration": 2, color: ["red", "#00f"], shapes: [new Float32Array(3)] });
            scene.addEventListener("error", (event) => event.error.kind === "io");
            new Scene().add(new Motes({ shapes: [new Group()] }));
            // @ts-expect-error: no such look
            await scene.set({ look: "shiny" });
            // @ts-expect-error: no such option
            await scene.crumble({ duraton: 1 });`,
        "use.tsx": `import { MoteScene } from "motefx/react";
            import { Motes } from "motefx/react/fiber";
            <mote-scene shapes={["a.glb"]} camera-depth-of-field={1} interactive={false} count={undefined} play-on="scroll" onready={() => 0} className="a" />;
            <MoteScene shapes="a.glb" color={["red", "blue"]} onError={(event) => event.error.kind} ref={(element) => void element?.crumble()} />;
            <Motes shapes={["a.glb"]} options={{ count: "50k" }} position={[0, 1, 0]} castShadow onClick={(event) => event.point} />;
            // @ts-expect-error: no such trigger
            <MoteScene play-on="shake" />;
            // @ts-expect-error: no such look
            <mote-scene look="shiny" />;`,
    });
    const flags = ["--strict", "--noEmit", "--target", "es2022", "--module", "nodenext", "--types", "three", "--skipLibCheck", "--jsx", "react-jsx"];
    execFileSync(process.execPath, [join(root, "node_modules/typescript/bin/tsc"), ...flags, "use.ts", "use.tsx"], { cwd: project, stdio: "inherit" });
});

const fromGit = { skip: process.env.MOTEFX_TEST_ALL ? !existsSync(join(root, ".git")) && "this is not a git checkout" : "it builds everything again; see `npm test all`" };

await test("the last commit installs from a git URL, and runs", fromGit, async (t) => {
    const folder = scratch(t);
    const commit = execFileSync("git", ["rev-parse", "HEAD"], { cwd: root, encoding: "utf8" }).trim();
    write(folder, { "package.json": "{}" });
    npm(folder, "install", "--prefer-offline", `git+file://${root}#${commit}`);
    await assertServed(t, { ...plainPage("/motefx/motefx.js"), "/motefx/": join(folder, "node_modules/motefx/dist") });
});

await test("npx motefx serves the studio from the tarball, which brings no other package", async (t) => {
    const { dependencies } = JSON.parse(readFileSync(join(project, "node_modules/motefx/package.json")));
    assert.equal(dependencies, undefined);
    const server = spawn("npx", ["--offline", "motefx"], { cwd: project, env: { ...process.env, PORT: "0" }, detached: true });
    t.after(() => process.kill(-server.pid));
    const [address] = /http\S+/.exec(await once(server.stdout, "data"));
    const page = await browser.open(address, { viewport: { width: 400, height: 600 }, reducedMotion: "reduce" });
    t.after(() => page.close());
    await page.getByRole("button", { name: "Stars" }).click();
    await page.waitForFunction(() => {
        const canvas = document.querySelector(".picture canvas");
        return canvas && canvas.width !== 300 && canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some((value, i) => i % 4 < 3 && value > 100);
    });
    assert.deepEqual(page.problems, []);
});

await browser.close();
rmSync(project, { recursive: true });
