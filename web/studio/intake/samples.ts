// What comes with the studio: gallery scenes, a shape for each preset, and example effects.
import { ownFile } from "../engine/module.js";
import { startOver } from "../model/actions.js";
import { addEffect } from "../model/effects.js";
import { refuse } from "../model/notices.js";
import { sentence } from "../model/options.js";
import { addAsset, type Dropped, emptyProject, layerOf } from "../model/project.js";
import { openScene, plainAsset } from "./scene.js";

const fetched = async (path: string): Promise<Dropped> => ({ path, file: new File([await ownFile(`gallery/${path}`)], path) });

const reporting = (subject: string, work: () => Promise<unknown>) => void work().catch((error: unknown) => refuse(subject, error));

export function openGalleryScene({ name, files }: (typeof GALLERY)[number]): void {
    reporting(name, async () => {
        const [scene, ...others] = await Promise.all([`${name}.json`, ...files].map(fetched));
        startOver(name, { ...await openScene(scene, others), name: sentence(name), isUntouched: true });
    });
}

export function openPreset({ name, sample }: { name: string; sample: string }): void {
    reporting(name, async () => {
        const next = { ...emptyProject(), isSample: true, isUntouched: true };
        next.scene.options.preset = name;
        next.scene.layers = [layerOf({ shape: sample.includes(":") ? sample : addAsset(next, await plainAsset(await fetched(sample))) })];
        startOver(name, next);
    });
}

export function openExampleEffect(name: string): void {
    reporting(name, async () => addEffect(await plainAsset(await fetched(name))));
}
