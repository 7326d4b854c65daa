const SLOW_FRAME_MS = 42;
const WINDOW_MS = 1200;
const FEWEST_FRAMES = 5;
const FEWEST_PARTICLES = 25000;

/** Decides when a device is too slow for its particle count. */
export class Pacer {
    #costs: number[] = [];
    #spent = 0;
    #costBefore = Infinity;
    #countAfter = 0;

    /** Takes one frame's cost. Halving stops where the last one did not help: then the time goes elsewhere. */
    wantsFewer(ms: number, count: number): boolean {
        this.#spent += ms;
        if (this.#costs.push(ms) < FEWEST_FRAMES || this.#spent < WINDOW_MS) return false;
        const costs = this.#costs.splice(0).sort((a, b) => a - b);
        const usual = costs[costs.length >> 1];
        this.#spent = 0;
        if (usual < SLOW_FRAME_MS || count < 2 * FEWEST_PARTICLES || (count === this.#countAfter && usual > 0.85 * this.#costBefore)) return false;
        this.#costBefore = usual;
        this.#countAfter = Math.ceil(count / 2);
        return true;
    }
}
