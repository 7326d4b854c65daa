// A player's own canvas: it picks the renderer, follows the size, and draws only when there is need.
import type { Change, View } from "./change.js";
import { prefersStillness } from "./clock.js";
import { type Core, patiently } from "./core.js";
import { type Outcome, resize, type Surface } from "./drawer.js";
import { asFailure, failure } from "./error.js";
import { fetchAhead, isFetched } from "./modules.js";
import { Pacer } from "./pacer.js";
import type { Display, Player } from "./player.js";
import { AWAY, Pointer } from "./pointer.js";
import { distrust, isWorthUsing, openSurface, type RendererName, RENDERERS } from "./surfaces.js";
import { type Helper, isAnyWorking, startWorker } from "./workers.js";

const LARGEST_SIDE = 4096;
/** Past this many pixels the processor draws a smaller picture, which the browser enlarges. */
const MOST_CPU_PIXELS = 1.3e6;
/** A count that was left to us grows to at most this many a pixel. */
const MOST_A_PIXEL = 3;
const MOST_LOSSES = 3;
const LONGEST_WAIT_MS = 3000;
const FADE_MS = 300;

/** What a screen needs of its element. */
export interface Frame {
    host: HTMLElement;
    /** Where the canvas goes. */
    parent: Element;
    /** Called for the first picture. */
    drawn: () => void;
    /** Asks for a new screen, and the scene again. */
    restart: () => void;
    /** Whether a fast device may be given more than the default count. */
    grows?: boolean;
}

/** A change that waits for its shaders. */
interface Coming {
    change: () => void;
    undo: () => void;
    ready: () => void;
}

export class Screen implements Display {
    opened: Promise<void>;
    renderer?: RendererName;
    hasDrawn = false;

    readonly #frame: Frame;
    readonly #player: Player;
    readonly #asked: string;
    readonly #life = new AbortController();
    readonly #pacer = new Pacer();
    readonly #pointer = new Pointer(() => this.#pointerMoved(), this.#life.signal);
    readonly #observers: (ResizeObserver | IntersectionObserver)[];
    #canvas = document.createElement("canvas");
    /** The picture that the canvas shows, if it still does. */
    #spare: ArrayBuffer[] = [];
    #surface?: Surface;
    #coming?: Coming;
    #painter?: Helper;
    #visible = false;
    #stale = true;
    #running = false;
    #changed = false;
    #isRecounting = false;
    #losses = 0;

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
        frame.parent.append(this.#canvas);
        this.opened = this.#open();
    }

