// Keeps the project in the browser, files included, so that it outlasts a reload.
import { effect } from "@preact/signals";
import { createStore, get, getMany, promisifyRequest } from "idb-keyval";
import { dismiss, refuse } from "./notices.js";
import type { Asset, Project } from "./project.js";
import { project } from "./store.js";

/** Each asset is a record of its own, so that an edit writes no file again. */
type Saved = Omit<Project, "assets"> & { assets: Record<string, string> };

const PROJECT = "project";
const SUBJECT = "Your work is not being kept";
const store = createStore("motefx-studio", "work");

export async function loadSaved(): Promise<Project | undefined> {
    const saved = await get<Saved>(PROJECT, store);
    if (!saved) return;
    const assets = await getMany<Asset>(Object.values(saved.assets), store);
    return { ...saved, assets: Object.fromEntries(Object.keys(saved.assets).map((name, i) => [name, assets[i]!])) };
}

/** In one transaction, so that what is stored is whole even with two tabs open. */
function save(work: Project): Promise<unknown> {
    const assets = Object.values(work.assets);
    const saved: Saved = { ...work, assets: Object.fromEntries(Object.entries(work.assets).map(([name, { id }]) => [name, id])) };
    return store("readwrite", (records) => {
        const listing = records.getAllKeys();
        listing.onsuccess = () => {
            for (const key of listing.result) if (!assets.some(({ id }) => id === key)) records.delete(key);
            for (const asset of assets) if (!listing.result.includes(asset.id)) records.put(asset, asset.id);
            records.put(saved, PROJECT);
        };
        return promisifyRequest(records.transaction);
    });
}

export function keepSaving(): void {
    let [saved, isSaving] = [project.peek(), false];
    async function catchUp(): Promise<void> {
        isSaving = true;
        while (saved !== project.peek()) {
            await save(saved = project.peek()).then(() => dismiss(SUBJECT), () => refuse(SUBJECT, "This browser has no room for it, or allows no storage. Save the project as a file."));
        }
        isSaving = false;
    }
    effect(() => {
        if (project.value !== saved && !isSaving) void catchUp();
    });
    addEventListener("beforeunload", (event) => isSaving && event.preventDefault());
}
