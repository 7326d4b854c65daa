// The buffers, textures and programs of src/render/gpu/device.h, as WebGPU's.
import { link, type Resource } from "./wgsl.js";

/** As mote_texel_format. Depths are copied into plain floats, which any shader can read. */
const FORMATS: GPUTextureFormat[] = ["rgba8unorm", "rgba16float", "rgba32float", "rgba32uint", "r32float"];
/** As mote_wrap. */
const WRAPS: GPUAddressMode[] = ["repeat", "clamp-to-edge", "mirror-repeat"];
/** As mote_buffer_kind. */
const INDICES = 1;

export interface Image {
    texture: GPUTexture;
    view: GPUTextureView;
    sampler?: GPUSampler;
}

export interface Program {
    /** A compute shader, or a vertex shader and a fragment shader. */
    modules: GPUShaderModule[];
    resources: Resource[];
    groupLayout: GPUBindGroupLayout;
    layout: GPUPipelineLayout;
    /** By what they draw into; undefined until compiled. */
    pipelines: Map<string, GPUComputePipeline | GPURenderPipeline | undefined>;
    vertexSize: number;
}

export function makeBuffer(device: GPUDevice, kind: number, size: number): GPUBuffer {
    const { INDEX, STORAGE, VERTEX, COPY_DST } = GPUBufferUsage;
    return device.createBuffer({ size, usage: COPY_DST | (kind === INDICES ? INDEX : STORAGE | VERTEX) });
}

export const imageOf = (texture: GPUTexture): Image => ({ texture, view: texture.createView() });

/** With no levels to be written, it is one that kernels write. */
export function makeImage(device: GPUDevice, format: number, width: number, height: number, levels: number, wrapU: number, wrapV: number): Image {
    const { TEXTURE_BINDING, COPY_DST, STORAGE_BINDING, RENDER_ATTACHMENT } = GPUTextureUsage;
    const usage = TEXTURE_BINDING | (levels ? COPY_DST : STORAGE_BINDING | RENDER_ATTACHMENT);
    return {
        ...imageOf(device.createTexture({ format: FORMATS[format], size: [width, height], mipLevelCount: levels || 1, usage })),
        sampler: device.createSampler({ minFilter: "linear", magFilter: "linear", mipmapFilter: "linear", addressModeU: WRAPS[wrapU], addressModeV: WRAPS[wrapV] }),
    };
}

/** From a float's bits. The number is not negative, nor huge; a tiny one becomes 0. */
const halfOf = (bits: number) => Math.max(((bits + 0x1000) >>> 13) - ((127 - 15) << 10), 0);

/** `read` gives so many 32-bit words of the texels. */
export function writeImage(device: GPUDevice, { texture }: Image, mipLevel: number, read: (count: number) => Uint32Array): void {
    const [width, height] = [texture.width >> mipLevel || 1, texture.height >> mipLevel || 1];
    const words = read(width * height * (texture.format === "rgba8unorm" ? 1 : 4));
    const texels = texture.format === "rgba16float" ? Uint16Array.from(words, halfOf) : words;
    device.queue.writeTexture({ texture, mipLevel }, texels as BufferSource, { bytesPerRow: texels.byteLength / height }, [width, height]);
}

export function makeProgram(device: GPUDevice, texts: string[], vertexSize = 0): Program {
    const stages = texts.length > 1 ? [GPUShaderStage.VERTEX, GPUShaderStage.FRAGMENT] : [GPUShaderStage.COMPUTE];
    const resources: Resource[] = [];
    const modules = texts.map((text, i) => device.createShaderModule({ code: link(text, stages[i], resources) }));
    const groupLayout = device.createBindGroupLayout({ entries: resources.map(({ layout }) => layout) });
    return { modules, resources, groupLayout, layout: device.createPipelineLayout({ bindGroupLayouts: [groupLayout] }), pipelines: new Map(), vertexSize };
}

/** Each member of a vertex is four floats. */
export const vertexLayout = (size: number): GPUVertexBufferLayout => ({
    arrayStride: size,
    attributes: Array.from({ length: size / 16 }, (_, i) => ({ shaderLocation: i, offset: 16 * i, format: "float32x4" })),
});

/** WebGPU can neither resolve depths nor copy a part of them. `part` is its corner and size. */
export const depthCopier = (isMultisampled: boolean): string => `@binding(0)var<uniform>part:vec4f;
@binding(0)var depths:texture${isMultisampled ? "_multisampled" : ""}_2d<f32>;
@binding(0)var result:texture_storage_2d<r32float,write>;
@compute@workgroup_size(16,16)fn entry(@builtin(global_invocation_id)at:vec3u){
let place=(vec2f(at.xy)+.5)/vec2f(textureDimensions(result));
if all(place<vec2f(1)){textureStore(result,at.xy,textureLoad(depths,vec2u(part.xy+part.zw*place),0));}}`;

const PAGE_SIZE = 1 << 18;
/** The least that WebGPU lets a device ask for. */
const ALIGNMENT = 256;
/** More than any block of uniforms. */
export const BLOCK_SIZE = 1 << 13;

/** All of a frame's blocks of uniforms, which are sent together before it runs. */
export class Uniforms {
    /** Where the latest block is. */
    page = 0;
    offset = 0;

    readonly #device: GPUDevice;
    readonly #pages: { buffer: GPUBuffer; bytes: Uint8Array<ArrayBuffer> }[] = [];
    #end = 0;

    constructor(device: GPUDevice) {
        this.#device = device;
    }

    get buffer(): GPUBuffer {
        return this.#pages[this.page].buffer;
    }

    restart(): void {
        this.page = this.#end = 0;
    }

    add(block: Uint8Array): void {
        const fits = this.#end + BLOCK_SIZE <= PAGE_SIZE;
        this.page += fits ? 0 : 1;
        this.offset = fits ? this.#end : 0;
        this.#end = this.offset + Math.ceil(block.length / ALIGNMENT) * ALIGNMENT;
        const { bytes } = this.#pages[this.page] ??= {
            buffer: this.#device.createBuffer({ size: PAGE_SIZE, usage: GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST }),
            bytes: new Uint8Array(PAGE_SIZE),
        };
        bytes.set(block, this.offset);
    }

    send(): void {
        for (const [i, { buffer, bytes }] of this.#pages.slice(0, this.page + 1).entries()) {
            this.#device.queue.writeBuffer(buffer, 0, bytes, 0, i < this.page ? PAGE_SIZE : this.#end);
        }
    }

    destroy(): void {
        for (const { buffer } of this.#pages.splice(0)) buffer.destroy();
    }
}
