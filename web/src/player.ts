// A scene and its clock: everything but where it is drawn.
import { applyChange, type Change } from "./change.js";
import { Core } from "./core.js";
import { asFailure, failure, type MoteError } from "./error.js";
import { type Order, orderFor } from "./files.js";
import { moduleNamed } from "./modules.js";
import type { Effect, MoveOptions, Options, Shape } from "./types.js";
import { type Helper, startWorker } from "./workers.js";

/** @internal */
export interface Display {
    /** Resolves once it can be told of changes. */
    opened: Promise<unknown>;
    /** With no `change`, only the time or the view is different. */
    update: (change?: Change) => void;
    close: () => void;
}

/** The questions that web/wasm/scene.c answers. */
type Question = "period" | "body_count" | "particle_count" | "journey_start" | "journey_length" | "formed_time" | "follows_timeline";

/** A job's slot is its body, or this. */
const LOADING = -1;

export const prefersStillness = (): MediaQueryList => matchMedia("(prefers-reduced-motion: reduce)");

export class Player<S = Shape> {
    /** Resolves when the latest scene asked for is ready. */
    ready: Promise<void> = Promise.resolve();
    /** @internal */
    core?: Core;
    /** @internal Degrees added to the camera's azimuth and elevation, and halvings of its distance. */
    orbit: [number, number, number] = [0, 0, 0];

    readonly #events: EventTarget;
    readonly #openDisplay: () => Display;
    readonly #toShape: (shape: S) => Shape;
    readonly #jobs = new Map<number, (superseded: undefined) => void>();
    #display?: Display;
    #starting?: Promise<Core>;
    #options: Options = {};
    #shown?: Options;
    #loading = false;
    /** Whether the scene that is loading starts from its beginning. */
    #restarts = false;
    #reported?: unknown;
    #time = 0;
    /** Whether a time was set for the scene that is still loading. */
    #sought = false;
    #lastTick?: number;
    #wantedProgress?: number;
    /** Undefined leaves it to the user's preference for reduced motion. */
    #playing?: boolean;
    #arrivals: [end: number, settle: (arrived: boolean) => void, body: number][] = [];

    /** @internal */
    constructor(events: EventTarget, openDisplay: () => Display, toShape: (shape: S) => Shape) {
        this.#events = events;
        this.#openDisplay = openDisplay;
        this.#toShape = toShape;
    }

    /** Replaces the scene and all its options. The old one plays until the new one is ready. */
    load(options: Options<S>): Promise<void> {
        this.#options = {};
        this.#merge(options);
        return this.#prepare(true);
    }

