// What the page's two ways to a GPU share. Shaders compile in the background: a frame that meets an unfinished one
// draws nothing, so the page is never made to wait.
import type { View } from "./change.js";
import type { Core } from "./core.js";

const MOST_REHEARSED = 64;

/** As mote_gl_layer. */
export enum Layer { Picture, Particles, LinearParticles, Depth }

/** `drawn` is false while a shader compiles, and `pushing` true while the pointer still moves particles. */
export interface Outcome {
    drawn: boolean;
    pushing: boolean;
}

/** A canvas, and the way to draw on it. */
export interface Surface {
    /** The part of the module that it needs. */
    part: string;
    mostPixels: number;
    /** Undefined while its context is lost. */
    drawer: (core: Core) => Drawer | undefined;
    /** Before drawing a picture of this size. */
    begin: (width: number, height: number) => void;
    /** After a picture has been drawn. */
    present?: () => void;
    close: () => void;
}

export abstract class Drawer {
    layer = Layer.Picture;
    /** Whether a frame waits for its shaders, as three.js's do. */
    waits = false;
    /** Whether this frame is not to be drawn. */
    protected held = false;
    protected readonly core: Core;

    #rehearsed = MOST_REHEARSED;
    #lacksShader = false;

    constructor(core: Core) {
        this.core = core;
    }

    /** From the next frame on, also starts the shaders that the rest of the timeline needs. */
    rehearse(): void {
        this.#rehearsed = 0;
    }

    /** `matrix` is an address, for drawing into a host's scene. */
    draw(view: View, matrix = 0): Outcome {
        const pushing = this.#attempt(view, matrix, false);
        const drawn = !this.held;
        const later = drawn && this.#rehearsed < MOST_REHEARSED ? this.core.call("telling_time", this.#rehearsed++) : -1;
        if (later >= 0) this.#attempt([later, ...view.slice(1)] as View, matrix, true);
        return { drawn, pushing };
    }

    /** Starts the shaders that a view needs, and says whether all are ready. */
    isReadyFor(view: View): boolean {
        this.#attempt(view, 0, true);
        return !this.#lacksShader;
    }

    #attempt(view: View, matrix: number, held: boolean): boolean {
        const pushing = !!this.core.call("aim", ...view, matrix);
        this.held = held;
        this.#lacksShader = false;
        this.render();
        return pushing;
    }

    protected holdForShader(): void {
        this.held = this.#lacksShader = true;
    }

    protected abstract render(): void;
    abstract stop(): void;
}

export function resize(canvas: HTMLCanvasElement | OffscreenCanvas, width: number, height: number): void {
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
}
