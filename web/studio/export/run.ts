// One export, from start to saved file.
import { signal } from "@preact/signals";
import { Painter } from "../engine/painter.js";
import { filesOf, now } from "../engine/preview.js";
import { soundStart } from "../engine/sound.js";
import { valueAt } from "../model/fields.js";
import { causeOf } from "../model/notices.js";
import { safeName } from "../model/project.js";
import { plan, project } from "../model/store.js";
import { type Format, FORMATS, saveAs } from "./formats.js";
import { sizeOf } from "./job.js";

export const SIDES = { "360p": 360, "720p": 720, "1080p": 1080, "1440p": 1440, "4K": 2160 };
/** Bits for each pixel of each frame. Fine particles need several times what a film does. */
export const DENSITIES = { Small: 0.08, High: 0.3, Best: 0.8 };

export interface Settings {
    format: Format;
    side: keyof typeof SIDES;
    fps: number;
    quality: keyof typeof DENSITIES;
}

export type Progress
    = | { stage: "working"; done: number; total: number; secondsLeft?: number }
        | { stage: "saved"; name: string; file: Blob }
        | { stage: "failed"; cause: string };

export const settings = signal<Settings>({ format: FORMATS[0], side: "1080p", fps: 30, quality: "High" });
export const progress = signal<Progress | undefined>(undefined);

/** Showing every frame would take time from drawing them. */
const BETWEEN_SHOWN_MS = 400;

let life: AbortController | undefined;

export function cancelExport(): void {
    life?.abort();
    progress.value = undefined;
}

export async function runExport(show: (frame: ImageData) => void): Promise<void> {
    const { format, side, fps, quality } = settings.value;
    const own = life = new AbortController();
    let [firstFrameAt, shownAt] = [0, -Infinity];
    function onFrame(frame: ImageData, done: number, total: number): void {
        own.signal.throwIfAborted();
        firstFrameAt ||= performance.now();
        if (done < total && performance.now() - shownAt < BETWEEN_SHOWN_MS) return;
        shownAt = performance.now();
        progress.value = { stage: "working", done, total, secondsLeft: done > 4 ? (performance.now() - firstFrameAt) / 1000 * (total - done) / (done - 1) : undefined };
        show(frame);
    }
    const job = {
        project: project.value, plan: plan.value, size: sizeOf(project.value.frame, SIDES[side]), fps, density: DENSITIES[quality], time: now.value,
        soundStart: soundStart.value, isTransparent: valueAt("background") === "transparent", onFrame,
    };
    progress.value = { stage: "working", done: 0, total: 0 };
    try {
        const painter = await new Painter(own.signal).prepare({ json: job.plan.json, files: filesOf(job.project) });
        const file = await format.make({ ...job, painter });
        own.signal.throwIfAborted();
        const name = safeName(job.project.name) + format.ending;
        saveAs(name, file);
        progress.value = { stage: "saved", name, file };
    } catch (error) {
        if (!own.signal.aborted) progress.value = { stage: "failed", cause: causeOf(error) };
    }
    own.abort();
}
