// The device of web/wasm/webgpu.c. A frame is recorded as C plans it, and sent unless it met an unfinished shader.
import type { Core, Functions } from "./core.js";
import { Drawer } from "./drawer.js";
import { failure } from "./error.js";
import {
    BLOCK_SIZE, depthCopier, type Image, imageOf, makeBuffer, makeImage, makeProgram, type Program, Uniforms, vertexLayout, writeImage,
} from "./webgpu-objects.js";
import type { Resource } from "./wgsl.js";

/** Names that C does not choose. */
const CANVAS = 1;
const COPIED_DEPTHS = 2;
/** Three slices of four sums. */
const BYTES_A_PIXEL = 48;
/** Sizes and offsets are 32 bits in C. */
const LARGEST_BLOCK = 2 ** 31 - 4;
const OVER: GPUBlendComponent = { operation: "add", srcFactor: "one", dstFactor: "one-minus-src-alpha" };

/** Where triangles go. */
export interface Target {
    color?: { view: GPUTextureView; resolveTarget?: GPUTextureView; format: GPUTextureFormat };
    /** `readable` is a view of the depths alone. */
    depth?: Image & { readable: GPUTextureView };
    samples: number;
    viewport: [x: number, y: number, width: number, height: number];
    scissor?: [x: number, y: number, width: number, height: number];
    isReversed?: boolean;
}

const largestBlock = ({ limits }: GPUDevice) => Math.min(limits.maxStorageBufferBindingSize, limits.maxBufferSize, LARGEST_BLOCK);
export const mostPixels = (device: GPUDevice): number => largestBlock(device) / BYTES_A_PIXEL;

export class WebGpuDrawer extends Drawer {
    /** Gives the texture for the finished picture. */
    canvas?: () => GPUTexture;
    /** For the other layers. */
    host?: Target;
    /** Told of a failure, which comes after the frame that caused it. */
    failed?: (error: Error) => void;
    readonly device: GPUDevice;

    readonly #objects = new Map<number, GPUBuffer | Image | Program>();
    readonly #groups = new Map<string, GPUBindGroup>();
    /** By kind and slot, the name of what is bound. */
    readonly #bound: Record<Resource["kind"], number[]>;
    /** What takes the place of a binding that a variant names and never reads. */
    readonly #blanks = new Map<string, number>();
    readonly #uniforms: Uniforms;
    readonly #copiers: number[] = [];
    #named = COPIED_DEPTHS;
    #program = 0;
    #encoder?: GPUCommandEncoder;
    #computing?: GPUComputePassEncoder;
    #drawing?: GPURenderPassEncoder;
    #target?: Target;
    /** For models: the color and the depth. */
    #samples: Image[] = [];
    #isWatching = false;
    #failure?: Error;

    constructor(core: Core, device: GPUDevice) {
        super(core);
        this.device = device;
        this.#uniforms = new Uniforms(device);
        const units: number[] = [];
        this.#bound = { uniform: [], buffer: [], result: [], texture: units, sampler: units };
        Object.assign(core.imports, this.#calls());
        core.call("start_webgpu", core.copy(WGSL_BUNDLES), device.limits.maxTextureDimension2D, largestBlock(device), device.limits.maxComputeWorkgroupStorageSize);
    }

    get mostPixels(): number {
        return mostPixels(this.device);
    }

    stop(): void {
        this.core.call("stop_webgpu");
        for (const name of this.#blanks.values()) this.#drop(name);
        for (const { texture } of this.#samples) texture.destroy();
        this.#uniforms.destroy();
    }

    protected render(): void {
        if (this.#failure) throw this.#failure;
        const encoder = this.#encoder = this.device.createCommandEncoder();
        this.#uniforms.restart();
        try {
            // Where a host has no depths they read as 0, which hides nothing only if that is the furthest.
            this.core.must("draw_webgpu", this.layer, !!this.host?.isReversed || !this.host?.depth);
            this.#endPass();
            if (this.held) return;
            this.#uniforms.send();
            this.device.queue.submit([encoder.finish()]);
        } finally {
            this.#computing = this.#drawing = undefined;
            if (this.#isWatching) void this.#stopWatching();
        }
    }

    /** A frame that makes nothing new does as an earlier one did, so only the others are watched for errors. */
    #watch(): void {
        if (this.#isWatching) return;
        this.#isWatching = true;
        this.device.pushErrorScope("validation");
        this.device.pushErrorScope("out-of-memory");
    }

    async #stopWatching(): Promise<void> {
        this.#isWatching = false;
        const errors = await Promise.all([this.device.popErrorScope(), this.device.popErrorScope()]).catch(() => []);
        for (const error of errors) if (error) this.#fail(error);
    }

    #fail({ message }: { message: string }): void {
        this.#failure ??= failure("graphics", `WebGPU: ${message}`);
        this.failed?.(this.#failure);
    }

    #add(make: () => GPUBuffer | Image | Program): number {
        this.#watch();
        this.#objects.set(++this.#named, make());
        return this.#named;
    }

    #drop(name: number): void {
        const object = this.#objects.get(name) as Partial<GPUBuffer & Image> | undefined;
        (object?.texture ?? object)?.destroy?.();
        this.#objects.delete(name);
        this.#groups.clear();
    }

    #buffer(name: number): GPUBuffer {
        return this.#objects.get(name) as GPUBuffer;
    }

    #image(name: number): Image {
        return name === CANVAS ? imageOf(this.canvas!()) : this.#objects.get(name) as Image;
    }

