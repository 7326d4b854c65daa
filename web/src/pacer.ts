const SLOW_FRAME_MS = 42;
/** A little over a frame of the slowest common display. */
const SMOOTH_FRAME_MS = 18;
const WINDOW_MS = 1200;
const FEWEST_FRAMES = 5;
const FEWEST_PARTICLES = 25000;
/** Before a count that was too many is tried again. It doubles each time. */
const FIRST_RETRY_MS = 20000;

export type Verdict = "halve" | "double" | undefined;

/** Fits the count of particles to the device, by the time between frames. */
export class Pacer {
    #costs: number[] = [];
    #spent = 0;
    #costBefore = Infinity;
    #countAfter = 0;
    /** The display's own interval, as far as is known. */
    #fastest = Infinity;
    /** The least count that has proved too many. */
    #ceiling = Infinity;
    #retryAfter = FIRST_RETRY_MS / 2;
    #sinceFall = 0;

    /** Forgets the latest frames, which say nothing of the device. */
    rest(): void {
        this.#costs = [];
        this.#spent = 0;
    }

    /** Takes one frame's cost. More than the `asked` count is kept only while no frames are dropped for it. */
    judge(ms: number, count: number, asked: number, most: number): Verdict {
        this.#spent += ms;
        if ((this.#sinceFall += ms) > this.#retryAfter) this.#ceiling = Infinity;
        if (this.#costs.push(ms) < FEWEST_FRAMES || this.#spent < WINDOW_MS) return;
        const costs = this.#costs.sort((a, b) => a - b);
        const [usual, nearlyWorst] = [0.5, 0.9].map((share) => costs[Math.floor(share * costs.length)]);
        this.rest();
        this.#fastest = Math.min(this.#fastest, usual);
        if (count > asked ? nearlyWorst > 1.5 * this.#fastest : this.#isSlow(usual, count)) {
            this.#costBefore = usual;
            this.#countAfter = Math.ceil(count / 2);
            this.#ceiling = count;
            this.#retryAfter *= 2;
            this.#sinceFall = 0;
            return "halve";
        }
        const isSmooth = nearlyWorst < Math.min(SMOOTH_FRAME_MS, 1.2 * this.#fastest);
        const next = count < asked ? Math.min(2 * count, asked) : 2 * count;
        return isSmooth && next <= most && next < this.#ceiling ? "double" : undefined;
    }

    /** Halving stops where the last one did not help: then the time goes elsewhere. */
    #isSlow(usual: number, count: number): boolean {
        return usual >= SLOW_FRAME_MS && count >= 2 * FEWEST_PARTICLES && !(count === this.#countAfter && usual > 0.85 * this.#costBefore);
    }
}
