// Draws a player inside three.js's frame.
import { LinearSRGBColorSpace, type Matrix4, type WebGLRenderer } from "three";
import type { Change, View } from "./change.js";
import type { Core } from "./core.js";
import { type Drawer, Layer } from "./drawer.js";
import type { Display, Player } from "./player.js";
import { AWAY, Pointer, type PointerState } from "./pointer.js";
import { visitWebGl } from "./three-webgl.js";
import { type NodeRenderer, visitWebGpu } from "./three-webgpu.js";
import type * as WebGl from "./webgl.js";
import type * as WebGpu from "./webgpu.js";

type Host = WebGLRenderer | NodeRenderer;

const deviceOf = (host: Host) => "backend" in host ? host.backend.device : undefined;

/** As for three.js's own materials, every render target but a headset's takes linear light. */
function layerFor(host: Host): Layer {
    const target = host.getRenderTarget();
    if (target && !(target as { isXRRenderTarget?: boolean }).isXRRenderTarget) return Layer.LinearParticles;
    // A WebGPURenderer encodes afterwards.
    return "backend" in host || (target?.texture.colorSpace ?? host.outputColorSpace) === LinearSRGBColorSpace ? Layer.LinearParticles : Layer.Particles;
}

export class Guest<S> implements Display {
    readonly opened = Promise.resolve();
    /** How many times the scene itself has changed. */
    revision = 0;

    readonly #player: Player<S>;
    readonly #life = new AbortController();
    readonly #pointer = new Pointer(() => this.#pointerMoved(), this.#life.signal);
    /** Each once it is fetched, and its part of the module linked. */
    #webgl?: typeof WebGl;
    #webgpu?: typeof WebGpu;
    #drawer?: Drawer;
    #host?: Host;
    #matrix = 0;
    #rehearsed = 0;
    #interactive = false;
    #isAnnounced = false;

    constructor(player: Player<S>, host?: Host) {
        this.#player = player;
        if (host) this.#meet(host);
    }

    /** If nothing has tried to draw it yet, either kind of renderer may, and must not be kept waiting. */
    async link(core: Core): Promise<void> {
        const host = this.#host;
        await Promise.all([
            core.need("motion"),
            (!host || !deviceOf(host)) && Promise.all([import("./webgl.js"), core.need("webgl")]).then(([script]) => this.#webgl = script),
            (host ? deviceOf(host) : "gpu" in navigator) && Promise.all([import("./webgpu.js"), core.need("webgpu")]).then(([script]) => this.#webgpu = script),
        ]);
    }

    update(change?: Change): void {
        if (change && change[0] !== "show") this.revision++;
        if (this.#isAnnounced) return;
        this.#isAnnounced = true;
        queueMicrotask(() => {
            this.#isAnnounced = false;
            this.#player.emit("change");
        });
    }

    #pointerMoved(): void {
        if (this.#host && this.#interactive && this.#pointer.isOver(this.#host.domElement)) this.update();
    }

    draw(host: Host, clipFromScene: Matrix4, interactive: boolean): void {
        const { clock } = this.#player;
        this.#interactive = interactive;
        const pointer = interactive ? this.#pointer.read(host.domElement) : AWAY;
        clock.tick(performance.now());
        if (this.#drawInto(host, clipFromScene, layerFor(host), pointer) || clock.isLive) this.update();
    }

    drawShadow(host: Host, clipFromScene: Matrix4): void {
        this.#drawInto(host, clipFromScene, Layer.Depth, AWAY);
    }

    /** Returns whether the pointer still moves particles. */
    #drawInto(host: Host, clipFromScene: Matrix4, layer: Layer, pointer: PointerState): boolean {
        const { core, clock } = this.#player;
        if (this.#host !== host) this.#meet(host);
        const device = deviceOf(host);
        if (!core || !(device ? this.#webgpu : this.#webgl)) return false;
        let pushing = false;
        const draw = (width: number, height: number) => {
            const drawer = Object.assign(this.#drawer!, { layer, waits: true });
            if (this.#rehearsed !== this.revision) drawer.rehearse();
            this.#rehearsed = this.revision;
            core.floats(this.#matrix ||= core.must("allocate", 64), 16).set(clipFromScene.elements);
            // A shadow has no pointer of its own, and must not disturb the picture's.
            const now = layer === Layer.Depth ? NaN : performance.now() / 1000;
            const view: View = [clock.time, width, height, clock.idle, 0, 0, 0, ...pointer, now];
            ({ pushing } = drawer.draw(view, this.#matrix));
        };
        if (device) visitWebGpu(host as NodeRenderer, (this.#drawer ??= new this.#webgpu!.WebGpuDrawer(core, device)) as WebGpu.WebGpuDrawer, draw);
        else visitWebGl(host, (gl) => (this.#drawer ??= new this.#webgl!.WebGlDrawer(core, gl)) as WebGl.WebGlDrawer, draw);
        return pushing;
    }

    #meet(host: Host): void {
        const { core } = this.#player;
        this.#host = host;
        this.#drawer = undefined;
        host.domElement.addEventListener("webglcontextrestored", () => this.#drawer = undefined, this.#life);
        if (core && !(deviceOf(host) ? this.#webgpu : this.#webgl)) this.link(core).then(() => this.update(), (error: unknown) => this.#player.report(error));
    }

    close(): void {
        this.#life.abort();
        this.#drawer?.stop();
        this.#drawer = undefined;
    }
}