    #endPass(): void {
        (this.#computing ?? this.#drawing)?.end();
        this.#computing = this.#drawing = undefined;
    }

    /** Of the program in use. Undefined if the frame is held, for this one or an earlier one. */
    #pipeline<Pipeline extends GPUComputePipeline | GPURenderPipeline>(key: string, now: (program: Program) => Pipeline, soon: (program: Program) => Promise<Pipeline>): Pipeline | undefined {
        const program = this.#objects.get(this.#program) as Program;
        const { pipelines } = program;
        if (!pipelines.has(key)) {
            this.#watch();
            pipelines.set(key, this.waits ? now(program) : undefined);
            if (!this.waits) soon(program).then((made) => pipelines.set(key, made), (error: unknown) => this.#fail(error as Error));
        }
        if (!pipelines.get(key)) this.holdForShader();
        return this.held ? undefined : pipelines.get(key) as Pipeline;
    }

    /** What a kernel writes, it may not also have bound for reading. */
    #nameFor({ kind, slot, layout }: Resource, written?: number): number {
        const name = this.#bound[kind][slot];
        if (kind === "uniform") return this.#uniforms.page;
        if (kind === "result" || (this.#objects.has(name) && name !== written)) return name;
        const isWhole = layout.texture?.sampleType === "uint";
        const key = kind === "buffer" ? `${slot}` : `${isWhole}`;
        if (!this.#blanks.has(key)) this.#blanks.set(key, this.#add(() => kind === "buffer" ? makeBuffer(this.device, 0, 16) : makeImage(this.device, isWhole ? 3 : 0, 1, 1, 1, 0, 0)));
        return this.#blanks.get(key)!;
    }

    #bind(pass: GPUComputePassEncoder | GPURenderPassEncoder): void {
        const { resources, groupLayout } = this.#objects.get(this.#program) as Program;
        const written = resources.some(({ kind }) => kind === "result") ? this.#bound.result[0] : undefined;
        const names = resources.map((resource) => this.#nameFor(resource, written));
        const key = `${this.#program} ${names.join()}`;
        const group = this.#groups.get(key) ?? this.device.createBindGroup({
            layout: groupLayout,
            entries: resources.map(({ kind }, binding) => ({
                binding,
                resource: kind === "uniform"
                    ? { buffer: this.#uniforms.buffer, size: BLOCK_SIZE }
                    : kind === "buffer"
                        ? { buffer: this.#buffer(names[binding]) }
                        : this.#image(names[binding])[kind === "sampler" ? "sampler" : "view"]!,
            })),
        });
        const changesEveryFrame = resources.some(({ kind }, i) => kind !== "uniform" && names[i] <= COPIED_DEPTHS);
        if (!changesEveryFrame) this.#groups.set(key, group);
        pass.setBindGroup(0, group, resources.filter(({ kind }) => kind === "uniform").map(() => this.#uniforms.offset));
    }

    #dispatch(across: number, down: number): void {
        const describe = ({ layout, modules: [module] }: Program) => ({ layout, compute: { module } });
        const pipeline = this.#pipeline("", (program) => this.device.createComputePipeline(describe(program)), (program) => this.device.createComputePipelineAsync(describe(program)));
        if (!pipeline) return;
        if (!this.#computing) this.#endPass();
        const pass = this.#computing ??= this.#encoder!.beginComputePass();
        pass.setPipeline(pipeline);
        this.#bind(pass);
        pass.dispatchWorkgroups(across, down);
    }

    #samplesOf({ texture: { width, height, format }, view: resolveTarget }: Image): Target {
        if (this.#samples[0]?.texture.width !== width || this.#samples[0].texture.height !== height) {
            for (const { texture } of this.#samples) texture.destroy();
            const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.TEXTURE_BINDING;
            this.#samples = [format, "depth32float" as const].map((own) => imageOf(this.device.createTexture({ size: [width, height], format: own, sampleCount: 4, usage })));
        }
        const [{ view }, depth] = this.#samples;
        return { color: { view, resolveTarget, format }, depth: { ...depth, readable: depth.view }, samples: 4, viewport: [0, 0, width, height] };
    }

    #aim(light: number, hasColor: number, hasDepth: number): void {
        const whole = light ? this.#samplesOf(this.#image(light)) : this.host!;
        const { color, depth, viewport, scissor } = this.#target = { ...whole, color: hasColor ? whole.color : undefined, depth: hasDepth ? whole.depth : undefined };
        const loadOp = light ? "clear" : "load";
        this.#endPass();
        if (this.held || !(color ?? depth)) return;
        const stencil = depth?.texture.format.includes("stencil") ? { stencilLoadOp: "load", stencilStoreOp: "store" } as const : {};
        const pass = this.#drawing = this.#encoder!.beginRenderPass({
            colorAttachments: color ? [{ ...color, loadOp, storeOp: "store" }] : [],
            depthStencilAttachment: depth && { view: depth.view, depthLoadOp: loadOp, depthClearValue: 1, depthStoreOp: "store", ...stencil },
        });
        pass.setViewport(...viewport, 0, 1);
        if (scissor) pass.setScissorRect(...scissor);
    }

    #draw(vertices: number, indices: number, first: number, count: number): void {
        const { color, depth, samples, isReversed } = this.#target!;
        if (!(color ?? depth)) return;
        const describe = ({ layout, modules, vertexSize }: Program): GPURenderPipelineDescriptor => ({
            layout,
            vertex: { module: modules[0], buffers: vertices ? [vertexLayout(vertexSize)] : [] },
            fragment: { module: modules[1], targets: color ? [{ format: color.format, blend: this.host && { color: OVER, alpha: OVER } }] : [] },
            depthStencil: depth && { format: depth.texture.format, depthWriteEnabled: true, depthCompare: isReversed ? "greater" : "less" },
            multisample: { count: samples },
        });
        const key = [color?.format, depth?.texture.format, samples].join();
        const pipeline = this.#pipeline(key, (program) => this.device.createRenderPipeline(describe(program)), (program) => this.device.createRenderPipelineAsync(describe(program)));
        const pass = this.#drawing;
        if (!pipeline || !pass) return;
        pass.setPipeline(pipeline);
        this.#bind(pass);
        if (!vertices) return pass.draw(3 * count);
        pass.setVertexBuffer(0, this.#buffer(vertices));
        pass.setIndexBuffer(this.#buffer(indices), "uint32");
        pass.drawIndexed(3 * count, 1, 3 * first);
    }

    #copyDepths(into: number): void {
        const { depth, samples, viewport } = this.#target!;
        if (!depth) return;
        const { width, height } = this.#image(into).texture;
        this.#program = this.#copiers[samples] ??= this.#add(() => makeProgram(this.device, [depthCopier(samples > 1)]));
        this.#objects.set(COPIED_DEPTHS, { texture: depth.texture, view: depth.readable });
        this.#bound.texture[0] = COPIED_DEPTHS;
        this.#bound.result[0] = into;
        this.#uniforms.add(new Uint8Array(new Float32Array(viewport).buffer));
        this.#dispatch(Math.ceil(width / 16), Math.ceil(height / 16));
        this.#objects.delete(COPIED_DEPTHS);
    }

    #calls(): Functions {
        const { core, device } = this;
        const write = (name: number, offset: number, size: number, at: number) => device.queue.writeBuffer(this.#buffer(name), offset, core.bytes(at, size));
        return {
            gpu_make_buffer: (_, kind, size, at) => {
                const name = this.#add(() => makeBuffer(device, kind, size));
                if (at) write(name, 0, size, at);
                return name;
            },
            gpu_write_buffer: (_, name, offset, size, at) => write(name, offset, size, at),
            gpu_make_texture: (format, width, height, levels, wrapU, wrapV) => this.#add(() => makeImage(device, format, width, height, levels, wrapU, wrapV)),
            gpu_write_texture: (name, level, at) => writeImage(device, this.#image(name), level, (count) => core.words(at, count)),
            gpu_write_rows: (name, y, height, at) => {
                const { texture } = this.#image(name);
                device.queue.writeTexture({ texture, origin: { y } }, core.bytes(at, 16 * texture.width * height), { bytesPerRow: 16 * texture.width }, [texture.width, height]);
            },
            gpu_make_program: (first, fragment, count, vertexSize) => {
                const texts = [first, fragment].filter(Boolean).map((parts) => Array.from(core.words(parts, count), (at) => core.text(at)).join(""));
                return this.#add(() => makeProgram(device, texts, vertexSize));
            },
            gpu_drop: (_, name) => this.#drop(name),
            gpu_bind_texture: (_, unit, name) => this.#bound.texture[unit] = name,
            gpu_bind_buffer: (_, binding, name) => this.#bound.buffer[binding] = name,
            gpu_bind_result: (name) => this.#bound.result[0] = name,
            gpu_use: (_, name) => this.#program = name,
            gpu_uniforms: (_, at, size) => this.#uniforms.add(core.bytes(at, size)),
            gpu_dispatch: (_, across, down) => this.#dispatch(across, down),
            gpu_aim: (light, hasColor, hasDepth) => this.#aim(light, hasColor, hasDepth),
            gpu_draw: (_, vertices, indices, first, count) => this.#draw(vertices, indices, first, count),
            gpu_copy_depths: (name) => this.#copyDepths(name),
        };
    }
}
