// React, Vue, GSAP and three.js: the recipes of docs/web-frameworks.md, and what frameworks do to an element.
/* global sleep */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import test from "node:test";
import { root } from "../cli/motefx.mjs";
import { startSite } from "./browser.mjs";
import { models } from "./fixtures.mjs";
import { assertMostly, HELPERS, openPage, pictureOf } from "./pictures.mjs";
import { bundled, recipe } from "./recipes.mjs";

const [orange, blue] = Object.values(models());
const site = await startSite({ "/fox.glb": orange, "/teapot.glb": blue });

/** Whatever a framework complains of counts as a problem. */
const before = () => {
    console.error = (...words) => reportError(new Error(words.join(" ")));
    Object.defineProperty(window, "scene", { get: () => document.querySelector("mote-scene") });
};

let scripts = 0;

/** The script stands beside the package's files, where a bundler would have put them. */
function open(t, script, body = `<div id="app" style="width:160px;height:90px"></div>`) {
    const path = `/dist/app${++scripts}.js`;
    site.files[path] = bundled(script);
    return openPage(t, site, `${HELPERS.replace("/dist/motefx.js", path)}${body}`, { before });
}

const mounted = (component, name) => `${component}
    import { StrictMode } from "react";
    import { createRoot } from "react-dom/client";
    const root = createRoot(app);
    (window.render = (props) => root.render(<StrictMode><${name} {...props} /></StrictMode>))(window.first);`;

const drawn = (page) => page.waitForFunction("!!scene?.matches(':state(drawn)')");

await test("React: the recipe", async (t) => {
    const page = await open(t, mounted(recipe("React"), "Hero"));
    await drawn(page);
    assertMostly(await pictureOf(page), "red");
    await page.evaluate("document.querySelector('button').click(), next('start').then(() => scene.progress = 1)");
    assertMostly(await pictureOf(page), "blue");
});

for (const [tag, ready] of [["MoteScene", "onReady"], ["mote-scene", "onready"]]) {
    await test(`React: <${tag}> takes arrays, false and undefined, and outlives destroy() under StrictMode`, async (t) => {
        const page = await open(t, mounted(`import { MoteScene } from "motefx/react";
            import { useEffect, useRef } from "react";
            window.loads = 0;
            window.first = { progress: 1, interactive: false, perspective: false, period: undefined };
            function App(props) {
                const ref = useRef();
                useEffect(() => { const element = ref.current; return () => element.destroy(); }, []);
                return <${tag} ref={ref} shapes={["fox.glb", "teapot.glb"]} options={{ "morph.duration": 1 }} count={900} ${ready}={() => loads++} {...props} />;
            }`, "App"));
        await drawn(page);
        assertMostly(await pictureOf(page), "blue");
        assert.deepEqual(await page.evaluate("[scene.count, scene.interactive, scene.perspective, scene.paused]"), [900, "false", "false", true]);
        const after = await page.evaluate(async () => {
            window.render({ progress: undefined, interactive: false, perspective: false });
            await sleep(200);
            return [window.scene.paused, window.loads];
        });
        assert.deepEqual(after, [false, 1]);
        assert.equal(await page.evaluate("render({ count: undefined, sampling: 'vertices' }), next('ready').then(() => scene.count > 2000)"), true);
    });
}

await test("Next.js: the recipe renders on a server, holds its place, and hydrates", async (t) => {
    const server = `${recipe("Next.js")}
        import { renderToString } from "react-dom/server";
        console.log(renderToString(<Page />));`;
    const input = bundled(server, { platform: "node", packages: "external" });
    const html = execFileSync(process.execPath, ["--input-type=module"], { input, cwd: root, encoding: "utf8" }).trim();
    const [, style, body] = /^(<style.*<\/style>)(.*)$/s.exec(html);
    const page = await open(t, `${recipe("Next.js")}
        import { hydrateRoot } from "react-dom/client";
        hydrateRoot(app, <Page />);`, `${style}<div id="app">${body}</div><script>window.heightBefore = app.offsetHeight</script>`);
    await drawn(page);
    assert.deepEqual(await page.evaluate("[heightBefore, app.offsetHeight, scene.interactive, scene.shapes.length]"), [180, 180, "false", 2]);
});

await test("Vue: the recipe", async (t) => {
    const page = await open(t, recipe("Vue"));
    await drawn(page);
    assertMostly(await pictureOf(page), "red");
    await page.evaluate("void Object.assign(document.querySelector('input'), { value: 1 }).dispatchEvent(new Event('input'))");
    assertMostly(await pictureOf(page), "blue");
});

await test("GSAP: the recipe", async (t) => {
    const page = await open(t, recipe("GSAP"), `<mote-scene shapes="fox.glb teapot.glb shape:cube" count="2k"></mote-scene><p style="height:300px">`);
    await drawn(page);
    assert.equal(await page.evaluate("sleep(300).then(() => scene.progress < 0.001)"), true);
    // Slowly at the end, since it snaps to where the speed would take it.
    await page.evaluate("scrollTo(0, 160), (async () => { for (let i = 0; i < 10; i++) await sleep(30).then(() => scrollBy(0, 1)); })()");
    await page.waitForFunction("Math.abs(scene.progress - scene.stops[1]) < 0.01");
    assertMostly(await pictureOf(page), "blue");
});

await test("three.js: the recipe", async (t) => {
    const page = await open(t, `import * as THREE from "three";
        const scene = new THREE.Scene(), gltf = { scene: new THREE.Mesh(new THREE.BoxGeometry()) }, otherObject = new THREE.Mesh(new THREE.SphereGeometry());
        ${recipe("three.js")}
        motes.events.addEventListener("start", () => window.started = true);`);
    await page.waitForFunction("window.started");
});

await test("react-three-fiber: the recipe", async (t) => {
    const shot = `window.shot = () => new Promise((resolve) => requestAnimationFrame(() => {
        const context = new OffscreenCanvas(160, 90).getContext("2d");
        context.drawImage(document.querySelector("canvas"), 0, 0);
        resolve({ width: 160, height: 90, data: context.getImageData(0, 0, 160, 90).data });
    }));`;
    const source = recipe("react-three-fiber")
        .replace("<Canvas ", `<Canvas frameloop="demand" gl={{ preserveDrawingBuffer: true }} `)
        .replace("<Motes ", "<Motes interactive={false} onReady={() => window.ready = true} onArrive={() => window.arrived = true} ");
    const page = await open(t, mounted(source + shot, "Stage"));
    await page.waitForFunction("window.ready");
    assertMostly(await page.evaluate("frames(3).then(shot)"), "red");
    await page.mouse.click(94, 45);
    await page.waitForFunction("window.arrived");
    assertMostly(await page.evaluate("frames(3).then(shot)"), "blue");
});

await site.close();
