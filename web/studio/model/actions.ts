// What the user can do to the project, beyond setting an option or moving a step.
import { batch } from "@preact/signals";
import { drawText, withFontFile } from "../../src/drawing.js";
import { failure } from "../../src/error.js";
import { rewind, view } from "../engine/preview.js";
import { decodeSound } from "../engine/sound.js";
import { findTempo } from "../engine/tempo.js";
import { roundTime, valueAt } from "./fields.js";
import { shareFont, studioFont } from "./fonts.js";
import { tell } from "./notices.js";
import { addAsset, type Asset, emptyPlace, emptyProject, layerOf, type Options, type Project } from "./project.js";
import { choose, chosen, editedEffect, layerIndex, showsHome, tab } from "./selection.js";
import { addShapes } from "./steps.js";
import { edit, project, replaceProject } from "./store.js";

export interface ShapePlace {
    layer: number;
    shape: number;
}

export const isText = ({ shape }: Options): boolean => String(shape).startsWith("text:");

function showAfresh(): void {
    showsHome.value = false;
    view.value = [0, 0, 0];
    rewind();
}

export function startOver(subject: string, next: Project): void {
    batch(() => {
        if (!replaceProject(subject, next)) return;
        chosen.value = { layer: 0, step: 0 };
        editedEffect.value = undefined;
        showAfresh();
    });
}

function presetFor(shape: string): string {
    return /\.(jpe?g|heic)$/i.test(shape) ? "photo" : /^text:|\.(svg|png|webp|avif|gif|bmp|ico)$/i.test(shape) ? "logo" : "default";
}

/** Adds to the chosen layer; or, from the first screen, starts a project. A string is text:WORDS or shape:NAME. */
export function putShapes(sources: (Asset | string)[], { instead, font }: { instead?: ShapePlace; font?: Asset } = {}): void {
    const { scene, isSample } = project.value;
    const starts = showsHome.value || !scene.layers.length;
    const replaced = instead ?? (isSample && typeof sources[0] !== "string" ? { layer: 0, shape: 0 } : undefined);
    const layer = starts ? 0 : replaced?.layer ?? layerIndex.value;
    const title = typeof sources[0] === "string" ? "Untitled" : sources[0].file.name.replace(/\.[^.]*$/, "");
    const done = edit("The shape", (draft, before) => {
        if (starts) Object.assign(draft, emptyProject(), { scene: { ...emptyPlace(), layers: [layerOf()] } });
        const shapes = sources.map((source): Options => ({ shape: typeof source === "string" ? source : addAsset(draft, source), ...font && { font: shareFont(draft, font) } }));
        if (starts) draft.scene.options.preset = presetFor(String(shapes[0].shape));
        else if (replaced) {
            const old = draft.scene.layers[layer].shapes[replaced.shape];
            for (const key of ["part", "variant", "font", "animate", "animation", "pose_time", "clip.range"]) delete old[key];
            old.shape = shapes.shift()!.shape;
        }
        if (draft.name === "Untitled") draft.name = title;
        delete draft.isSample;
        addShapes(draft, before, layer, shapes);
    });
    if (!done) return;
    const last = project.value.scene.layers[layer].shapes.length - 1;
    choose(layer, { shape: starts || !replaced ? last : replaced.shape });
    if (starts) showAfresh();
}

export async function addText(): Promise<void> {
    putShapes(["text:Hello"], { font: await studioFont().catch(() => undefined) });
}

export function moveShape({ layer, shape }: ShapePlace, to: number): void {
    const count = project.value.scene.layers[layer].shapes.length;
    if (to < 0 || to >= count || to === shape) return;
    edit("The shape", ({ scene }) => {
        const { shapes } = scene.layers[layer];
        shapes.splice(to, 0, ...shapes.splice(shape, 1));
    });
    choose(layer, { shape: to });
}

/** A layer goes with its last shape. */
export function removeShape({ layer, shape }: ShapePlace): void {
    edit("The shape", (draft) => {
        const { layers } = draft.scene;
        layers[layer].shapes.splice(shape, 1);
        if (!layers[layer].shapes.length) layers.splice(layer, 1);
        delete draft.isSample;
    });
    choose(layer, { shape: undefined });
}

/** A tagline under what is there. */
export async function addLayer(): Promise<void> {
    const font = await studioFont().catch(() => undefined);
    const isOnLight = /^#[a-f].[a-f]/i.test(valueAt("background"));
    const done = edit("The layer", (draft) => {
        const { options, layers } = draft.scene;
        if (layers.length === 1) options.layout ??= "column";
        const tagline = layerOf({ shape: "text:Your words here", ...font && { font: shareFont(draft, font) } });
        layers.push({ ...tagline, options: { count: "150k", share: 0.08, delay: 0.5, color: isOnLight ? "#16161c" : "#ffffff" } });
        delete draft.isSample;
    });
    if (done) choose(project.value.scene.layers.length - 1, { shape: 0 });
}

/** What the user has set stays, but for the moves, which are what a preset is chosen for. */
export function choosePreset(name: string): void {
    const hadTimeline = project.value.scene.layers.some(({ timeline }) => timeline.length);
    const done = edit("The style", ({ scene }) => {
        for (const place of [scene, ...scene.layers]) delete place.options.effect;
        for (const layer of scene.layers) layer.timeline = [];
        scene.options.preset = name;
    });
    if (done) rewind();
    if (done && hadTimeline) tell("The timeline", "It now follows this style. Undo brings yours back.");
}

export async function addSound(asset: Asset): Promise<void> {
    const tempo = findTempo(await decodeSound(asset));
    edit(asset.file.name, (draft) => {
        Object.assign(draft.scene.options, { audio: addAsset(draft, asset), audio_start: roundTime(tempo?.first ?? 0) }, tempo && { bpm: tempo.bpm });
    });
    tab.value = "Sound";
}

export function removeSound(): void {
    edit("Sound", ({ scene }) => {
        for (const key of ["audio", "audio_start"]) delete scene.options[key];
        for (const place of [scene, ...scene.layers]) place.react = place.react.filter(({ to }) => to === "beat");
    });
}

/** For the chosen text, or else for all. */
export async function useFont(asset: Asset): Promise<void> {
    await withFontFile(asset.file.name, asset.file, (family) => drawText("a", family));
    const textsIn = ({ scene }: Project) => {
        const own = scene.layers[layerIndex.value].shapes.filter((shape, i) => i === chosen.value.shape && isText(shape));
        return own.length ? own : scene.layers.flatMap(({ shapes }) => shapes.filter(isText));
    };
    if (!textsIn(project.value).length) throw failure("argument", "add some text first, for it to be set in");
    edit(asset.file.name, (draft) => {
        const name = addAsset(draft, asset);
        for (const shape of textsIn(draft)) shape.font = name;
    });
}
