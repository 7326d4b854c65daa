// A scene and its clock: everything but where it is drawn.
import { applyChange, type Change } from "./change.js";
import { Clock, type Goal, prefersStillness } from "./clock.js";
import { Core, patiently } from "./core.js";
import { asFailure, failure, type MoteError } from "./error.js";
import { orderFor } from "./files.js";
import { liveStages, newLiveId } from "./live.js";
import { isFetched, moduleNamed } from "./modules.js";
import { Moves } from "./moves.js";
import { Timeline } from "./timeline.js";
import type { Effect, MoveOptions, Options, Shape, State } from "./types.js";
import { inTurn, inWorker, unlessAborted } from "./workers.js";

/** @internal */
export interface Display {
    /** Resolves once it can be told of changes. */
    opened: Promise<unknown>;
    /** Whether it fits the count to the device. */
    adapts?: boolean;
    /** Links what it needs of the module, before a scene is shown. */
    link: (core: Core) => Promise<unknown>;
    /** Resolves when the scene could be drawn as `change` leaves it with no wait, and hides the jump to that. */
    readyFor?: (change: () => void, undo: () => void) => Promise<void>;
    /** With no `change`, only the time or the view is different. */
    update: (change?: Change) => void;
    close: () => void;
}

/** @internal The element, or the three.js object. */
export interface Owner<S> {
    events: EventTarget;
    openDisplay: () => Display;
    /** `options` are those that it will be prepared with. */
    toShape: (shape: S, options: { animate?: unknown }) => Shape;
    /** Loading waits for this. */
    wanted?: () => Promise<void>;
    /** `state` or `paused` may have changed. */
    restyle?: () => void;
}

export class Player<S = Shape> {
    /** Resolves when the latest scene asked for is ready. */
    ready: Promise<void> = Promise.resolve();
    /** @internal */
    core?: Core;
    /** @internal Degrees added to the camera's azimuth and elevation, and halvings of its distance. */
    orbit: [number, number, number] = [0, 0, 0];
    /** @internal The first body's. */
    timeline = new Timeline();
    /** @internal */
    readonly clock: Clock = new Clock(() => this.timeline, (ended) => {
        this.#moves?.settleArrived();
        if (ended) this.emit("ended");
    });

    readonly #owner: Owner<S>;
    /** From the first load until it is destroyed. */
    #life?: { display: Display; core: Promise<Core>; listening: AbortController };
    #loading?: AbortController;
    #moves?: Moves;
    /** Keeps calls in order while they wait for the scene. */
    #lastCall: Promise<unknown> = Promise.resolve();
    #options: Options = {};
    #shown?: Options;
    #failed = false;
    /** Whether what is drawn only stands in for the scene that is loading. */
    #isCoarse = false;
    /** Whether the scene that is loading starts from its beginning. */
    #restarts = false;
    #reported?: unknown;
    /** Whether a time was set for the scene that is still loading. */
    #sought = false;
    /** Until the clock is next moved by other means. A new scene starts there too. */
    #wantedProgress?: number;

    /** @internal */
    constructor(owner: Owner<S>) {
        this.#owner = owner;
    }

    /** While a second scene loads, the first is still drawn. If that fails, the state is "ready" again. */
    get state(): State {
        return this.#loading ? "loading" : this.core ? "ready" : this.#failed ? "error" : "empty";
    }

    /** Replaces the scene and all its options. The old one plays until the new one is ready. */
    load(options: Options<S>): Promise<void> {
        this.#options = {};
        this.#merge(options);
        return this.#prepare(true);
    }

