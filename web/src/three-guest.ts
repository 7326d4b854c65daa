// Draws a player inside three.js's frame, and leaves the renderer as it found it.
import { LinearSRGBColorSpace, type Matrix4, Vector4, type WebGLRenderer } from "three";
import type { Change, View } from "./change.js";
import type { Display, Player } from "./player.js";
import { AWAY, Pointer, type PointerState } from "./pointer.js";
import { Layer, WebGlRenderer } from "./webgl.js";

/** As for three.js's own materials, every render target but a headset's takes linear light. */
function layerFor(host: WebGLRenderer): Layer {
    const target = host.getRenderTarget();
    if (target && !(target as { isXRRenderTarget?: boolean }).isXRRenderTarget) return Layer.LinearParticles;
    return (target?.texture.colorSpace ?? host.outputColorSpace) === LinearSRGBColorSpace ? Layer.LinearParticles : Layer.Particles;
}

/** Brings GL and what three.js remembers of it back to their defaults, but keeps the target. */
function resetState(host: WebGLRenderer): void {
    const target = [host.getRenderTarget(), host.getActiveCubeFace(), host.getActiveMipmapLevel()] as const;
    const viewport = host.getCurrentViewport(new Vector4());
    host.resetState();
    host.setRenderTarget(...target);
    host.state.viewport(viewport);
}

export class Guest<S> implements Display {
    readonly opened = Promise.resolve();
    /** How many times the scene itself has changed. */
    revision = 0;

    readonly #player: Player<S>;
    readonly #life = new AbortController();
    readonly #pointer = new Pointer(() => this.#pointerMoved(), this.#life.signal);
    #points?: WebGlRenderer;
    #host?: WebGLRenderer;
    #matrix = 0;
    #rehearsed = 0;
    #interactive = false;
    #isAnnounced = false;

    constructor(player: Player<S>) {
        this.#player = player;
    }

    update(change?: Change): void {
        if (change) this.revision++;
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

    draw(host: WebGLRenderer, clipFromScene: Matrix4, interactive: boolean): void {
        const { clock } = this.#player;
        this.#interactive = interactive;
        const pointer = interactive ? this.#pointer.read(host.domElement) : AWAY;
        clock.tick(performance.now());
        if (this.#drawInto(host, clipFromScene, layerFor(host), pointer) || clock.isLive) this.update();
    }

    drawShadow(host: WebGLRenderer, clipFromScene: Matrix4): void {
        this.#drawInto(host, clipFromScene, Layer.Depth, AWAY);
    }

    /** Returns whether the pointer still moves particles. */
    #drawInto(host: WebGLRenderer, clipFromScene: Matrix4, layer: Layer, pointer: PointerState): boolean {
        const { core, clock } = this.#player;
        if (!core) return false;
        const gl = host.getContext() as WebGL2RenderingContext;
        const { x, y, z: width, w: height } = host.getCurrentViewport(new Vector4());
        const framebuffer = gl.getParameter(gl.FRAMEBUFFER_BINDING) as WebGLFramebuffer | null;
        const uniforms = gl.getIndexedParameter(gl.UNIFORM_BUFFER_BINDING, 0) as WebGLBuffer | null;
        if (this.#host !== host) {
            this.#host = host;
            this.#points = undefined;
            host.domElement.addEventListener("webglcontextrestored", () => this.#points = undefined, this.#life);
        }
        resetState(host);
        // Older releases leave these as their last texture had them.
        for (const setting of [gl.UNPACK_FLIP_Y_WEBGL, gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL]) gl.pixelStorei(setting, false);
        try {
            this.#points ??= new WebGlRenderer(core, gl);
            Object.assign(this.#points, { framebuffer, layer, waits: true });
            if (this.#rehearsed !== this.revision) this.#points.rehearse();
            this.#rehearsed = this.revision;
            core.floats(this.#matrix ||= core.must("allocate", 64), 16).set(clipFromScene.elements);
            // A shadow has no pointer of its own, and must not disturb the picture's.
            const now = layer === Layer.Depth ? NaN : performance.now() / 1000;
            const view: View = [clock.time, width, height, clock.idle, 0, 0, 0, ...pointer, now];
            return this.#points.draw(view, this.#matrix, x, y).pushing;
        } finally {
            gl.bindBufferBase(gl.UNIFORM_BUFFER, 0, uniforms);
            gl.bindVertexArray(null);
            resetState(host);
        }
    }

    close(): void {
        this.#life.abort();
        if (this.#points) this.#player.core?.call("stop_gl");
        this.#points = undefined;
    }
}
