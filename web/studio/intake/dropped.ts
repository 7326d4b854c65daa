// Whatever was dropped or picked, as one list of files with their paths.
import { unzipSync } from "fflate";
import { failure } from "../../src/error.js";
import type { Dropped } from "../model/project.js";

const MOST_FILES = 5000;
const MOST_UNPACKED = 2 ** 31;

export const baseName = (path: string): string => path.split(/[/\\]/).at(-1)!;
export const stemOf = (path: string): string => path.replace(/\.[^./]*$/, "");
export const isLoose = ({ path }: Dropped): boolean => !path.includes("/");
const isClutter = (path: string) => /(^|\/)(\.[^./]|__MACOSX\/|Thumbs\.db$)|\/$/i.test(path);

export const fromPicker = (files: Iterable<File>): Dropped[] =>
    Array.from(files, (file) => ({ path: file.webkitRelativePath || file.name, file })).filter(({ path }) => !isClutter(path));

async function walk(entry: FileSystemEntry, found: Dropped[]): Promise<void> {
    const path = entry.fullPath.slice(1);
    if (isClutter(path)) return;
    if (found.length >= MOST_FILES) throw failure("limit", `it holds more than ${MOST_FILES} files`);
    if (entry.isFile) return void found.push({ path, file: await new Promise<File>((...settle) => (entry as FileSystemFileEntry).file(...settle)) });
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    for (let batch; (batch = await new Promise<FileSystemEntry[]>((...settle) => reader.readEntries(...settle))).length;) {
        for (const inner of batch) await walk(inner, found);
    }
}

/** Call it during the event, after which the list is empty. */
export async function fromTransfer(transfer: DataTransfer): Promise<Dropped[]> {
    const items = Array.from(transfer.items, (item) => [item.webkitGetAsEntry(), item.getAsFile()] as const);
    const found: Dropped[] = [];
    for (const [entry, file] of items) {
        if (entry?.isDirectory) await walk(entry, found);
        else if (file) found.push({ path: file.name, file });
    }
    return found;
}

export async function unzipped({ path, file }: Dropped): Promise<Dropped[]> {
    let [count, size] = [0, 0];
    const bytes = new Uint8Array(await file.arrayBuffer());
    try {
        const entries = unzipSync(bytes, { filter: ({ name, originalSize }) => !isClutter(name) && ++count <= MOST_FILES && (size += originalSize) <= MOST_UNPACKED });
        if (count <= MOST_FILES && size <= MOST_UNPACKED) {
            return Object.entries(entries).map(([name, content]) => ({ path: `${path}/${name}`, file: new File([content], baseName(name)) }));
        }
    } catch {
        throw failure("format", "it is not a zip archive, or is cut off");
    }
    throw failure("limit", `it holds more than ${MOST_FILES} files or 2 GB`);
}

const partsOf = (path: string) => path.normalize().toLowerCase().split(/[/\\]/);

function partsInCommon(a: string[], b: string[]): number {
    const different = a.findIndex((part, i) => part !== b[i]);
    return different < 0 ? a.length : different;
}

/** The file whose path ends most like `name`; of equals, the one nearest to the file that names it. */
export function findFile(name: string, namedBy: string, among: Dropped[]): Dropped | undefined {
    const ranked = among.map((item) => ({
        item,
        likeness: partsInCommon(partsOf(item.path).reverse(), partsOf(name).reverse()),
        nearness: partsInCommon(partsOf(item.path), partsOf(namedBy)),
    }));
    return ranked.filter(({ likeness }) => likeness).sort((a, b) => b.likeness - a.likeness || b.nearness - a.nearness).at(0)?.item;
}
