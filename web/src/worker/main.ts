// A worker does one job: it prepares a scene, a target or an effect, or paints frames where there is no GPU.
import { applyChange, type Change, type View } from "../change.js";
import { connect } from "../channel.js";
import { type Argument, Core, patiently } from "../core.js";
import { asFailure, failure } from "../error.js";
import type { FileContent } from "../file.js";
import type { Order } from "../files.js";
import { hasSoundGpu } from "../gpu-check.js";
import type { PageCalls } from "../workers.js";
import { bytesOf, lendBrowser } from "./opening.js";

type Box = [x: number, y: number, width: number, height: number];

const core = new Core((name) => ask("module", name));
const awaited: Promise<unknown>[] = [];
let isCoarse = false;
/** Changes are applied in order, and before the next picture, even if one must wait for a part. */
let lastChange: Promise<unknown> = Promise.resolve();

/** Calls again after each wait for a file or a part of the module. What an abandoned call leaks ends with the worker. */
async function retrying(name: string, ...args: Argument[]): Promise<void> {
    for (;;) {
        try {
            core.must(name, ...args);
            return;
        } catch (thrown) {
            if (thrown instanceof Promise) awaited.push(thrown);
            else if (!awaited.length || asFailure(thrown).kind !== "pending") throw thrown;
        }
        await Promise.all(awaited.splice(0));
    }
}

/** Returns where a baked scene's bytes are; a JSON scene needs no more reading. */
async function readScene(name: string): Promise<number[] | undefined> {
    const bytes = await bytesOf(await ask("open", name) as FileContent);
    if (bytes[0] === 0x89 || /\.mote$/i.test(name)) {
        const baked = [core.copy(bytes), bytes.length];
        await retrying("read_baked_script", ...baked);
        return baked;
    }
    await retrying("read_scene", new TextDecoder().decode(bytes));
}

const calls = {
    /** With `mayBeCoarse`, a large scene comes first with few particles stored. */
    async prepare(scene: string, settings: Order["settings"], mayBeCoarse = false): Promise<ArrayBuffer[]> {
        const named = (thrown: unknown) => Promise.reject(failure(asFailure(thrown).kind, `${scene}: ${asFailure(thrown).message}`));
        await core.start();
        const baked = scene && await readScene(scene).catch(named);
        for (const setting of settings) core.must("put", ...setting);
        core.must("default_background");
        if (baked && settings.some(([, value]) => core.call("names_an_effect_file", value))) await retrying("load_effects");
        if (baked) await retrying("read_baked_scene", ...baked).catch(named);
        else await retrying("prepare", mayBeCoarse);
        isCoarse = !baked && !!core.call("is_coarse");
        core.must("give_scene");
        return core.parcels.splice(0);
    },

    isCoarse: (): boolean => isCoarse,

    async refine(): Promise<ArrayBuffer[]> {
        await retrying("prepare", false);
        core.must("give_scene");
        return core.parcels;
    },

    async target(shape: string, options: string, body: number, script: ArrayBuffer[]): Promise<ArrayBuffer[]> {
        await core.start();
        const positions = script.pop()!;
        core.parcels = script;
        core.must("take_script");
        await retrying("give_target", shape, options, body, core.copy(new Uint8Array(positions)), positions.byteLength / 12);
        return core.parcels;
    },

    async effect(name: string): Promise<ArrayBuffer[]> {
        await core.start();
        core.must("put", "effect", name);
        await retrying("give_effect");
        return core.parcels;
    },

    /** Undefined where workers have no WebGL, as in Safari before 17. */
    hasGpu(): boolean | undefined {
        return "WebGL2RenderingContext" in self ? hasSoundGpu(new OffscreenCanvas(1, 1)) : undefined;
    },

    async startPainting(): Promise<void> {
        await core.start();
        await Promise.all([core.need("motion"), core.need("cpu")]);
    },

    change(change: Change, rides = false): Promise<void> {
        const applied = lastChange.then(() => rides ? core.need("riding") : undefined).then(() => applyChange(core, change));
        lastChange = applied.catch(() => undefined);
        return applied;
    },

    /** `spare` is the last picture, since fresh memory costs more than the copy does. */
    async paint(view: View, spare?: ArrayBuffer): Promise<[pixels: ArrayBuffer, pushing: boolean, changed: Box]> {
        await lastChange;
        const pushing = !!core.call("aim", ...view);
        const [, width, height] = view;
        const [rgba, ...changed] = core.words(await patiently(() => core.must("draw_cpu")), 5);
        const row = 4 * width;
        const pixels = spare?.byteLength === row * height ? spare : new ArrayBuffer(row * height);
        const [left, top, right, bottom] = pixels === spare ? changed : [0, 0, width, height];
        new Uint8Array(pixels).set(core.bytes(rgba).subarray(row * top, row * bottom), row * top);
        return [pixels, pushing, [left, top, right - left, bottom - top]];
    },
};

export type WorkerCalls = typeof calls;

const ask = connect<PageCalls>(self as never, calls);
lendBrowser(core, ask, awaited);
