// Frames away from the stage: by the processor's renderer, whose pixels are the command's, on as many cores as help.
import type { View } from "../../src/change.js";
import { type Files, orderFor } from "../../src/files.js";
import { type Helper, startWorker } from "../../src/workers.js";

export interface Source {
    json: string;
    files: File[];
}

export interface Size {
    width: number;
    height: number;
}

export type Hooks = Partial<Files> & { warn?: (line: string) => void };

const MOST_WORKERS = 8;
/** Bytes that the workers may take between them, and that each needs for a pixel. */
const MEMORY = 1.5e9;
const BYTES_A_PIXEL = 40;

export class Painter {
    /** The prepared scene, for another instance to take. */
    parcels: ArrayBuffer[] = [];

    readonly #helpers: Helper[] = [];
    readonly #stopped: Promise<never>;

    /** It works until `signal` aborts, and then whatever is awaited throws. */
    constructor(signal: AbortSignal) {
        signal.throwIfAborted();
        this.#stopped = new Promise((_, reject) => signal.addEventListener("abort", () => {
            for (const helper of this.#helpers) helper.end();
            reject(signal.reason as Error);
        }));
        this.#stopped.catch(() => "nothing may be waiting");
    }

    async prepare({ json, files }: Source, hooks: Hooks = {}): Promise<this> {
        const order = orderFor({ src: new Blob([json]), files }, new EventTarget(), new AbortController().signal);
        this.#helpers.push(startWorker({ ...order.files, ...hooks }));
        this.parcels = await Promise.race([this.#helpers[0].ask("prepare", order.scene, order.settings), this.#stopped]);
        return this;
    }

    async frame(time: number, { width, height }: Size, helper = this.#helpers[0]): Promise<ImageData> {
        const view: View = [time, width, height, 0, 0, 0, 0, NaN, NaN, false, NaN];
        const [pixels] = await Promise.race([helper.ask("paint", view), this.#stopped]);
        return new ImageData(new Uint8ClampedArray(pixels), width, height);
    }

    async #addHelper(): Promise<void> {
        const helper = startWorker();
        this.#helpers.push(helper);
        await helper.ask("startPainting");
        await helper.ask("change", ["take_scene", this.parcels], false);
    }

    /** In order. Each worker is at most one frame ahead, so memory does not grow with the length. */
    async* frames(times: number[], size: Size): AsyncGenerator<ImageData> {
        const bytesEach = this.parcels.reduce((sum, parcel) => sum + parcel.byteLength, BYTES_A_PIXEL * size.width * size.height);
        const count = Math.max(Math.min(navigator.hardwareConcurrency, MOST_WORKERS, Math.floor(MEMORY / bytesEach), times.length), 1);
        await Promise.race([Promise.all(Array.from({ length: count - 1 }, () => this.#addHelper())), this.#stopped]);
        const begin = (index: number) => {
            const frame = this.frame(times[index], size, this.#helpers[index % count]);
            frame.catch(() => "it is thrown when its turn comes");
            return frame;
        };
        const waiting = times.slice(0, count).map((_, i) => begin(i));
        for (let next = count; waiting.length; next++) {
            const frame = await waiting.shift()!;
            if (next < times.length) waiting.push(begin(next));
            yield frame;
        }
    }
}

/** For one short job. */
export async function withPainter<T>(work: (painter: Painter) => Promise<T>): Promise<T> {
    const life = new AbortController();
    return work(new Painter(life.signal)).finally(() => life.abort());
}

export function pngOf(frame: ImageData): Promise<Blob> {
    const canvas = new OffscreenCanvas(frame.width, frame.height);
    canvas.getContext("2d", { willReadFrequently: true })!.putImageData(frame, 0, 0);
    return canvas.convertToBlob({ type: "image/png" });
}
