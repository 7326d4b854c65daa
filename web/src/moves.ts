// Moves asked for by calls. The latest call wins, but a shape that was asked for stays the body's home.
import type { Change } from "./change.js";
import type { Clock } from "./clock.js";
import type { Core } from "./core.js";
import { orderFor } from "./files.js";
import { isFetched } from "./modules.js";
import { Timeline } from "./timeline.js";
import type { Effect, MoveOptions, Shape } from "./types.js";
import { inWorker, unlessAborted } from "./workers.js";

/** What moves need of their player. */
export interface Stage {
    core: Core;
    clock: Clock;
    host: EventTarget;
    files?: File[];
    change: (change: Change) => void;
    emit: (type: string) => void;
    report: (error: unknown) => void;
}

/** A shape on its way to being a body's next pose. */
interface Target {
    shape: Shape;
    options: string;
    count: number;
    work: AbortController;
    parcels: Promise<ArrayBuffer[] | undefined>;
}

interface Request {
    effect: string;
    options: string;
    shape?: Shape;
    /** Whether it ends as a heap or a cloud, and so can start before a shape has loaded. */
    leaves: boolean;
}

export class Moves {
    readonly #stage: Stage;
    /** All by body. */
    readonly #targets = new Map<number, Target>();
    readonly #waiting = new Map<number, AbortController>();
    readonly #playing = new Map<number, { end: number; settle: (arrived: boolean) => void }>();
    #loading?: AbortController;

    constructor(stage: Stage) {
        this.#stage = stage;
    }

    get busy(): boolean {
        return this.#playing.size > 0;
    }

    /** Whether a shape is on its way. */
    get isLoading(): boolean {
        return this.#targets.size > 0;
    }

    async run(effect: string, { body, ...rest }: MoveOptions, shape?: Shape): Promise<boolean> {
        const { core, emit } = this.#stage;
        this.#loading?.abort();
        if (core.call("lacks_effect", effect) && !await this.#load(effect)) return false;
        const options = Object.entries<unknown>(rest).filter(([, value]) => value !== undefined).map(([key, value]) => `${key}=${String(value)}`).join(";");
        const request = { effect, options, shape, leaves: shape === undefined && !rest.reverse && !!core.call("leaves_shape", effect) };
        const bodies = body === undefined ? [...Array(core.call("body_count")).keys()] : [body];
        const started = await Promise.all(bodies.map((index) => this.#start(index, request)));
        if (started.some(Boolean)) emit("start");
        const arrived = !(await Promise.all(started.map(async (move) => move?.arrival ?? false))).includes(false);
        if (arrived) emit("arrive");
        return arrived;
    }

    /** Fetches and compiles a user's effect. False if another call came first. */
    async #load(effect: string): Promise<boolean> {
        const { files, change } = this.#stage;
        const { signal } = this.#loading = new AbortController();
        const parcels = await inWorker(orderFor({ effect: effect as Effect, files }, this.#stage.host, signal).files, signal, (ask) => ask("effect", effect));
        if (parcels) change(["add_effect", parcels, effect]);
        return !!parcels;
    }

    /** Undefined if another call came first. */
    async #start(body: number, { effect, options, shape, leaves }: Request): Promise<{ arrival: Promise<boolean> } | undefined> {
        const { core, clock, change } = this.#stage;
        if (shape !== undefined) this.#prepare(body, shape, options);
        const turn = new AbortController();
        this.#waiting.get(body)?.abort();
        this.#waiting.set(body, turn);
        let parcels: ArrayBuffer[] | undefined;
        // The count may be halved meanwhile.
        for (let target; !leaves && (target = this.#targets.get(body));) {
            // The shape's failure is that of the call that named it. Later calls go to the old one.
            parcels = await unlessAborted(shape === undefined ? target.parcels.catch(() => undefined) : target.parcels, turn.signal);
            if (isFetched("riding")) await core.need("riding");
            if (turn.signal.aborted) return;
            if (parcels && target.count !== core.call("stored_count", body)) this.#prepare(body, target.shape, target.options);
            else this.#targets.delete(body);
        }
        // A clock that has not yet run takes its time from the timeline, which is about to go.
        if (!clock.hasRun) clock.seek(clock.time);
        change(["retarget", parcels ?? [], effect, options, body, clock.time, clock.idle, !!parcels]);
        this.#playing.get(body)?.settle(false);
        const arrival = new Promise<boolean>((settle) => this.#playing.set(body, { end: new Timeline(core, body).end, settle }));
        this.resume();
        this.settleArrived();
        return { arrival };
    }

    #prepare(body: number, shape: Shape, options: string): void {
        const { core, clock, host, files, report } = this.#stage;
        core.parcels = [];
        core.must("give_script");
        core.must("give_positions", body, clock.time, clock.idle);
        const given = core.parcels;
        const work = new AbortController();
        const order = orderFor({ shapes: [shape], files }, host, work.signal);
        const parcels = inWorker(order.files, work.signal, (ask) => ask("target", order.settings[0][1], options, body, given));
        const target = { shape, options, count: core.call("stored_count", body), work, parcels };
        parcels.catch((error: unknown) => {
            if (this.#targets.get(body) === target) this.#targets.delete(body);
            report(error);
        });
        this.#targets.get(body)?.work.abort();
        this.#targets.set(body, target);
    }

    /** Sends the clock to the end of those that have begun. */
    resume(): void {
        if (this.busy) this.#stage.clock.steer({ time: Math.max(...Array.from(this.#playing.values(), ({ end }) => end)) });
    }

    settleArrived(): void {
        for (const [body, { end, settle }] of this.#playing) {
            if (end > this.#stage.clock.time) continue;
            this.#playing.delete(body);
            settle(true);
        }
    }

    abandon(): void {
        this.#loading?.abort();
        for (const turn of this.#waiting.values()) turn.abort();
        for (const { work } of this.#targets.values()) work.abort();
        for (const { settle } of this.#playing.values()) settle(false);
        this.#stage.clock.steer();
    }
}
