// A player's own canvas: it picks the renderer, follows the size, and draws only when there is need.
import type { Change, View } from "./change.js";
import { prefersStillness } from "./clock.js";
import { resize, type Surface, surfaceFor } from "./contexts.js";
import { patiently } from "./core.js";
import { asFailure, failure } from "./error.js";
import { hasSoundGpu } from "./gpu-check.js";
import { fetchAhead, isFetched } from "./modules.js";
import { Pacer } from "./pacer.js";
import type { Display, Player } from "./player.js";
import { AWAY, Pointer } from "./pointer.js";
import { WebGlRenderer } from "./webgl.js";
import { type Helper, startWorker } from "./workers.js";

const LARGEST_SIDE = 4096;
/** Past this many pixels the processor draws a smaller picture, which the browser enlarges. */
const MOST_CPU_PIXELS = 1.3e6;

/** What a screen needs of its element. */
export interface Frame {
    host: HTMLElement;
    /** Where the canvas goes. */
    parent: Element;
    /** Called for the first picture. */
    drawn: () => void;
    /** Asks for a new screen, and the scene again. */
    restart: () => void;
}

let hasGpu: Promise<boolean> | undefined;

/** In a worker where that has WebGL, because starting a software driver can block for long. */
async function findGpu(): Promise<boolean> {
    const helper = startWorker();
    return await helper.ask("hasGpu").finally(helper.end) ?? hasSoundGpu(document.createElement("canvas")) ?? false;
}

export class Screen implements Display {
    readonly opened: Promise<void>;
    renderer?: "points" | "cpu";
    hasDrawn = false;

    readonly #frame: Frame;
    readonly #player: Player;
    readonly #asked: string;
    readonly #canvas = document.createElement("canvas");
    readonly #life = new AbortController();
    readonly #pacer = new Pacer();
    readonly #pointer = new Pointer(() => this.#pointerMoved(), this.#life.signal);
    readonly #observers: (ResizeObserver | IntersectionObserver)[];
    /** The picture that the canvas shows, if it still does. */
    #spare: ArrayBuffer[] = [];
    #surface?: Surface;
    #points?: WebGlRenderer;
    #painter?: Helper;
    #visible = false;
    #stale = true;
    #running = false;
    #changed = false;

