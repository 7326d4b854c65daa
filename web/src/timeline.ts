// When a body moves, and where it can rest, from the steps that the core planned for it.
import type { Core } from "./core.js";

interface Step {
    start: number;
    end: number;
    fromShape: boolean;
    toShape: boolean;
    /** It only closes the loop. */
    returns: boolean;
}

const clamped = (value: number, low: number, high: number) => Math.min(Math.max(value, low), high);
/** Times this close are one: the core rounds them. */
const INSTANT = 1e-5;

export class Timeline {
    /** Whether a call has put one move in the place of the scene's own steps. */
    readonly isInterrupted: boolean;
    /** Seconds after which it repeats, or Infinity. */
    readonly cycle: number;
    /** Seconds after which a scene that plays once has ended, or Infinity. */
    readonly limit: number;
    /** As the first move starts, on each shape along the way, and as the last is reached. */
    readonly stops: number[];
    readonly #steps: Step[] = [];

    /** With no core, it never moves. */
    constructor(core?: Core, body = 0) {
        const ask = (question: string, step = 0) => core?.call(question, body, step) ?? 0;
        const period = ask("period");
        this.isInterrupted = !!ask("is_interrupted");
        this.cycle = core && !this.isInterrupted && ask("loops") ? period : Infinity;
        this.limit = core && !this.isInterrupted && !ask("loops") ? period : Infinity;
        for (let i = 0, count = ask("step_count"); i < count; i++) {
            const [start, end, fromShape, toShape, returns] = ["start", "end", "leaves_shape", "reaches_shape", "returns"].map((fact) => ask(`step_${fact}`, i));
            this.#steps.push({ start, end, fromShape: !!fromShape, toShape: !!toShape, returns: !!returns });
        }
        const steps = this.#steps;
        const outward = steps.filter((step) => (step.toShape && !step.returns) || (step === steps.at(-1) && this.limit < Infinity));
        const middleOfHold = (step: Step) => (step.end + steps[steps.indexOf(step) + 1].start) / 2;
        this.stops = steps.length ? [steps[0].start, ...outward.slice(0, -1).map(middleOfHold), (outward.at(-1) ?? steps[0]).end] : [0, period];
    }

    get start(): number {
        return this.stops[0];
    }

    get end(): number {
        return this.stops.at(-1)!;
    }

    /** When it first has a shape. */
    get formed(): number {
        const [first] = this.#steps as Partial<Step>[];
        return first?.fromShape === false && !this.isInterrupted ? first.end! : 0;
    }

    /** What stands for all of it where nothing may move: its last frame, if it plays once and ends on a shape. */
    get still(): number {
        return this.limit < Infinity && this.#steps.at(-1)?.toShape ? this.limit : this.formed;
    }

    isMovingAt(time: number): boolean {
        return this.#stepsAfter(time).some((step) => step.start < time);
    }

    progressAt(time: number): number {
        return this.end > this.start ? clamped((time % this.cycle - this.start) / (this.end - this.start), 0, 1) : 0;
    }

    timeAt(progress: number): number {
        return this.start + clamped(progress, 0, 1) * (this.end - this.start);
    }

    /** With the stops evenly spaced: 1.5 is halfway from the second to the third. */
    timeAtStop(place: number): number {
        const index = Math.floor(clamped(place, 0, this.stops.length - 1));
        const [from, to = from] = this.stops.slice(index);
        return from + (to - from) * clamped(place - index, 0, 1);
    }

    /** The steps that end after `time`, through the next loop. */
    #stepsAfter(time: number): Step[] {
        const loop = Math.floor(time / this.cycle);
        const offsets = this.cycle < Infinity ? [loop - 1, loop, loop + 1, loop + 2].map((index) => index * this.cycle) : [0];
        return offsets.flatMap((offset) => this.#steps.map((step) => ({ ...step, start: step.start + offset, end: step.end + offset })))
            .filter((step) => step.end > time + INSTANT);
    }

    /** `time` if it is on a shape then, and otherwise its next arrival at one; or else where it ends. */
    formedAfter(time: number): number {
        const steps = this.#stepsAfter(time);
        if (!steps.length || (steps[0].fromShape && steps[0].start > time)) return time;
        return (steps.find((step) => step.toShape) ?? steps.at(-1)!).end;
    }

    /** From the start of the next move to the start of the one after, so with the rest that follows it. */
    moveAfter(time: number): [start: number, end: number] | undefined {
        const [move, next] = this.#stepsAfter(time) as (Step | undefined)[];
        return move && [move.start, next?.start ?? move.end];
    }
}
