// A scene's time. It runs by itself, or is scrubbed, or is steered to a goal, or stands still.
import type { Timeline } from "./timeline.js";

/** How often a clock with a goal looks whether any frame has moved it. */
const UNSEEN_MS = 200;
/** Seconds in which a clock that follows closes most of the gap. */
const FOLLOWING_LAG = 0.08;
const HURRIED_RATE = 6;

export interface Goal {
    time: number;
    /** It closes in quickly from any distance, as for a scroll bar, in place of going at the scene's own speed. */
    follows?: boolean;
    /** Nothing moves before this time, so it need not be waited out. */
    hurriesUntil?: number;
}

export const prefersStillness = (): MediaQueryList => matchMedia("(prefers-reduced-motion: reduce)");

export class Clock {
    /** Seconds for which the particles have lived on while the timeline did not run. */
    idle = 0;
    /** What play() or pause() last said. Undefined leaves it to the preference for reduced motion. */
    playing?: boolean;
    /** Whether `progress` has taken the timeline over. */
    scrubbed = false;
    /** Whether scrolling, hovering or the like has. */
    triggered = false;

    readonly #timeline: () => Timeline;
    readonly #moved: (ended: boolean) => void;
    /** Undefined until it runs or is set. */
    #time?: number;
    #goal?: Goal;
    #lastTick?: number;
    #seen = false;
    #watch?: ReturnType<typeof setInterval>;

    /** `moved` is told of each advance, and whether that ended a scene that plays once. */
    constructor(timeline: () => Timeline, moved: (ended: boolean) => void) {
        this.#timeline = timeline;
        this.#moved = moved;
    }

    get prefersStill(): boolean {
        return this.playing === undefined && prefersStillness().matches;
    }

    get #frozen(): boolean {
        return this.playing === false || this.prefersStill;
    }

    get paused(): boolean {
        return this.#frozen || this.scrubbed;
    }

    get #runs(): boolean {
        return !this.paused && !this.triggered;
    }

    /** Whether the next frame will differ. */
    get isLive(): boolean {
        return !!this.#goal || !(this.#frozen || (this.#runs && this.hasEnded));
    }

    get hasRun(): boolean {
        return this.#time !== undefined;
    }

    get hasEnded(): boolean {
        return this.time >= this.#timeline().limit;
    }

    /** One that is stopped from the start shows a shape, where the scene would open on a cloud. */
    get time(): number {
        return this.#time ?? (this.prefersStill ? this.#timeline().still : this.#frozen ? this.#timeline().formed : 0);
    }

    get goal(): number | undefined {
        return this.#goal?.time;
    }

    /** Undefined goes back to the beginning. */
    seek(time?: number): void {
        this.#time = time;
        this.steer();
    }

    /** A goal is reached even while paused, and even if no frame is drawn. */
    steer(goal?: Goal): void {
        if (goal && this.prefersStill) return this.seek(goal.time);
        this.#goal = goal;
        if (goal) {
            this.#time = this.time;
            this.#watch ??= this.#watchUnseen();
        } else {
            clearInterval(this.#watch);
            this.#watch = undefined;
        }
    }

    #watchUnseen(): ReturnType<typeof setInterval> {
        let last = performance.now();
        this.#seen = true;
        return setInterval(() => {
            const seconds = (performance.now() - last) / 1000;
            last += 1000 * seconds;
            if (!this.#seen) {
                this.rest();
                this.#advance(seconds);
            }
            this.#seen = false;
        }, UNSEEN_MS);
    }

    /** Moves on to a frame at `now` milliseconds. */
    tick(now: number): number {
        const seconds = (now - (this.#lastTick ?? now)) / 1000;
        this.#lastTick = now;
        this.#seen ||= seconds > 0;
        if (!this.#frozen && !this.#runs) this.idle += seconds;
        this.#advance(seconds);
        return this.time;
    }

    /** The time until the next tick does not count. */
    rest(): void {
        this.#lastTick = undefined;
    }

    #advance(seconds: number): void {
        const { time, hasEnded } = this;
        const goal = this.#goal;
        if (this.#runs) this.#time = Math.min(time + seconds, goal ? Infinity : this.#timeline().limit);
        else if (goal) {
            const gap = Math.abs(goal.time - time);
            const waited = Math.min(Math.max((goal.hurriesUntil ?? time) - time, 0), HURRIED_RATE * seconds);
            const stride = goal.follows ? gap * (1 - Math.exp(-seconds / FOLLOWING_LAG)) + 0.05 * seconds : seconds + waited;
            this.#time = stride < gap ? time + Math.sign(goal.time - time) * stride : goal.time;
        }
        if (goal && (this.#runs ? this.time >= goal.time : this.time === goal.time)) this.steer();
        this.#moved(!hasEnded && this.hasEnded);
    }
}
