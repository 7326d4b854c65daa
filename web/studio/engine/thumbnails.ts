// A small picture of each shape, with whatever the reader had to say of it.
import { signal, type Signal } from "@preact/signals";
import { causeOf } from "../model/notices.js";
import type { Options, Project } from "../model/project.js";
import { pngOf, withPainter } from "./painter.js";

export interface Thumbnail {
    address?: string;
    warnings: string[];
}

const SIZE = { width: 128, height: 96 };
const LOOK = { count: 16000, static: true, loop: false, background: "#1b1c24", bloom: 0, sparkle: 0, "floor.shadow": 0, "camera.orbit": 0 };
const MOST_KEPT = 200;

const known = new Map<string, Signal<Thumbnail>>();
/** Only a shape's latest state is worth drawing, so one that is still waiting gives way. */
const waiting = new Map<string, { key: string; draw: () => Promise<void> }>();
let isWorking = false;

async function work(): Promise<void> {
    isWorking = true;
    for (const [slot, { draw }] of waiting) {
        waiting.delete(slot);
        await draw();
    }
    isWorking = false;
}

async function drawn(shape: Options, files: File[]): Promise<Thumbnail> {
    const warnings: string[] = [];
    const warn = (line: string) => warnings.push(causeOf(line, String(shape.shape)));
    const picture = await withPainter(async (painter) => {
        await painter.prepare({ json: JSON.stringify({ ...LOOK, shapes: [shape] }), files }, { warn });
        return pngOf(await painter.frame(0, SIZE));
    }).catch(() => undefined);
    return { address: picture && URL.createObjectURL(picture), warnings };
}

/** `slot` says where in the list it is. */
export function thumbnailOf(shape: Options, assets: Project["assets"], slot: string): Thumbnail {
    const used = [shape.shape, shape.font].flatMap((name) => assets[String(name)] ?? []);
    const key = JSON.stringify([shape, used.map(({ id }) => id)]);
    if (!known.has(key)) {
        const [oldest] = known;
        if (known.size > MOST_KEPT && known.delete(oldest[0])) URL.revokeObjectURL(oldest[1].peek().address ?? "");
        const thumbnail = signal<Thumbnail>({ warnings: [] });
        known.delete(waiting.get(slot)?.key ?? "");
        known.set(key, thumbnail);
        waiting.set(slot, { key, draw: async () => void (thumbnail.value = await drawn(shape, used.map(({ file }) => file))) });
        if (!isWorking) void work();
    }
    return known.get(key)!.value;
}
