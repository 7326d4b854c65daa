// The package's own files. Each address is spelt out, so that bundlers find and copy the file.
import { failure } from "./error.js";

function addresses(): Record<string, URL> {
    return {
        motefx: new URL("./motefx.wasm", import.meta.url),
        source: new URL("./source.wasm", import.meta.url),
        motion: new URL("./motion.wasm", import.meta.url),
        riding: new URL("./riding.wasm", import.meta.url),
        rigs: new URL("./rigs.wasm", import.meta.url),
        webgl: new URL("./webgl.wasm", import.meta.url),
        webgpu: new URL("./webgpu.wasm", import.meta.url),
        cpu: new URL("./cpu.wasm", import.meta.url),
        shapes: new URL("./shapes.wasm", import.meta.url),
        formats: new URL("./formats.wasm", import.meta.url),
        baked: new URL("./baked.wasm", import.meta.url),
        compiler: new URL("./compiler.wasm", import.meta.url),
        draco: new URL("./draco.wasm", import.meta.url),
        unpack: new URL("./unpack.js", import.meta.url),
        dracoScript: new URL("./draco.js", import.meta.url),
    };
}

// Before version 8, Vite's development server moves this script to a cache and leaves its files behind.
export const addressOf = (name: string): string => addresses()[name].href.replace("/.vite/deps/", "/motefx/dist/");

/** `count` is told how many bytes have come, and of how many; the total is 0 while it is unknown. */
export async function download(address: string | URL, signal?: AbortSignal, count?: (loaded: number, total: number) => void): Promise<Blob> {
    const response = await fetch(address, { signal }).catch(() => {
        throw failure("io", "it cannot be fetched; check the address, and that its server allows this origin");
    });
    if (!response.ok) throw failure("io", `the server answered ${response.status}`);
    if (!count || !response.body) return response.blob();
    // The length of a compressed response is not that of the file.
    const total = response.headers.has("content-encoding") ? 0 : Number(response.headers.get("content-length"));
    let loaded = 0;
    const counted = response.body.pipeThrough(new TransformStream<Uint8Array, Uint8Array>({
        transform(chunk, out) {
            loaded += chunk.length;
            count(loaded, loaded > total ? 0 : total);
            out.enqueue(chunk);
        },
    }));
    const file = await new Response(counted).blob().catch(() => {
        throw failure("io", "its download broke off");
    });
    count(loaded, loaded);
    return file;
}

const compiled = new Map<string, Promise<WebAssembly.Module>>();
let isWhole = false;

/** For an exported page, which carries every module that it needs. */
export function useWholeModule(name: string, module: Promise<WebAssembly.Module>): void {
    compiled.set(name, module);
    isWhole = true;
}

async function compile(name: string): Promise<WebAssembly.Module> {
    try {
        return await WebAssembly.compile(await (await download(addressOf(name))).arrayBuffer());
    } catch (error) {
        compiled.delete(name);
        throw failure("io", `${name}.wasm: ${(error as Error).message}`);
    }
}

export function moduleNamed(name: string): Promise<WebAssembly.Module> {
    if (!compiled.has(name)) compiled.set(name, compile(name));
    return compiled.get(name)!;
}

export const isFetched = (part: string): boolean => compiled.has(part);

/** Starts on a part of the module that will soon be asked for. */
export async function fetchAhead(part: string): Promise<void> {
    if (!isWhole) await moduleNamed(part);
}
