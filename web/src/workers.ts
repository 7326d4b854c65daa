// Starts workers. Their script is part of this one, so it also runs from another origin or from disk.
import { type Ask, connect } from "./channel.js";
import { moduleNamed } from "./modules.js";
import type { Files } from "./files.js";
import { decodeSound } from "./sound.js";
import type { WorkerCalls } from "./worker/main.js";

export type PageCalls = Files & { module: typeof moduleNamed; warn: typeof warn; decodeSound: typeof decodeSound };

export interface Helper {
    ask: Ask<WorkerCalls>;
    end: () => void;
}

const MOST_PREPARING = 4;
/** A scene that takes longer than this may be waiting for a file, so it stops holding others up. */
const LONGEST_TURN_MS = 4000;

let script: string | undefined;
let preparing = 0;
let working = 0;
const queue: (() => void)[] = [];

const warn = (line: string) => console.warn(`motefx: ${line}`);

export function startWorker(files?: Files): Helper {
    script ??= URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));
    const worker = new Worker(script, { name: "motefx" });
    return {
        ask: connect(worker, { module: moduleNamed, warn, decodeSound, ...files }),
        end: () => {
            worker.terminate();
        },
    };
}

/** Gives undefined as soon as `signal` aborts. */
export function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T | undefined> {
    return new Promise((resolve, reject) => {
        if (signal.aborted) resolve(undefined);
        signal.addEventListener("abort", () => resolve(undefined));
        work.then(resolve, reject);
    });
}

/** Runs work in a worker of its own, which ends with it. */
export async function inWorker<T>(files: Files, signal: AbortSignal, work: (ask: Helper["ask"]) => Promise<T>): Promise<T | undefined> {
    const helper = startWorker(files);
    working++;
    return unlessAborted(work(helper.ask), signal).finally(() => {
        working--;
        helper.end();
    });
}

/** While one is, frames are slower than the device. */
export const isAnyWorking = (): boolean => working > 0;

/** Scenes are prepared a few at a time, so that on a full page the first are soon seen, and memory stays low. */
export async function inTurn<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T | undefined> {
    if (preparing < Math.min(navigator.hardwareConcurrency || 2, MOST_PREPARING)) preparing++;
    else await new Promise<void>((resolve) => queue.push(resolve));
    const result = signal.aborted ? Promise.resolve(undefined) : unlessAborted(work(), signal);
    void Promise.race([Promise.allSettled([result]), new Promise((resolve) => setTimeout(resolve, LONGEST_TURN_MS))]).then(() => {
        if (queue.length) queue.shift()!();
        else preparing--;
    });
    return result;
}
