// For a website: a baked scene, one page, or a folder to embed.
import { applyChange } from "../../src/change.js";
import { type Argument, Core } from "../../src/core.js";
import { moduleNamed } from "../../src/modules.js";
import { ownFile } from "../engine/module.js";
import { zipOf } from "../intake/shape.js";
import type { Project } from "../model/project.js";
import type { Job } from "./job.js";

async function written({ painter }: Job, type: string, call: string, ...args: Argument[]): Promise<Blob> {
    const core = await new Core(moduleNamed).start();
    applyChange(core, ["take_scene", painter.parcels]);
    core.must(call, ...args);
    return new Blob(core.parcels, { type });
}

export const bakedOf = (job: Job): Promise<Blob> => written(job, "application/octet-stream", "give_baked");

export async function pageOf(job: Job): Promise<Blob> {
    const { script, compiler, sourceDrawing, riding, webgpu, webgpuScript } = JSON.parse(await (await ownFile("page.json")).text()) as Record<string, string>;
    return written(job, "text/html", "give_page", job.project.name, script, compiler, sourceDrawing, riding, webgpu, webgpuScript);
}

const escaped = (text: string) => text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

/** Everything about the scene is in its file, so this has nothing to quote but the name. */
export function embedCode({ name, frame }: Project): string {
    return `<script type="module" src="motefx/motefx.js"></script>
<mote-scene src="scene/scene.json" alt="${escaped(name)}" style="aspect-ratio: ${frame.replace(":", " / ")}"></mote-scene>`;
}

export async function embedOf(job: Job): Promise<Blob> {
    const { project, plan } = job;
    const index = `<!doctype html>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<link rel="icon" href="data:,">
<title>${escaped(project.name)}</title>
<style>body { margin: 0 } mote-scene { max-height: 100vh }</style>
<script>if (location.protocol === "file:") location.replace("offline.html"); // A page on disk can load no other files.</script>

<!-- Copy these two lines into your own page, and the folders motefx and scene beside it. -->
${embedCode(project)}
`;
    const runtime = await Promise.all(RUNTIME_FILES.map(async (name): Promise<[string, Blob]> => [`motefx/${name}`, await ownFile(name)]));
    const assets = Object.entries(project.assets).map(([name, { file }]): [string, Blob] => [`scene/${name}`, file]);
    return zipOf([["index.html", index], ["offline.html", await pageOf(job)], ["scene/scene.json", plan.json], ...assets, ...runtime]);
}