    /** Changes options, at once where the particles stay the same. Undefined restores the default. */
    set(changes: Options<S>): Promise<void> {
        const entries = Object.entries(changes);
        const restart = "shapes" in changes || "src" in changes;
        this.#merge(changes);
        if (restart || this.#loading || !this.core || entries.some(([, value]) => value === undefined)) return this.#prepare(restart);
        return this.#reporting(this.#setLive(this.core, entries));
    }

    #merge({ shapes, ...rest }: Options<S>): void {
        const changes = shapes ? { ...rest, shapes: shapes.map(this.#toShape) } : rest;
        // A changed option moves to the end, since later wins.
        const kept = Object.entries(this.#options).filter(([key]) => !(key in changes));
        this.#options = { ...Object.fromEntries(kept), ...changes };
    }

    async #setLive(core: Core, entries: [string, unknown][]): Promise<void> {
        await core.need("motion");
        for (const [path, value] of entries) {
            if (this.#loading || core !== this.core) return this.ready;
            try {
                this.#change(["set", [], path, String(value)]);
                this.#shown = { ...this.#shown, [path]: value };
            } catch (error) {
                if ((error as MoteError).kind === "unsupported") return this.#prepare(false);
                this.#options = this.#shown!;
                throw error;
            }
        }
    }

    /** A load that a later one replaces shares that one's fate. */
    #prepare(restart: boolean): Promise<void> {
        const { src, shapes, shape } = this.#options;
        this.#restarts ||= restart;
        if (src || shapes?.length || shape) return this.ready = this.#reporting(this.#show(this.#options).then((shown) => shown ? undefined : this.ready));
        this.destroy();
        return this.ready;
    }

    async #show(options: Options): Promise<boolean> {
        this.#loading = true;
        try {
            const order = orderFor(options);
            const display = this.#display ??= this.#openDisplay();
            const starting = this.#starting ??= new Core(moduleNamed).start();
            const result = await this.#job(LOADING, order, ({ ask }) => Promise.all([ask("prepare", order.scene, order.settings), starting, display.opened]));
            if (!result) return false;
            this.#abandonMoves();
            this.#change(["take_scene", result[0]], result[1]);
            this.core = result[1];
        } catch (error) {
            this.#options = this.#shown ?? options;
            this.#loading = this.#restarts = false;
            if (!this.core) this.#close();
            throw error;
        }
        if (this.#restarts && !this.#sought) this.#time = 0;
        this.#shown = options;
        this.#loading = this.#restarts = this.#sought = false;
        this.rest();
        if (this.#wantedProgress !== undefined) this.progress = this.#wantedProgress;
        this.emit("ready");
        return true;
    }

    /** Runs work in a worker of its own. A later job in the same slot ends it, and it then gives undefined. */
    async #job<T>(slot: number, order: Order, work: (helper: Helper) => Promise<T>): Promise<T | undefined> {
        this.#jobs.get(slot)?.(undefined);
        const helper = startWorker(order.files);
        try {
            return await Promise.race([new Promise<undefined>((resolve) => this.#jobs.set(slot, resolve)), work(helper)]);
        } finally {
            helper.end();
        }
    }

    /** A failure is also an event, so callers need not catch it. */
    #reporting<T>(work: Promise<T>): Promise<T> {
        work.catch((error: unknown) => this.report(error));
        return work;
    }

    /** @internal */
    report(thrown: unknown): void {
        if (thrown === this.#reported) return;
        const error = asFailure(this.#reported = thrown, "argument");
        if (this.#events.dispatchEvent(new ErrorEvent("error", { error, message: error.message, cancelable: true }))) console.warn(`motefx: ${error.message}`);
    }

    /** @internal */
    emit(type: string): void {
        this.#events.dispatchEvent(new Event(type));
    }

    #change(change: Change, core = this.core!): void {
        applyChange(core, change);
        this.#display?.update(change);
    }

    /** Sends the particles, from wherever they are, to a new shape. True on arrival; false if interrupted. */
    morphTo(shape: S, { effect = "morph", body = 0, ...options }: MoveOptions = {}): Promise<boolean> {
        return this.#reporting(this.#move(effect, { ...options, body }, shape));
    }

    /** Plays an effect from wherever the particles are. True at its end; false if interrupted. */
    run(effect: Effect, options: MoveOptions = {}): Promise<boolean> {
        return this.#reporting(this.#move(effect, options));
    }

    crumble(options?: MoveOptions): Promise<boolean> {
        return this.run("crumble", options);
    }

    rebuild(options?: MoveOptions): Promise<boolean> {
        return this.run("rebuild", options);
    }

    async #move(effect: string, { body, ...rest }: MoveOptions, given?: S): Promise<boolean> {
        const options = Object.entries<unknown>(rest).filter(([, value]) => value !== undefined).map(([key, value]) => `${key}=${String(value)}`).join(";");
        const shape = given === undefined ? undefined : this.#toShape(given);
        if (this.#loading) await this.ready;
        const core = this.core;
        if (!core) throw failure("argument", "there is no scene yet: give it shapes or a src first");
        await core.need("motion");
        let target: ArrayBuffer[] | undefined = [];
        for (let count; shape !== undefined && core === this.core && count !== this.count;) {
            count = this.count;
            const order = orderFor({ shapes: [shape], files: this.#options.files });
            core.parcels = [];
            core.must("give_script");
            core.must("give_positions", body!, this.time);
            target = await this.#job(body!, order, ({ ask }) => ask("target", order.settings[0][1], options, body!, core.parcels));
            if (!target) return false;
        }
        if (core !== this.core) return false;

        const time = this.time;
        const bodies = body === undefined ? [...Array(this.#ask("body_count")).keys()] : [body];
        const arrivals = bodies.map((index) => {
            this.#change(["retarget", target, effect, options, index, time, shape !== undefined]);
            this.#abandonMoves(index);
            const end = this.#ask("journey_start", index) + this.#ask("journey_length", index);
            if (this.#prefersStill) this.#time = Math.max(this.#time, end);
            return new Promise<boolean>((resolve) => this.#arrivals.push([end, resolve, index]));
        });
        this.emit("start");
        const arrived = !(await Promise.all(arrivals)).includes(false);
        if (arrived) this.emit("arrive");
        return arrived;
    }

    #abandonMoves(only?: number): void {
        for (const [slot, end] of this.#jobs) if (slot !== LOADING && slot === (only ?? slot)) end(undefined);
        this.#settle(false, (_, body) => body === (only ?? body));
    }

    #settle(arrived: boolean, which: (end: number, body: number) => boolean): void {
        this.#arrivals = this.#arrivals.filter(([end, settle, body]) => !which(end, body) || settle(arrived));
    }

    #ask(question: Question, body = 0): number {
        return this.core?.call(question, body) ?? 0;
    }

    get #prefersStill(): boolean {
        return this.#playing === undefined && prefersStillness().matches;
    }

    /** Plays even where the user prefers reduced motion. */
    play(): void {
        this.#setPlaying(true);
    }

    pause(): void {
        this.#setPlaying(false);
    }

    #setPlaying(playing: boolean): void {
        const changed = playing === this.paused;
        this.#time = this.time;
        this.#playing = playing;
        if (!changed) return;
        this.rest();
        this.#display?.update();
        this.emit(playing ? "play" : "pause");
    }

    get paused(): boolean {
        return this.#playing === false || this.#prefersStill;
    }

    seek(seconds: number): void {
        if (!Number.isFinite(seconds)) throw failure("argument", `cannot seek to ${seconds}`);
        this.#time = seconds;
        this.#sought = this.#loading || !this.core;
        this.#wantedProgress = undefined;
        this.#display?.update();
    }

    /** Seconds. It goes on growing as the scene loops. */
    get time(): number {
        return this.#prefersStill ? this.#time || this.#ask("formed_time") : this.#time;
    }

    /** Seconds in one loop. */
    get period(): number {
        return this.#ask("period");
    }

    /** Particles in the first body, as now drawn. */
    get count(): number {
        return this.#ask("particle_count");
    }

    /** 0 as the first move starts and 1 at the last shape, or likewise for a move asked for since. Setting it pauses. */
    get progress(): number {
        const length = this.#ask("journey_length");
        const start = this.#ask("journey_start");
        const time = this.#ask("follows_timeline") ? this.time % this.period : this.time;
        return length ? Math.min(Math.max((time - start) / length, 0), 1) : this.#wantedProgress ?? 0;
    }

    set progress(fraction: number) {
        this.pause();
        this.seek(this.#ask("journey_start") + Math.min(Math.max(fraction, 0), 1) * this.#ask("journey_length"));
        if (this.#sought) this.#wantedProgress = fraction;
    }

    /** Turns the camera from where the scene has it, in degrees. An `approach` of 1 halves its distance. */
    lookFrom(turn: number, tilt: number, approach = 0): void {
        this.orbit = [turn, tilt, approach];
        this.#display?.update();
    }

    /** @internal Moves the clock on to a frame at `now` milliseconds. */
    tick(now: number): number {
        if (!this.paused) this.#time += (now - (this.#lastTick ?? now)) / 1000;
        this.#lastTick = now;
        this.#settle(true, (end) => end <= this.#time);
        return this.time;
    }

    /** @internal The time until the next tick does not count. */
    rest(): void {
        this.#lastTick = undefined;
    }

    /** @internal */
    async halve(): Promise<void> {
        const core = this.core;
        await core?.need("motion");
        if (!core || core !== this.core) return;
        this.#change(["halve", []]);
        this.emit("reduce");
    }

    /** Frees the memory, the workers and the graphics context. `set` or `load` starts afresh. */
    destroy(): void {
        this.ready = Promise.resolve();
        this.#close();
    }

    #close(): void {
        this.#loading = false;
        this.#jobs.get(LOADING)?.(undefined);
        this.#abandonMoves();
        this.#display?.close();
        this.core = this.#display = this.#starting = this.#shown = undefined;
    }
}
