// Keeps every project in the browser, files included, so that neither a reload nor opening another loses one.
import { effect, signal } from "@preact/signals";
import { createStore, getMany, promisifyRequest } from "idb-keyval";
import { dismiss, refuse } from "./notices.js";
import type { Asset, Project } from "./project.js";
import { project } from "./store.js";

/** Each asset is a record of its own, so that an edit writes no file again. */
export type Saved = Omit<Project, "assets"> & { assets: Record<string, string>; savedAt: number };

const LIST = "projects";
const SUBJECT = "Your work is not being kept";
const store = createStore("motefx-studio", "work");

/** The latest first. */
export const recent = signal<Saved[]>([]);

export const keeping = signal<"saved" | "saving" | "failed">("saved");

export const isWork = ({ scene, isUntouched }: Saved): boolean => scene.layers.length > 0 && !isUntouched;

/** Files are kept as bytes, since WebKit stores no File in a private window. */
interface SavedAsset extends Omit<Asset, "file" | "incomplete"> {
    bytes: ArrayBuffer;
    incomplete?: { missing: string[]; sources: { path: string; bytes: ArrayBuffer }[] };
}

async function packed({ file, incomplete, ...rest }: Asset): Promise<SavedAsset> {
    const sources = await Promise.all(incomplete?.sources.map(async (source) => ({ path: source.path, bytes: await source.file.arrayBuffer() })) ?? []);
    return { ...rest, bytes: await file.arrayBuffer(), incomplete: incomplete && { ...incomplete, sources } };
}

function unpacked(name: string, { bytes, incomplete, ...rest }: SavedAsset): Asset {
    const sources = incomplete?.sources.map((source) => ({ path: source.path, file: new File([source.bytes], source.path.split("/").at(-1)!) })) ?? [];
    return { ...rest, file: new File([bytes], name), incomplete: incomplete && { ...incomplete, sources } };
}

const listIn = async (records: IDBObjectStore) => await promisifyRequest(records.get(LIST) as IDBRequest<Saved[] | undefined>) ?? [];

export async function loadSaved({ assets, ...rest }: Saved): Promise<Project> {
    const found = await getMany<SavedAsset>(Object.values(assets), store);
    return { ...rest, assets: Object.fromEntries(Object.keys(assets).map((name, i) => [name, unpacked(name, found[i]!)])) };
}

export async function loadLatest(): Promise<Project | undefined> {
    recent.value = await store("readonly", listIn);
    return recent.value.length ? loadSaved(recent.value[0]) : undefined;
}

/** Writes all or nothing, so that what is stored is whole even with two tabs open. Returns the ids of the assets that it still needs. */
function rewrite(change: (list: Saved[]) => Saved[], given: SavedAsset[] = []): Promise<string[]> {
    return store("readwrite", async (records) => {
        const [stored, list] = await Promise.all([promisifyRequest(records.getAllKeys()), listIn(records).then(change)]);
        const needed = list.flatMap(({ assets }) => Object.values(assets));
        const lacking = needed.filter((id) => !stored.includes(id) && !given.some((asset) => asset.id === id));
        if (lacking.length) return lacking;
        for (const key of stored) if (!needed.includes(key as string)) records.delete(key);
        for (const asset of given) records.put(asset, asset.id);
        records.put(list, LIST);
        await promisifyRequest(records.transaction);
        recent.value = list;
        return [];
    });
}

export const forget = (id: string): Promise<unknown> => rewrite((list) => list.filter((saved) => saved.id !== id));

async function save(work: Project): Promise<void> {
    const saved: Saved = { ...work, assets: Object.fromEntries(Object.entries(work.assets).map(([name, { id }]) => [name, id])), savedAt: Date.now() };
    const change = (list: Saved[]) => [saved, ...list.filter((other) => other.id !== work.id && isWork(other))];
    const given: SavedAsset[] = [];
    for (let lacking; (lacking = await rewrite(change, given)).length;) {
        given.push(...await Promise.all(lacking.map((id) => packed(Object.values(work.assets).find((asset) => asset.id === id)!))));
    }
}

export function keepSaving(): void {
    let saved = project.peek();
    async function catchUp(): Promise<void> {
        keeping.value = "saving";
        let isKept = true;
        while (saved !== project.peek()) isKept = await save(saved = project.peek()).then(() => true, () => false);
        keeping.value = isKept ? "saved" : "failed";
        if (isKept) dismiss(SUBJECT);
        else refuse(SUBJECT, "This browser has no room for it, or allows no storage. Save the project as a file.");
    }
    effect(() => {
        if (project.value !== saved && keeping.peek() !== "saving") void catchUp();
    });
    addEventListener("beforeunload", (event) => keeping.value !== "saved" && event.preventDefault());
}
