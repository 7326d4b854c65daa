// Which renderer a page's canvases use, and fetching it.
import type { Surface } from "./drawer.js";
import { hasSoundGpu } from "./gpu-check.js";
import { fetchAhead } from "./modules.js";
import type * as WebGpu from "./webgpu.js";
import { startWorker } from "./workers.js";

/** Best first. */
export const RENDERERS = ["compute", "points", "cpu"] as const;
export type RendererName = typeof RENDERERS[number];

/** Told that a surface has stopped working, or with no error that it works again. */
export type Trouble = (error?: Error, isLost?: boolean) => void;

/** An exported page has its own copy, or none. */
export const scripts: { webgpu?: () => Promise<typeof WebGpu> } = { webgpu: () => import("./webgpu.js") };

async function hasFastWebGpu(): Promise<boolean> {
    const adapter = scripts.webgpu && await (navigator as Partial<Navigator>).gpu?.requestAdapter().catch(() => null);
    const { isFallbackAdapter, architecture, description } = (adapter as Partial<GPUAdapter> | null | undefined)?.info ?? { isFallbackAdapter: true };
    return !isFallbackAdapter && !/swiftshader|llvmpipe|software|basic render/i.test(`${architecture} ${description}`);
}

/** In a worker where that has WebGL, because starting a software driver can block for long. */
async function hasFastWebGl(): Promise<boolean> {
    const helper = startWorker();
    return await helper.ask("hasGpu").finally(helper.end) ?? hasSoundGpu(document.createElement("canvas")) ?? false;
}

const checks = { compute: hasFastWebGpu, points: hasFastWebGl, cpu: () => true };
const verdicts: Partial<Record<RendererName, boolean | Promise<boolean>>> = {};

/** Whether `auto` may take it. */
export const isWorthUsing = (name: RendererName): boolean | Promise<boolean> => verdicts[name] ??= checks[name]();

export function distrust(name: RendererName): void {
    verdicts[name] = false;
}

/** Undefined where the browser lacks it. */
export async function openSurface(name: "compute" | "points", canvas: HTMLCanvasElement, trouble: Trouble): Promise<Surface | undefined> {
    const fetchScript = name === "points" ? () => import("./webgl.js") : "gpu" in navigator && scripts.webgpu;
    if (!fetchScript) return;
    const [script] = await Promise.all([fetchScript(), fetchAhead(name === "points" ? "webgl" : "webgpu")]);
    return script.openSurface(canvas, trouble);
}
