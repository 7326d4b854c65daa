// The pages and scripts that the docs show, run as they are written.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { root } from "../cli/motefx.mjs";
import { startSite } from "./browser.mjs";
import { models } from "./fixtures.mjs";

const blocks = (page, language) => [...readFileSync(join(root, page), "utf8").matchAll(new RegExp(`^\`\`\`${language}\\n([^]*?)^\`\`\``, "gm"))].map(([, text]) => text);
const [model, other] = Object.values(models());
const site = await startSite({
    "/fox.glb": model,
    "/teapot.glb": other,
    "/logo.svg": readFileSync(join(root, "examples/star.svg")),
    "/motefx.js": 'import "/dist/motefx.js";',
});

async function finishes(body, script) {
    const page = await site.open(`${body}<script type="module">${script}; window.finished = true;</script>`);
    await Promise.race([page.waitForFunction("window.finished"), page.waitForEvent("pageerror").catch(() => {})]);
    assert.deepEqual(page.problems, []);
    await page.close();
}

await test("the one tag, and the calls on it", async () => {
    const [tag] = blocks("docs/web.md", "html");
    assert.deepEqual(blocks("README.md", "html"), [tag]);
    await finishes(tag, blocks("docs/web.md", "js")[0]);
});

await test("the three.js object", async () => {
    const before = `import * as THREE from "three";
        const scene = new THREE.Scene(), gltf = { scene: new THREE.Mesh(new THREE.BoxGeometry()) }, otherObject = new THREE.Mesh(new THREE.SphereGeometry());
        const renderer = new THREE.WebGLRenderer(), camera = new THREE.PerspectiveCamera();
        renderer.setSize(32, 32);
        renderer.setAnimationLoop(() => renderer.render(scene, camera));`;
    await finishes("", `${before}\n${blocks("docs/web.md", "js")[1]}\nawait motes.player.ready`);
});

await site.close();
