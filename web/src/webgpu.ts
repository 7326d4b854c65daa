// webgpu.js, which only a page that draws through WebGPU fetches. All of a page's canvases share one device.
import { resize, type Surface } from "./drawer.js";
import { failure } from "./error.js";
import type { Trouble } from "./surfaces.js";
import { mostPixels, WebGpuDrawer } from "./webgpu-drawer.js";

export { WebGpuDrawer };

let shared: Promise<GPUDevice | undefined> | undefined;

/** Its default limits will do. More memory for a workgroup is faster, and larger buffers hold larger pictures. */
export async function openDevice(): Promise<GPUDevice | undefined> {
    const adapter = await navigator.gpu.requestAdapter();
    if (!adapter) return;
    const { maxComputeWorkgroupStorageSize, maxStorageBufferBindingSize, maxBufferSize } = adapter.limits;
    return adapter.requestDevice({ requiredLimits: { maxComputeWorkgroupStorageSize, maxStorageBufferBindingSize, maxBufferSize } });
}

/** Undefined where there is no WebGPU. */
export async function openSurface(canvas: HTMLCanvasElement, failed: Trouble): Promise<Surface | undefined> {
    const device = await (shared ??= openDevice().catch(() => undefined));
    const context = device && canvas.getContext("webgpu");
    if (!context) return;
    // The last kernel writes the canvas itself.
    context.configure({ device, format: "rgba8unorm", alphaMode: "premultiplied", usage: GPUTextureUsage.STORAGE_BINDING | GPUTextureUsage.RENDER_ATTACHMENT });
    let drawer: WebGpuDrawer | undefined;
    let tell: typeof failed | undefined = failed;
    const lostOne = shared;
    void device.lost.then(({ message }) => {
        if (shared === lostOne) shared = undefined;
        tell?.(failure("graphics", `the graphics device was lost: ${message}`), true);
    });
    return {
        part: "webgpu",
        mostPixels: mostPixels(device),
        drawer: (core) => drawer ??= Object.assign(new WebGpuDrawer(core, device), { failed: (error: Error) => tell?.(error) }),
        begin(width, height) {
            // Resizing blanks it, so that waits until there is a picture.
            drawer!.canvas = () => {
                resize(canvas, width, height);
                return context.getCurrentTexture();
            };
        },
        close() {
            drawer?.stop();
            drawer = tell = undefined;
            context.unconfigure();
        },
    };
}
