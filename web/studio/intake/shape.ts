// Tries a file as a shape before the project hears of it, and learns which other files it needs.
import { zipSync } from "fflate";
import { failure } from "../../src/error.js";
import { withPainter } from "../engine/painter.js";
import { type Asset, assetOf, type Dropped, safeName } from "../model/project.js";
import { baseName, findFile, stemOf } from "./dropped.js";

export interface Tried {
    asset: Asset;
    used: Dropped[];
}

/** Undefined if there is no such file. */
export type Finder = (name: string) => File | undefined;

const TRIAL = { count: 500, static: true };

export async function zipOf(files: [name: string, content: Blob | string][]): Promise<Blob> {
    const entries = await Promise.all(files.map(async ([name, content]) => [name, new Uint8Array(await new Blob([content]).arrayBuffer())] as const));
    return new Blob([zipSync(Object.fromEntries(entries), { level: 1 })]);
}

async function tryReading(file: File, find: Finder): Promise<void> {
    const beside = (_: string, name: string) => {
        const found = find(name);
        return found ? Promise.resolve(found) : Promise.reject(failure("io", "it is missing; drop it together with the model"));
    };
    await withPainter((painter) => painter.prepare({ json: JSON.stringify({ ...TRIAL, shape: file.name }), files: [file] }, { beside, warn: () => "its thumbnail says so" }));
}

/** Of a file that the core has read. */
async function clipsIn(file: File): Promise<string[] | undefined> {
    if (!/\.(glb|gltf|vrm)$/i.test(file.name)) return;
    const head = await file.slice(0, 20).arrayBuffer();
    const json = new TextDecoder().decode(head).startsWith("glTF") ? file.slice(20, 20 + new DataView(head).getUint32(12, true)) : file;
    const { animations } = JSON.parse((await json.text()).replace(/\0+$/, "")) as { animations?: { name?: string }[] };
    return animations?.map(({ name }, i) => name && !/[,*]/.test(name) ? name : String(i));
}

export async function tryShape(item: Dropped, others: Dropped[]): Promise<Tried> {
    const used = new Map<string, Dropped>();
    const missing = new Set<string>();
    const find: Finder = (name) => {
        const found = findFile(name, item.path, others);
        if (found) used.set(name.split(/[/\\]/).filter((part) => !/^\.*$|:$/.test(part)).join("/"), found);
        else missing.add(baseName(name));
        return found?.file;
    };
    const name = safeName(item.file.name);
    const isFbx = /\.fbx$/i.test(name);
    // A copy, since a file on disk can change or go.
    const own = isFbx
        ? assetOf(`${stemOf(name)}.glb`, await (await import("./fbx.js")).glbOfFbx(await item.file.arrayBuffer(), find))
        : assetOf(name, await item.file.arrayBuffer());
    await tryReading(own.file, find);

    const parts = Array.from(used, ([path, { file }]): [string, Blob] => [path, file]);
    const asset = parts.length && !isFbx ? assetOf(`${stemOf(name)}.zip`, await zipOf([[name, own.file], ...parts])) : own;
    asset.clips = await clipsIn(own.file).catch(() => undefined);
    const copied = async ({ path, file }: Dropped) => ({ path, file: new File([await file.arrayBuffer()], file.name) });
    if (missing.size) asset.incomplete = { missing: [...missing], sources: await Promise.all([item, ...used.values()].map(copied)) };
    return { asset, used: [...used.values()] };
}
