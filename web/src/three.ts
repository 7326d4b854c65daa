// Particles as an object in a three.js scene, drawn with its camera and tested against its depth.
import {
    BufferGeometry, type Camera, Float32BufferAttribute, LinearSRGBColorSpace, Matrix4, Mesh, MeshBasicMaterial, Object3D, Vector4,
    type WebGLRenderer,
} from "three";
import type { Change } from "./change.js";
import { type Display, Player } from "./player.js";
import { Pointer } from "./pointer.js";
import { meshOf } from "./three-shape.js";
import type { Options, Shape } from "./types.js";
import { WebGlRenderer } from "./webgl.js";

export type { Player };
export type ThreeShape = Shape | Object3D;

class Guest implements Display {
    readonly opened = Promise.resolve();
    readonly #player: Player<ThreeShape>;
    readonly #life = new AbortController();
    readonly #pointer = new Pointer(() => undefined, this.#life.signal);
    #points?: WebGlRenderer;
    #host?: WebGLRenderer;
    #matrix = 0;
    #changed = false;

    constructor(player: Player<ThreeShape>) {
        this.#player = player;
    }

    update(change?: Change): void {
        this.#changed ||= !!change;
        queueMicrotask(() => this.#player.emit("change"));
    }

    draw(host: WebGLRenderer, clipFromScene: Matrix4, interactive: boolean): void {
        const player = this.#player;
        const core = player.core;
        if (!core) return;
        const gl = host.getContext() as WebGL2RenderingContext;
        const { x, y, z: width, w: height } = host.getCurrentViewport(new Vector4());
        const framebuffer = gl.getParameter(gl.FRAMEBUFFER_BINDING) as WebGLFramebuffer | null;
        const uniforms = gl.getIndexedParameter(gl.UNIFORM_BUFFER_BINDING, 0) as WebGLBuffer | null;
        if (this.#host !== host) {
            this.#host = host;
            this.#points = undefined;
            host.domElement.addEventListener("webglcontextrestored", () => this.#points = undefined, { signal: this.#life.signal });
        }
        resetState(host);
        try {
            this.#points ??= new WebGlRenderer(core, gl);
            this.#points.framebuffer = framebuffer;
            this.#points.linear = wantsLinear(host);
            if (this.#changed) this.#points.rehearse();
            this.#changed = false;
            core.floats(this.#matrix ||= core.must("allocate", 64), 16).set(clipFromScene.elements);
            const now = performance.now();
            const pointer: [number, number] = interactive ? this.#pointer.over(host.domElement) : [NaN, NaN];
            const { drawn, pushing } = this.#points.draw([player.tick(now), width, height, 0, 0, 0, ...pointer, now / 1000], this.#matrix, x, y);
            if (!drawn) player.rest();
            if (!drawn || pushing || !player.paused) this.update();
        } finally {
            gl.bindBufferBase(gl.UNIFORM_BUFFER, 0, uniforms);
            gl.bindVertexArray(null);
            resetState(host);
        }
    }

    close(): void {
        this.#life.abort();
        if (this.#points) this.#player.core?.call("stop_gl");
    }
}

/** As for three.js's own materials, every render target but a headset's takes linear light. */
function wantsLinear(host: WebGLRenderer): boolean {
    const target = host.getRenderTarget();
    if (target && !(target as { isXRRenderTarget?: boolean }).isXRRenderTarget) return true;
    return (target?.texture.colorSpace ?? host.outputColorSpace) === LinearSRGBColorSpace;
}

/** Brings GL and what three.js remembers of it back to their defaults, but keeps the target. */
function resetState(host: WebGLRenderer): void {
    const target = [host.getRenderTarget(), host.getActiveCubeFace(), host.getActiveMipmapLevel()] as const;
    const viewport = host.getCurrentViewport(new Vector4());
    host.resetState();
    host.setRenderTarget(...target);
    host.state.viewport(viewport);
}

/** Position, turn and scale it like any object. Shapes are fitted to a size of 1 unless `fit` is "none". */
export class Motes extends Mesh {
    /** The same calls as the element's: morphTo, crumble, set, progress and so on. */
    readonly player: Player<ThreeShape>;
    /** The element's events, and "change" whenever the picture needs drawing again. */
    readonly events: EventTarget = new EventTarget();
    /** Whether the pointer pushes the particles. */
    interactive = true;

    #guest?: Guest;

    constructor(options: Options<ThreeShape> = {}) {
        // three.js calls onBeforeRender only for an object with something to draw, so it gets one empty triangle.
        const nothing = new BufferGeometry().setAttribute("position", new Float32BufferAttribute(9, 3));
        super(nothing, new MeshBasicMaterial({ transparent: true, colorWrite: false, depthWrite: false }));
        this.frustumCulled = false;
        this.player = new Player<ThreeShape>(
            this.events,
            () => this.#guest = new Guest(this.player),
            (shape) => shape instanceof Object3D ? meshOf(shape) : shape,
        );
        void this.player.load(options);
    }

    override onBeforeRender(renderer: WebGLRenderer, _: unknown, camera: Camera): void {
        const clipFromScene = new Matrix4().multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse).multiply(this.matrixWorld);
        try {
            if (clipFromScene.determinant()) this.#guest?.draw(renderer, clipFromScene, this.interactive);
        } catch (error) {
            this.visible = false;
            this.player.report(error);
        }
    }

    /** Frees its memory, here and on the GPU. */
    override dispose(): void {
        this.player.destroy();
        // Object3D has had one only since recent releases.
        (Mesh.prototype as Partial<Mesh>).dispose?.call(this);
        this.geometry.dispose();
        (this.material as MeshBasicMaterial).dispose();
    }
}
