// Decides what each dropped file is for. One that is refused leaves the project, and the other files, alone.
import { signal } from "@preact/signals";
import { failure } from "../../src/error.js";
import { addSound, putShapes, type ShapePlace, startOver, useFont } from "../model/actions.js";
import { addEffect } from "../model/effects.js";
import { dismiss, refuse, tell } from "../model/notices.js";
import { addAsset, type Asset, type Dropped, fileReferences, isEffectFile, isFontFile } from "../model/project.js";
import { edit, project } from "../model/store.js";
import { findFile, isLoose, stemOf, unzipped } from "./dropped.js";
import { openScene, plainAsset } from "./scene.js";
import { tryShape } from "./shape.js";

/** Those that keep most come first. */
const MODELS = "glb gltf vrm fbx obj ply spz splat 3mf stl las pcd pts xyz xyzn xyzrgb dxf".split(" ");
const PICTURE = /\.(svg|png|jpe?g|webp|avif|heic|gif|bmp|ico|ktx2)$/i;
const SOUND = /\.(mp3|wav|aiff?|flac|m4a|aac|ogg|oga|opus|mp4|mov|webm)$/i;
const MOST_SHAPES = 250;

export const isReading = signal(false);
let queue = Promise.resolve();

const rankOf = ({ path }: Dropped) => MODELS.indexOf(path.split(".").at(-1)!.toLowerCase());

/** A failure is told under the file's name. */
async function attempt<T>({ file }: Dropped, work: () => Promise<T>): Promise<T | undefined> {
    try {
        const result = await work();
        dismiss(file.name);
        return result;
    } catch (error) {
        refuse(file.name, error);
    }
}

async function unpacked(items: Dropped[]): Promise<Dropped[]> {
    const lists = await Promise.all(items.map(async (item) => /\.(zip|motefx)$/i.test(item.path) ? await attempt(item, () => unzipped(item)) ?? [] : [item]));
    return lists.flat();
}

/** In a folder, JSON that is no scene is some other program's. */
async function tryScenes(items: Dropped[]): Promise<boolean> {
    for (const item of items.filter(({ path }) => /(?<!\/studio)\.jsonc?$/i.test(path))) {
        const open = () => openScene(item, items);
        const isMeant = isLoose(item) || /\/scene\.json$/.test(item.path);
        const opened = await (isMeant ? attempt(item, open) : open().catch(() => undefined));
        if (opened) startOver(item.file.name, opened);
        if (opened || isMeant) return true;
    }
    return false;
}

/** Gives models that were already there the textures that they lacked. */
async function completeModels(items: Dropped[], used: Set<Dropped>): Promise<void> {
    for (const [name, { incomplete }] of Object.entries(project.value.assets)) {
        if (!incomplete?.missing.some((lacking) => findFile(lacking, "", items))) continue;
        const [model, ...parts] = incomplete.sources;
        const tried = await attempt(model, () => tryShape(model, [...parts, ...items]));
        if (!tried) continue;
        for (const item of tried.used) used.add(item);
        edit(name, (draft) => {
            delete draft.assets[name];
            const given = addAsset(draft, tried.asset);
            for (const reference of fileReferences(draft.scene)) if (reference.name === name) reference.options[reference.key] = given;
        });
    }
}

/** Such as a normal map, which no shape has a use for. */
async function isMentioned({ file }: Dropped, items: Dropped[]): Promise<boolean> {
    const texts = await Promise.all(items.filter(({ path }) => /\.(gltf|mtl)$/i.test(path)).map((item) => item.file.text()));
    return texts.some((text) => text.includes(file.name) || text.includes(encodeURI(file.name)));
}

async function readShapes(items: Dropped[]): Promise<Asset[]> {
    const used = new Set<Dropped>();
    const shapes = new Map<Dropped, Asset>();
    async function read(item: Dropped): Promise<void> {
        const tried = await attempt(item, () => tryShape(item, items));
        if (tried) shapes.set(item, tried.asset);
        for (const part of tried?.used ?? []) used.add(part);
    }
    const models = items.filter((item) => rankOf(item) >= 0);
    // A download often holds one model in several formats, and pictures of it.
    const hasBetter = (item: Dropped) => !isLoose(item) && models.some((other) => stemOf(other.path) === stemOf(item.path) && rankOf(other) < rankOf(item));
    const isWithModel = ({ path }: Dropped) => models.some((model) => model.path.split("/")[0] === path.split("/")[0]);
    if (models.length > MOST_SHAPES) throw failure("limit", `there are more than ${MOST_SHAPES} models in it`);
    for (const model of models) if (!hasBetter(model)) await read(model);
    await completeModels(items.filter((item) => !used.has(item)), used);

    for (const item of items.filter((other) => rankOf(other) < 0 && !used.has(other)).slice(0, MOST_SHAPES)) {
        if (/\.(mtl|bin)$/i.test(item.path)) {
            if (!models.length && isLoose(item)) refuse(item.file.name, "No model here needs it. Drop it together with its model.");
        } else if (/\.mote$/i.test(item.path)) refuse(item.file.name, "A .mote is a finished export. Open the project that it was made from.");
        else if (PICTURE.test(item.path) ? !isWithModel(item) && !await isMentioned(item, items) : isLoose(item)) await read(item);
    }
    return items.flatMap((item) => shapes.get(item) ?? []);
}

/** What to do with a file that is no shape. */
function extraFor({ path }: Dropped): ((asset: Asset) => Promise<void> | void) | undefined {
    return SOUND.test(path) ? addSound : isFontFile(path) ? useFont : isEffectFile(path) ? addEffect : undefined;
}

async function take(dropped: Dropped[], instead?: ShapePlace): Promise<void> {
    const before = project.value;
    const outer = await unpacked(dropped);
    if (await tryScenes(outer)) return;
    const items = await unpacked(outer);
    const assets = await readShapes(items.filter((item) => !extraFor(item)));
    if (assets.length) putShapes(assets, { instead });
    for (const item of items.filter(extraFor)) {
        await attempt(item, async () => {
            if (!project.value.scene.layers.length) throw failure("argument", "bring a logo, a picture or a model first");
            await extraFor(item)!(await plainAsset(item));
        });
    }
    const container = items.find((item) => !isLoose(item))?.path.split("/")[0];
    if (container && project.value === before) tell(container, "Nothing in it could be used.");
}

/** With `instead`, the shapes take that one's place. */
export function bring(dropped: Dropped[] | Promise<Dropped[]>, instead?: ShapePlace): Promise<void> {
    return queue = queue.then(async () => {
        isReading.value = true;
        dismiss("The drop");
        try {
            await take(await dropped, instead);
        } catch (error) {
            refuse("The drop", error);
        }
        isReading.value = false;
    });
}