    async #open(): Promise<void> {
        const asked = this.#asked;
        if (asked !== "auto" && !RENDERERS.includes(asked as RendererName)) throw failure("argument", `renderer: expected auto, compute, points or cpu, not "${asked}"`);
        for (const name of RENDERERS) {
            if (asked === "auto" ? !await isWorthUsing(name) : asked !== name) continue;
            if (name === "cpu") return this.#startPainting();
            const surface = await openSurface(name, this.#canvas, (error, isLost) => error ? this.#fail(error, isLost) : this.update());
            if (this.#life.signal.aborted) return surface?.close();
            if (!surface) continue;
            this.#surface = surface;
            this.renderer = name;
            return;
        }
        throw failure("graphics", asked === "points" ? "this browser has no WebGL 2" : "this browser, or this exported page, has no WebGPU");
    }

    async #startPainting(): Promise<void> {
        if (this.#life.signal.aborted) return;
        // A painter has to be told of every change, from the first.
        if (this.#player.core) return this.#frame.restart();
        this.renderer = "cpu";
        this.#canvas.addEventListener("contextrestored", () => {
            this.#spare = [];
            this.update();
        }, this.#life);
        this.#painter = startWorker();
        await Promise.all([this.#painter.ask("startPainting"), ...["motion", "cpu"].map(fetchAhead)]);
    }

    async link(core: Core): Promise<void> {
        if (this.#surface) await core.need(this.#surface.part);
    }

    update(change?: Change): void {
        if (change) this.#painter?.ask("change", change, isFetched("riding")).catch((error: unknown) => this.#player.report(error));
        if (change?.[0] === "take_scene") this.#stopWaiting();
        this.#changed ||= !!change;
        this.#stale = true;
        if (!this.#running) void this.#run();
    }

    /** Where `auto` chose a driver that turns out not to work, the next best takes over. One asked for gets a new device. */
    #fail(error: unknown, isLost = false): void {
        const isAuto = this.#asked === "auto";
        if (!this.#surface || !(isAuto || (isLost && this.#losses++ < MOST_LOSSES)) || asFailure(error).kind !== "graphics") return this.#player.report(error);
        if (isAuto) distrust(this.renderer!);
        this.#surface.close();
        this.#surface = this.renderer = undefined;
        // A canvas keeps its first kind of context.
        this.#canvas.replaceWith(this.#canvas = document.createElement("canvas"));
        this.#changed = true;
        this.opened = this.#open();
        this.opened.then(() => this.update(), (next: unknown) => this.#player.report(next));
    }

    async readyFor(change: () => void, undo: () => void): Promise<void> {
        this.#stopWaiting();
        if (!this.#visible || !this.hasDrawn || document.hidden) return;
        // Frames may stop coming, as when the page is hidden meanwhile.
        const timer = setTimeout(() => this.#stopWaiting(), LONGEST_WAIT_MS);
        await new Promise<void>((ready) => {
            this.#coming = { change, undo, ready };
            this.update();
        });
        clearTimeout(timer);
    }

    #stopWaiting(): void {
        this.#coming?.ready();
        this.#coming = undefined;
    }

    get adapts(): boolean {
        return this.#isOn("adaptive");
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
        this.#running = true;
        try {
            await this.#drawWhileLive();
        } catch (error) {
            this.#fail(error);
        }
        this.#running = false;
        this.#stopWaiting();
    }

    async #drawWhileLive(): Promise<void> {
        const player = this.#player;
        const { clock } = player;
        clock.rest();
        for (let last = 0; this.#stale || clock.isLive;) {
            const now = await new Promise(requestAnimationFrame);
            const { core } = player;
            if (!core || !this.#visible || !this.renderer) return;
            this.#stale = false;
            const pointer = this.#feelsPointer ? this.#pointer.read(this.#canvas) : AWAY;
            const view: View = [clock.tick(now), ...this.#size(), clock.idle, ...player.orbit, ...pointer, now / 1000];
            const outcome = await (this.#painter ? this.#paint(view) : patiently(() => this.#drawOnGpu(core, view)));
            if (!outcome) return;
            const { drawn, pushing } = outcome;
            if (drawn) this.#welcomeComing(core, view);
            this.#stale ||= pushing || !drawn || !!this.#coming;
            if (!drawn) clock.rest();
            if (drawn && !this.hasDrawn && !this.#life.signal.aborted) {
                this.hasDrawn = true;
                this.#frame.drawn();
            }
            if (last && this.adapts) this.#pace(core, now - last, view[1] * view[2]);
            last = drawn ? now : 0;
        }
    }

    #pace(core: Core, ms: number, pixels: number): void {
        if (this.#isRecounting || isAnyWorking()) return this.#pacer.rest();
        const body = core.call("largest_body");
        const [count, asked] = ["particle_count", "asked_count"].map((name) => core.call(name, body));
        const most = Math.min(core.call("most_count"), Math.max(asked, this.#frame.grows && this.#surface ? MOST_A_PIXEL * pixels : 0));
        const verdict = this.#pacer.judge(ms, count, asked, most);
        if (!verdict) return;
        this.#isRecounting = true;
        this.#player.recount(verdict, count < asked).catch((error: unknown) => this.#player.report(error)).finally(() => this.#isRecounting = false);
    }

    /** Straight after a frame, while the canvas can still be copied. */
    #welcomeComing(core: Core, view: View): void {
        const coming = this.#coming;
        if (!coming || this.#life.signal.aborted) return;
        const drawer = this.#surface?.drawer(core);
        coming.change();
        try {
            if (drawer && !drawer.isReadyFor(view)) return;
        } finally {
            coming.undo();
        }
        // In flight no two frames share their grains anyway, and a still would show as a ghost.
        if (this.#player.paused || !this.#player.timeline.isMovingAt(view[0])) this.#fadeFromStill();
        this.#stopWaiting();
    }

    #fadeFromStill(): void {
        const canvas = this.#canvas;
        const still = Object.assign(document.createElement("canvas"), { width: canvas.width, height: canvas.height });
        still.getContext("2d")!.drawImage(canvas, 0, 0);
        still.style.mixBlendMode = "plus-lighter";
        canvas.after(still);
        canvas.animate({ opacity: [0, 1] }, FADE_MS);
        still.animate({ opacity: [1, 0] }, { duration: FADE_MS, fill: "forwards" }).onfinish = () => still.remove();
    }

    #size(): [number, number] {
        const { clientWidth, clientHeight } = this.#canvas;
        // With room for rounding up.
        const most = Math.sqrt((this.#surface ? 0.99 * this.#surface.mostPixels : MOST_CPU_PIXELS) / (clientWidth * clientHeight));
        const ratio = Math.min(devicePixelRatio, most, LARGEST_SIDE / Math.max(clientWidth, clientHeight));
        return [Math.round(clientWidth * ratio) || 1, Math.round(clientHeight * ratio) || 1];
    }

    #drawOnGpu(core: Core, view: View): Outcome | undefined {
        const surface = this.#surface;
        const drawer = surface?.drawer(core);
        if (!surface || !drawer) return;
        surface.begin(view[1], view[2]);
        if (this.#changed) drawer.rehearse();
        this.#changed = false;
        const outcome = drawer.draw(view);
        if (outcome.drawn) surface.present?.();
        return outcome;
    }

    async #paint(view: View): Promise<Outcome> {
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
        this.#stopWaiting();
        this.#surface?.close();
        this.#surface = this.renderer = undefined;
        this.#canvas.remove();
        this.hasDrawn = false;
    }
}