    constructor(frame: Frame, player: Player) {
        this.#frame = frame;
        this.#player = player;
        this.#asked = frame.host.getAttribute("renderer")?.toLowerCase() ?? "auto";
        const wake = () => this.update();
        this.#observers = [new ResizeObserver(wake), new IntersectionObserver((entries) => {
            this.#visible = entries.at(-1)!.isIntersecting;
            wake();
        })];
        for (const observer of this.#observers) observer.observe(frame.host);
        addEventListener("resize", wake, this.#life);
        this.#canvas.addEventListener("contextrestored", () => {
            this.#spare = [];
            wake();
        }, this.#life);
        frame.parent.append(this.#canvas);
        this.opened = this.#open(this.#asked);
    }

    async #open(asked: string): Promise<void> {
        if (!/^(auto|points|cpu)$/.test(asked)) throw failure("argument", `renderer: expected auto, points or cpu, not "${asked}"`);
        const wantsGl = asked === "auto" ? await (hasGpu ??= findGpu()) : asked === "points";
        if (this.#life.signal.aborted) return;
        if (wantsGl) this.#surface = surfaceFor(this.#canvas);
        this.renderer = this.#surface ? "points" : "cpu";
        if (this.#surface) return this.#outlastLosses(this.#surface.gl.canvas);
        if (asked === "points") throw failure("graphics", "this browser has no WebGL 2");
        this.#painter = startWorker();
        await Promise.all([this.#painter.ask("startPainting"), ...["motion", "cpu"].map(fetchAhead)]);
    }

    #outlastLosses(canvas: EventTarget): void {
        canvas.addEventListener("webglcontextlost", (event) => event.preventDefault(), this.#life);
        canvas.addEventListener("webglcontextrestored", () => {
            this.#points = undefined;
            this.update();
        }, this.#life);
    }

    update(change?: Change): void {
        if (change) this.#painter?.ask("change", change, isFetched("riding")).catch((error: unknown) => this.#player.report(error));
        this.#changed ||= !!change;
        this.#stale = true;
        if (!this.#running) this.#run().catch((error: unknown) => this.#fail(error));
    }

    /** Where `auto` chose a driver that turns out not to work, the processor takes over. */
    #fail(error: unknown): void {
        this.#running = false;
        if (this.#asked !== "auto" || !this.#surface || asFailure(error).kind !== "graphics") return this.#player.report(error);
        hasGpu = Promise.resolve(false);
        this.#frame.restart();
    }

    #isOn(attribute: string): boolean {
        return this.#frame.host.getAttribute(attribute) !== "false";
    }

    get #feelsPointer(): boolean {
        return this.#isOn("interactive") && !prefersStillness().matches;
    }

    #pointerMoved(): void {
        if (this.#visible && !this.#running && this.#feelsPointer && this.#pointer.isOver(this.#canvas)) this.update();
    }

    async #run(): Promise<void> {
        const player = this.#player;
        const { clock } = player;
        this.#running = true;
        clock.rest();
        for (let last = 0; this.#stale || clock.isLive;) {
            const now = await new Promise(requestAnimationFrame);
            if (!player.core || !this.#visible || this.#life.signal.aborted || this.#surface?.gl.isContextLost()) break;
            this.#stale = false;
            const pointer = this.#feelsPointer ? this.#pointer.read(this.#canvas) : AWAY;
            const view: View = [clock.tick(now), ...this.#size(), clock.idle, ...player.orbit, ...pointer, now / 1000];
            const { drawn, pushing } = await (this.#surface ? patiently(() => this.#drawPoints(view)) : this.#paint(view));
            this.#stale ||= pushing || !drawn;
            if (!drawn) clock.rest();
            if (drawn && !this.hasDrawn && !this.#life.signal.aborted) {
                this.hasDrawn = true;
                this.#frame.drawn();
            }
            if (last && this.#isOn("adaptive") && this.#pacer.wantsFewer(now - last, player.count)) await player.halve();
            last = drawn ? now : 0;
        }
        this.#running = false;
    }

    #size(): [number, number] {
        const { clientWidth, clientHeight } = this.#canvas;
        const most = this.#surface ? Infinity : Math.sqrt(MOST_CPU_PIXELS / (clientWidth * clientHeight));
        const ratio = Math.min(devicePixelRatio, most, LARGEST_SIDE / Math.max(clientWidth, clientHeight));
        return [Math.round(clientWidth * ratio) || 1, Math.round(clientHeight * ratio) || 1];
    }

    #drawPoints(view: View): { drawn: boolean; pushing: boolean } {
        const surface = this.#surface;
        if (!surface) return { drawn: false, pushing: false };
        surface.begin(view[1], view[2]);
        this.#points ??= new WebGlRenderer(this.#player.core!, surface.gl);
        if (this.#changed) this.#points.rehearse();
        this.#changed = false;
        const result = this.#points.draw(view);
        if (result.drawn) surface.present();
        return result;
    }

    async #paint(view: View): Promise<{ drawn: boolean; pushing: boolean }> {
        const spare = this.#spare;
        const [pixels, pushing, changed] = await this.#painter!.ask("paint", view, spare.pop());
        spare.push(pixels);
        resize(this.#canvas, view[1], view[2]);
        this.#canvas.getContext("2d")!.putImageData(new ImageData(new Uint8ClampedArray(pixels), view[1]), 0, 0, ...changed);
        return { drawn: true, pushing };
    }

    close(): void {
        this.#life.abort();
        for (const observer of this.#observers) observer.disconnect();
        this.#painter?.end();
        if (this.#points) this.#player.core?.call("stop_gl");
        this.#surface?.close();
        this.#surface = this.renderer = undefined;
        this.#canvas.remove();
        this.hasDrawn = false;
    }
}
