// The user's own effects.
import { addAsset, type Asset, effectAsset, freeName, optionsIn, type Project } from "./project.js";
import { editedEffect, layerIndex, stepIndex, tab } from "./selection.js";
import { addStep, setEffect } from "./steps.js";
import { edit, plan, planner, project } from "./store.js";

export const uniformsIn = (text = ""): string[] =>
    Array.from(text.replace(/\/\*[^]*?\*\/|\/\/.*/g, "").matchAll(/\buniform\s+(?:\w+\s+)+(\w+)\s*[=;]/g), ([, name]) => `param.${name}`);

/** The core refuses a value for a uniform that no effect has. */
function dropUnknownUniforms(scene: Project["scene"], assets: Project["assets"]): void {
    const known = Object.values(assets).flatMap(({ text }) => uniformsIn(text));
    for (const record of [...optionsIn(scene), scene.tracks, ...scene.layers.map(({ tracks }) => tracks)]) {
        for (const key of Object.keys(record)) if (key.startsWith("param.") && !known.includes(key)) delete record[key];
    }
}

/** It becomes the chosen step's, and opens in the editor. */
export function addEffect(asset: Asset): void {
    const name = freeName(asset.file.name, project.value.assets);
    planner.compile(name, asset.text!);
    const layer = layerIndex.value;
    const done = edit(name, (draft, before) => {
        addAsset(draft, asset);
        if (plan.value.layers[layer].steps.length) setEffect(draft, before, layer, stepIndex.value, name);
        else addStep(draft, before, layer, name);
    });
    if (!done) return;
    editedEffect.value = name;
    tab.value = "Motion";
}

/** What played it becomes a morph. */
export function removeEffect(name: string): void {
    edit(name, ({ assets, scene }) => {
        for (const options of optionsIn(scene)) if (options.effect === name) options.effect = "morph";
        delete assets[name];
        dropUnknownUniforms(scene, assets);
    });
}

/** If it has a mistake, the last good text plays on, and this one is kept beside it. */
export function rewriteEffect(name: string, text: string): void {
    const plays = !mistakeIn(name, text) && edit(name, ({ assets, scene }) => {
        assets[name] = effectAsset(name, text);
        dropUnknownUniforms(scene, assets);
    }, true);
    if (!plays) edit(`The text of ${name}`, ({ assets }) => assets[name] = { ...effectAsset(name, assets[name].text!), draft: text }, true);
}

export function mistakeIn(name: string, text: string): string | undefined {
    try {
        planner.compile(name, text);
    } catch (error) {
        return (error as Error).message;
    }
}
