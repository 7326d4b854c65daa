// Draws inside the frame of a three.js renderer that is on WebGL, and leaves that as it found it.
import { Vector4, type WebGLRenderer } from "three";
import type { NodeRenderer } from "./three-webgpu.js";
import type { WebGlDrawer } from "./webgl-drawer.js";

/** Brings GL and what three.js remembers of it back to their defaults, but keeps the target. */
function resetState(host: WebGLRenderer): void {
    const target = [host.getRenderTarget(), host.getActiveCubeFace(), host.getActiveMipmapLevel()] as const;
    const viewport = host.getCurrentViewport(new Vector4());
    host.resetState();
    host.setRenderTarget(...target);
    host.state.viewport(viewport);
}

/** Both return what to do afterwards. */
function borrowFromClassic(host: WebGLRenderer): () => void {
    resetState(host);
    return () => resetState(host);
}

/** A WebGPURenderer falls back to WebGL where it must. */
function borrowFromFallback({ backend }: NodeRenderer, gl: WebGL2RenderingContext): () => void {
    const framebuffer = gl.getParameter(gl.FRAMEBUFFER_BINDING) as WebGLFramebuffer | null;
    const [viewport, scissor] = [gl.VIEWPORT, gl.SCISSOR_BOX].map((name) => gl.getParameter(name) as number[]);
    const scissors = gl.isEnabled(gl.SCISSOR_TEST);
    const { state } = backend;
    const reset = () => {
        state.reset();
        state.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
        state.viewport(...viewport);
        state.scissor(...scissor);
        state.setScissorTest(scissors);
    };
    reset();
    return reset;
}

/** `draw` is given the viewport's size. */
export function visitWebGl(host: WebGLRenderer | NodeRenderer, drawerFor: (gl: WebGL2RenderingContext) => WebGlDrawer, draw: (width: number, height: number) => void): void {
    const gl = host.getContext() as WebGL2RenderingContext;
    const [x, y, width, height] = "backend" in host ? gl.getParameter(gl.VIEWPORT) as number[] : host.getCurrentViewport(new Vector4());
    const framebuffer = gl.getParameter(gl.FRAMEBUFFER_BINDING) as WebGLFramebuffer | null;
    const uniforms = gl.getIndexedParameter(gl.UNIFORM_BUFFER_BINDING, 0) as WebGLBuffer | null;
    const giveBack = "backend" in host ? borrowFromFallback(host, gl) : borrowFromClassic(host);
    // Older releases leave these as their last texture had them.
    for (const setting of [gl.UNPACK_FLIP_Y_WEBGL, gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL]) gl.pixelStorei(setting, false);
    try {
        Object.assign(drawerFor(gl), { framebuffer, corner: [x, y] });
        draw(width, height);
    } finally {
        gl.bindBufferBase(gl.UNIFORM_BUFFER, 0, uniforms);
        gl.bindVertexArray(null);
        giveBack();
    }
}
