// A player's own canvas: it picks the renderer, follows the size, and draws only when there is need.
import type { Change, View } from "./change.js";
import { failure } from "./error.js";
import { fetchAhead } from "./modules.js";
import { Pacer } from "./pacer.js";
import { type Display, type Player, prefersStillness } from "./player.js";
import { Pointer } from "./pointer.js";
import { WebGlRenderer } from "./webgl.js";
import { type Helper, startWorker } from "./workers.js";

const LARGEST_SIDE = 4096;
/** Past this many pixels the processor draws a smaller picture, which the browser enlarges. */
const MOST_CPU_PIXELS = 1.3e6;

let hasGpu: Promise<boolean> | undefined;

function findGpu(): Promise<boolean> {
    const helper = startWorker();
    return helper.ask("hasGpu").finally(helper.end);
}

export class Screen implements Display {
    readonly opened: Promise<void>;
    renderer?: "points" | "cpu";

    readonly #host: HTMLElement;
    readonly #player: Player;
    readonly #canvas = document.createElement("canvas");
    readonly #life = new AbortController();
    readonly #pacer = new Pacer();
    readonly #pointer = new Pointer(() => this.#pointerMoved(), this.#life.signal);
    readonly #observers: (ResizeObserver | IntersectionObserver)[];
    /** The picture that the canvas shows, if it still does. */
    #spare: ArrayBuffer[] = [];
    #gl?: WebGL2RenderingContext | null;
    #points?: WebGlRenderer;
    #painter?: Helper;
    #visible = false;
    #stale = true;
    #running = false;
    #changed = false;

    constructor(host: HTMLElement, root: ShadowRoot, player: Player) {
        this.#host = host;
        this.#player = player;
        const wake = () => this.update();
        const listening = { signal: this.#life.signal };
        this.#observers = [new ResizeObserver(wake), new IntersectionObserver((entries) => {
            this.#visible = entries.at(-1)!.isIntersecting;
            wake();
        })];
        for (const observer of this.#observers) observer.observe(host);
        addEventListener("resize", wake, listening);
        prefersStillness().addEventListener("change", wake, listening);
        document.addEventListener("visibilitychange", () => player.rest(), listening);
        this.#canvas.addEventListener("webglcontextlost", (event) => event.preventDefault(), listening);
        this.#canvas.addEventListener("webglcontextrestored", () => {
            this.#points = undefined;
            wake();
        }, listening);
        this.#canvas.addEventListener("contextrestored", () => {
            this.#spare = [];
            wake();
        }, listening);
        root.append(this.#canvas);
        this.opened = this.#open(host.getAttribute("renderer")?.toLowerCase() ?? "auto");
    }

    async #open(asked: string): Promise<void> {
        if (!/^(auto|points|cpu)$/.test(asked)) throw failure("argument", `renderer: expected auto, points or cpu, not "${asked}"`);
        const wantsGl = asked === "auto" ? await (hasGpu ??= findGpu()) : asked === "points";
        if (this.#life.signal.aborted) return;
        if (wantsGl) this.#gl = this.#canvas.getContext("webgl2", { antialias: false, depth: false });
        this.renderer = this.#gl ? "points" : "cpu";
        if (this.#gl) return;
        if (asked === "points") throw failure("graphics", "this browser has no WebGL 2");
        this.#painter = startWorker();
        await Promise.all([this.#painter.ask("startPainting"), ...["motion", "cpu"].map(fetchAhead)]);
    }

    update(change?: Change): void {
        if (change) this.#painter?.ask("change", change).catch((error: unknown) => this.#player.report(error));
        this.#changed ||= !!change;
        this.#stale = true;
        if (!this.#running) {
            this.#run().catch((error: unknown) => {
                this.#running = false;
                this.#player.report(error);
            });
        }
    }

    #isOn(attribute: string): boolean {
        return this.#host.getAttribute(attribute) !== "false";
    }

    #pointerPlace(): [number, number] {
        return this.#isOn("interactive") && !prefersStillness().matches ? this.#pointer.over(this.#canvas) : [NaN, NaN];
    }

    #pointerMoved(): void {
        if (this.#visible && !this.#running && this.#pointerPlace()[0] >= 0) this.update();
    }

    async #run(): Promise<void> {
        const player = this.#player;
        this.#running = true;
        player.rest();
        for (let last = 0; this.#stale || !player.paused;) {
            const now = await new Promise(requestAnimationFrame);
            if (!player.core || !this.#visible || this.#life.signal.aborted || this.#gl?.isContextLost()) break;
            this.#stale = false;
            const view: View = [player.tick(now), ...this.#size(), ...player.orbit, ...this.#pointerPlace(), now / 1000];
            const { drawn, pushing } = this.#gl ? this.#drawPoints(this.#gl, view) : await this.#paint(view);
            this.#stale ||= pushing || !drawn;
            if (!drawn) player.rest();
            if (last && this.#isOn("adaptive") && this.#pacer.wantsFewer(now - last, player.count)) await player.halve();
            last = drawn ? now : 0;
        }
        this.#running = false;
    }

    #size(): [number, number] {
        const { clientWidth, clientHeight } = this.#canvas;
        const most = this.#gl ? Infinity : Math.sqrt(MOST_CPU_PIXELS / (clientWidth * clientHeight));
        const ratio = Math.min(devicePixelRatio, most, LARGEST_SIDE / Math.max(clientWidth, clientHeight));
        return [Math.round(clientWidth * ratio) || 1, Math.round(clientHeight * ratio) || 1];
    }

    #resize([, width, height]: View): void {
        if (this.#canvas.width !== width || this.#canvas.height !== height) Object.assign(this.#canvas, { width, height });
    }

    #drawPoints(gl: WebGL2RenderingContext, view: View): { drawn: boolean; pushing: boolean } {
        this.#resize(view);
        this.#points ??= new WebGlRenderer(this.#player.core!, gl);
        if (this.#changed) this.#points.rehearse();
        this.#changed = false;
        return this.#points.draw(view);
    }

    async #paint(view: View): Promise<{ drawn: boolean; pushing: boolean }> {
        const spare = this.#spare;
        const [pixels, pushing, changed] = await this.#painter!.ask("paint", view, spare.pop());
        spare.push(pixels);
        this.#resize(view);
        this.#canvas.getContext("2d")!.putImageData(new ImageData(new Uint8ClampedArray(pixels), view[1]), 0, 0, ...changed);
        return { drawn: true, pushing };
    }

    close(): void {
        this.#life.abort();
        for (const observer of this.#observers) observer.disconnect();
        this.#painter?.end();
        this.#gl?.getExtension("WEBGL_lose_context")?.loseContext();
        this.#canvas.remove();
    }
}