    /** @internal Takes on another's options and time. */
    copy(source: Player<S>): void {
        this.#options = source.#options;
        this.clock.playing = source.clock.playing;
        this.clock.scrubbed = source.clock.scrubbed;
        void this.#prepare(true);
        if (source.core || source.#sought) this.seek(source.time);
        this.#wantedProgress = source.#wantedProgress;
    }

    /** Changes options, at once where the particles stay the same. Undefined restores the default. */
    set(changes: Options<S>): Promise<void> {
        const entries = Object.entries(changes);
        const restart = "shapes" in changes || "src" in changes;
        this.#merge(changes);
        if (restart || "files" in changes || this.#loading || !this.core || entries.some(([, value]) => value === undefined)) return this.#prepare(restart);
        return this.#reporting(this.#setLive(this.core, entries));
    }

    #merge({ shapes, ...rest }: Options<S>): void {
        const changes = shapes ? { ...rest, shapes: shapes.map((shape) => this.#owner.toShape(shape, { ...this.#options, ...rest })) } : rest;
        // A changed option moves to the end, since later wins.
        const kept = Object.entries(this.#options).filter(([key]) => !(key in changes));
        this.#options = { ...Object.fromEntries(kept), ...changes };
    }

    async #setLive(core: Core, entries: [string, unknown][]): Promise<void> {
        await core.need("motion");
        if (entries.some(([path]) => /(^|\.)shed$/.test(path))) await core.need("riding");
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
        this.#keepProgress();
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
        this.#loading?.abort();
        const { signal } = this.#loading = new AbortController();
        this.#owner.restyle?.();
        try {
            // Options that change in the same task then cost one load, not one each.
            await unlessAborted(this.#owner.wanted?.() ?? Promise.resolve(), signal);
            const core = !signal.aborted && await this.#make(options, signal);
            if (core && !signal.aborted) this.#settle(core, options);
            return !signal.aborted;
        } catch (error) {
            if (signal.aborted) return false;
            this.#options = this.#shown ?? options;
            this.#loading?.abort();
            this.#loading = undefined;
            this.#restarts = false;
            this.#failed = true;
            if (!this.core || this.#isCoarse) this.#close();
            this.#owner.restyle?.();
            throw error;
        }
    }

    async #make(options: Options, signal: AbortSignal): Promise<Core | undefined> {
        const order = orderFor(options, this.#owner.events, signal, (progress) => this.#owner.events.dispatchEvent(new ProgressEvent("progress", progress)));
        const { display, core } = this.#life ??= this.#open();
        return inWorker(order.files, signal, async (ask) => {
            // A scene that is already showing plays on instead.
            const mayBeCoarse = !this.core || this.#isCoarse;
            const preparing = order.fetched.then(() => inTurn(signal, () => ask("prepare", order.scene, order.settings, mayBeCoarse)));
            const [parcels, started] = await Promise.all([preparing, core, display.opened]);
            // If the worker needed it, the page may as well.
            const [isCoarse] = await Promise.all([ask("isCoarse"), display.link(started), ...["motion", "riding"].filter(isFetched).map((part) => started.need(part))]);
            if (!parcels) return;
            await patiently(() => signal.aborted || this.#take(parcels, started, isCoarse));
            const finer = isCoarse && await inTurn(signal, () => ask("refine"));
            if (finer) await this.#refine(finer, started, signal);
            return started;
        });
    }

    async #refine(parcels: ArrayBuffer[], core: Core, signal: AbortSignal): Promise<void> {
        await patiently(() => signal.aborted || this.#change(["take_next_scene", parcels]));
        const swap = () => void core.call("swap_scenes");
        if (!signal.aborted) await this.#life?.display.readyFor?.(swap, swap);
        if (!signal.aborted) this.#change(["use_next_scene", []]);
    }

    #open(): { display: Display; core: Promise<Core>; listening: AbortController } {
        const listening = new AbortController();
        liveStages.set(this.#owner.events, {
            newId: newLiveId, hasLive: (id) => this.hasLive(id),
            change: (change) => this.#change(change), isLoading: () => !!this.#loading || !!this.#moves?.isLoading,
        });
        prefersStillness().addEventListener("change", () => this.#followPreference(), listening);
        document.addEventListener("visibilitychange", () => this.clock.rest(), listening);
        return { display: this.#owner.openDisplay(), core: new Core(moduleNamed).start(), listening };
    }

    #take(parcels: ArrayBuffer[], core: Core, isCoarse: boolean): void {
        this.#change(["take_scene", parcels], core);
        this.core = core;
        this.#isCoarse = isCoarse;
        this.#moves?.abandon();
        if (this.#restarts && !this.#sought) this.clock.seek();
        this.#restarts = false;
        this.clock.rest();
        this.#keepProgress();
    }

    #settle(core: Core, options: Options): void {
        this.#moves = new Moves({
            core, clock: this.clock, host: this.#owner.events, files: options.files,
            change: (change) => this.#change(change), emit: (type) => this.emit(type), report: (error) => this.report(error),
        });
        this.#shown = options;
        this.#loading = undefined;
        this.#isCoarse = this.#sought = this.#failed = false;
        this.emit("ready");
    }

    #keepProgress(): void {
        if (this.#wantedProgress !== undefined) this.clock.seek(this.timeline.timeAt(this.#wantedProgress));
    }

    /** Stopping for reduced motion must not leave the particles in mid-air. */
    #followPreference(): void {
        const { clock, timeline } = this;
        const hasOneBody = this.core?.call("body_count") === 1;
        if (this.core && clock.prefersStill && !clock.scrubbed) {
            const goesOn = timeline.isInterrupted || (hasOneBody && timeline.cycle < Infinity);
            clock.seek(clock.goal ?? (goesOn || clock.triggered ? timeline.formedAfter(clock.time) : timeline.still));
        }
        clock.rest();
        this.#refresh();
        this.#owner.restyle?.();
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
        if (this.#owner.events.dispatchEvent(new ErrorEvent("error", { error, message: error.message, cancelable: true }))) console.warn(`motefx: ${error.message}`);
    }

    /** @internal */
    emit(type: string): void {
        this.#owner.restyle?.();
        this.#owner.events.dispatchEvent(new Event(type));
    }

    #change(change: Change, core = this.core!): void {
        applyChange(core, change);
        if (change[0] === "retarget") this.#wantedProgress = undefined;
        this.timeline = new Timeline(core);
        this.#life?.display.update(change);
        if (this.#life?.display.adapts && (change[0] === "take_scene" || change[0] === "use_next_scene")) this.#change(["start_low", []], core);
    }

    /** After the clock has been moved. */
    #refresh(): void {
        this.#moves?.settleArrived();
        this.#life?.display.update();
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

    async #move(effect: string, options: MoveOptions, given?: S): Promise<boolean> {
        const shape = given === undefined ? undefined : this.#owner.toShape(given, { ...this.#options, ...options });
        await this.#untilMovable();
        return this.#moves?.run(effect, options, shape) ?? false;
    }

    /** By then, the scene may have been destroyed. */
    #untilMovable(): Promise<unknown> {
        if (!this.#loading && !this.core) throw failure("argument", "there is no scene yet: give it shapes or a src first");
        const loaded = this.#loading && this.ready;
        return this.#lastCall = Promise.allSettled([this.#lastCall, loaded]).then(() => loaded).then(() => this.core?.need("motion"));
    }

    /**
     * Where every particle is now, as x, y, z in the scene: each body in turn, followed by its clones.
     * They are written to the start of `into`, if that is given.
     */
    async positions(into?: Float32Array): Promise<Float32Array> {
        await this.#untilMovable();
        return this.positionsNow(into);
    }

    /** @internal Whether a shape that can still be seen is the mesh or picture with this id. */
    hasLive(id: number): boolean {
        return !!this.core?.has("riding") && !!this.core.call("has_live", id);
    }

    /** @internal Of every body and clone. */
    get placedCount(): number {
        return this.core?.call("placed_count") ?? 0;
    }

    /** @internal Like the count above, it needs the `motion` part. */
    positionsNow(into?: Float32Array): Float32Array {
        const { core, clock } = this;
        const size = 3 * this.placedCount;
        if (into && into.length < size) throw failure("argument", `the positions need an array of ${size} numbers, not ${into.length}`);
        const positions = into ?? new Float32Array(size);
        if (!core) return positions;
        const at = core.must("placed_positions", clock.time, clock.idle);
        positions.set(core.floats(at, size));
        core.call("release", at);
        return positions;
    }

    /** Plays even where the user prefers reduced motion. A scene that has ended starts again. */
    play(): void {
        if (this.clock.hasEnded) this.clock.seek(0);
        this.#resume(true);
    }

    #resume(playing?: true): void {
        if (playing) this.#wantedProgress = undefined;
        this.#changeClock(() => {
            this.#holdTime();
            this.clock.playing = playing;
            this.clock.scrubbed &&= !playing;
            if (!this.paused) this.#moves?.resume();
        });
    }

    /** Stops everything, a move that was asked for included. */
    pause(): void {
        this.#changeClock(() => {
            this.#holdTime();
            this.clock.playing = false;
        });
    }

    /** A clock that has not yet run shows one time while stopped, and another while not. Only a reveal starts over. */
    #holdTime(): void {
        if (this.core && (this.clock.hasRun || this.timeline.limit === Infinity)) this.clock.seek(this.clock.time);
    }

    #changeClock(change: () => void): void {
        const { paused, isLive } = this.clock;
        change();
        if (!isLive) this.clock.rest();
        this.#refresh();
        if (paused !== this.paused) this.emit(paused ? "play" : "pause");
    }

    get paused(): boolean {
        return this.clock.paused;
    }

    /** Unlike play(), clearing it leaves the preference for reduced motion in force. */
    set paused(paused: boolean) {
        if (paused) this.pause();
        else if (this.clock.playing === false) this.#resume(undefined);
    }

    seek(seconds: number): void {
        if (!Number.isFinite(seconds)) throw failure("argument", `cannot seek to ${seconds}`);
        this.clock.seek(seconds);
        this.#sought = !!this.#loading || !this.core;
        this.#wantedProgress = undefined;
        if (!this.paused) this.#moves?.resume();
        this.#refresh();
    }

    /** @internal For a trigger. A move that a call asked for goes first. */
    steer(goal: Goal): void {
        if (this.#moves?.busy) return;
        this.#changeClock(() => this.clock.steer(goal));
    }

    /** Seconds. It goes on growing as the scene loops. */
    get time(): number {
        return this.clock.time;
    }

    /** Seconds in one loop. */
    get period(): number {
        return this.core?.call("period") ?? 0;
    }

    /** Particles in the first body, as now drawn. */
    get count(): number {
        return this.core?.call("particle_count", 0) ?? 0;
    }

    /** The value of `progress` at each place of rest, from 0 to 1. */
    get stops(): number[] {
        const { stops, start, end } = this.timeline;
        return stops.map((time) => (time - start) / (end - start) || 0);
    }

    /**
     * 0 as the first move starts and 1 at the last shape, or likewise for a move asked for since.
     * Setting it stops the timeline there, while the particles stay alive; undefined lets it go on.
     */
    get progress(): number {
        return this.#wantedProgress ?? this.timeline.progressAt(this.time);
    }

    set progress(fraction: number | undefined) {
        if (fraction !== undefined && Number.isNaN(fraction)) throw failure("argument", "progress must be a number");
        this.#wantedProgress = fraction && Math.min(Math.max(fraction, 0), 1);
        this.#changeClock(() => {
            this.clock.scrubbed = fraction !== undefined;
            if (this.core) this.#keepProgress();
            if (!this.paused) this.#moves?.resume();
        });
    }

    /** Turns the camera from where the scene has it, in degrees. An `approach` of 1 halves its distance. */
    lookFrom(turn: number, tilt: number, approach = 0): void {
        this.orbit = [turn, tilt, approach];
        this.#refresh();
    }

    /** @internal `isClimbing` is true below the count asked for. */
    async recount(how: "halve" | "double", isClimbing: boolean): Promise<void> {
        const [core, moves] = [this.core, this.#moves];
        await core?.need("motion");
        if (core && how === "double" && !isClimbing) await this.#life?.display.readyFor?.(() => core.call("double", false), () => core.call("halve"));
        if (!core || moves !== this.#moves || this.#loading) return;
        this.#change([how, [], isClimbing]);
        this.emit(how === "halve" ? "reduce" : "increase");
    }

    /** Frees the memory, the workers and the graphics context. `set` or `load` starts afresh. */
    destroy(): void {
        this.ready = Promise.resolve();
        this.#failed = false;
        this.#close();
        this.#owner.restyle?.();
    }

    #close(): void {
        this.#loading?.abort();
        this.#moves?.abandon();
        this.#life?.listening.abort();
        this.#life?.display.close();
        this.core = this.#life = this.#loading = this.#moves = this.#shown = undefined;
        this.timeline = new Timeline();
    }
}
