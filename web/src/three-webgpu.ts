// Draws inside the frame of a WebGPURenderer. Kernels must read the depths drawn so far, so its pass is ended and
// sent, and begun again afterwards. three.js has no public way to do that; these are the parts of it that are used.
import type { Texture, Vector4, WebGLRenderer } from "three";
import type { Target, WebGpuDrawer } from "./webgpu-drawer.js";

interface RenderContext {
    width: number;
    height: number;
    textures: Texture[] | null;
    depth: boolean;
    stencil: boolean;
    depthTexture: Texture | null;
    activeCubeFace: number;
    viewport: boolean;
    viewportValue: Vector4;
    scissor: boolean;
    scissorValue: Vector4;
}

interface Recording {
    encoder: GPUCommandEncoder;
    currentPass?: GPURenderPassEncoder | null;
    descriptor: GPURenderPassDescriptor & { colorAttachments: GPURenderPassColorAttachment[] };
    currentSets: object;
}

interface Backend {
    /** Only on WebGPU. */
    device?: GPUDevice;
    get: ((context: RenderContext) => Recording) & ((texture: Texture) => { texture: GPUTexture; msaaTextures?: GPUTexture[] });
    utils: { getCurrentColorFormat: (context: RenderContext) => GPUTextureFormat; getSampleCountRenderContext: (context: RenderContext) => number };
    textureUtils: { getDepthBuffer: (depth: boolean, stencil: boolean) => GPUTexture };
    updateViewport: (context: RenderContext) => void;
    updateScissor: (context: RenderContext) => void;
    _resetRenderContextData?: (recording: Recording) => void;
    /** Only on WebGL. */
    state: Record<"reset" | "bindFramebuffer" | "viewport" | "scissor" | "setScissorTest", (...args: unknown[]) => void>;
}

export interface NodeRenderer extends Pick<WebGLRenderer, "domElement" | "getRenderTarget" | "getContext" | "outputColorSpace"> {
    backend: Backend;
    reversedDepthBuffer?: boolean;
    _currentRenderContext: RenderContext;
}

function depthOf(backend: Backend, context: RenderContext, view: GPUTextureView): Target["depth"] {
    const own = context.depthTexture && backend.get(context.depthTexture);
    const apart = own?.msaaTextures?.[context.activeCubeFace];
    const texture = apart ?? own?.texture ?? backend.textureUtils.getDepthBuffer(context.depth, context.stencil);
    const baseArrayLayer = texture.depthOrArrayLayers > 1 ? context.activeCubeFace : 0;
    return { texture, view, readable: texture.createView({ aspect: "depth-only", dimension: "2d", baseArrayLayer, arrayLayerCount: 1, mipLevelCount: 1 }) };
}

function targetOf({ backend, reversedDepthBuffer, _currentRenderContext: context }: NodeRenderer): Target {
    const { colorAttachments, depthStencilAttachment: depth } = backend.get(context).descriptor;
    const color = colorAttachments.at(0);
    return {
        color: color && { view: color.view as GPUTextureView, format: backend.utils.getCurrentColorFormat(context) },
        depth: depth && depthOf(backend, context, depth.view as GPUTextureView),
        samples: backend.utils.getSampleCountRenderContext(context) > 1 ? 4 : 1,
        viewport: context.viewport ? context.viewportValue.toArray() : [0, 0, context.width, context.height],
        scissor: context.scissor ? context.scissorValue.toArray() : undefined,
        isReversed: reversedDepthBuffer,
    };
}

function resume(backend: Backend, context: RenderContext): void {
    const recording = backend.get(context);
    const { descriptor } = recording;
    for (const color of descriptor.colorAttachments) color.loadOp = "load";
    if (context.depth) descriptor.depthStencilAttachment!.depthLoadOp = "load";
    if (context.stencil) descriptor.depthStencilAttachment!.stencilLoadOp = "load";
    recording.encoder = backend.device!.createCommandEncoder();
    recording.currentPass = recording.encoder.beginRenderPass(descriptor);
    recording.currentSets = { attributes: {}, bindingGroups: [], pipeline: null, index: null };
    backend._resetRenderContextData?.(recording);
    if (context.viewport) backend.updateViewport(context);
    if (context.scissor) backend.updateScissor(context);
}

/** `draw` is given the size of picture to draw: the viewport's, unless the device's buffers are too small for that. */
export function visitWebGpu(host: NodeRenderer, drawer: WebGpuDrawer, draw: (width: number, height: number) => void): void {
    const { backend, _currentRenderContext: context } = host;
    const { currentPass, encoder } = backend.get(context);
    // As while it only compiles.
    if (!currentPass) return;
    const [, , width, height] = (drawer.host = targetOf(host)).viewport;
    const scale = Math.min(Math.sqrt(drawer.mostPixels / (width * height)), 1);
    currentPass.end();
    drawer.device.queue.submit([encoder.finish()]);
    try {
        draw(Math.floor(width * scale) || 1, Math.floor(height * scale) || 1);
    } finally {
        resume(backend, context);
    }
}
