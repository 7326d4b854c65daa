// The package's own files. Each address is spelt out, so that bundlers find and copy the file.
import { failure } from "./error.js";

function addresses(): Record<string, URL> {
    return {
        motefx: new URL("./motefx.wasm", import.meta.url),
        motion: new URL("./motion.wasm", import.meta.url),
        cpu: new URL("./cpu.wasm", import.meta.url),
        shapes: new URL("./shapes.wasm", import.meta.url),
        formats: new URL("./formats.wasm", import.meta.url),
        baked: new URL("./baked.wasm", import.meta.url),
        draco: new URL("./draco.wasm", import.meta.url),
        dracoScript: new URL("./draco.js", import.meta.url),
    };
}

// Before version 8, Vite's development server moves this script to a cache and leaves its files behind.
export const addressOf = (name: string): string => addresses()[name].href.replace("/.vite/deps/", "/motefx/dist/");

export async function download(address: string | URL): Promise<Blob> {
    const response = await fetch(address).catch(() => {
        throw failure("io", "it cannot be fetched; check the address, and that its server allows this origin");
    });
    if (!response.ok) throw failure("io", `the server answered ${response.status}`);
    return response.blob();
}

export function fromBase64(text: string): Blob {
    const binary = atob(text);
    const bytes = new Uint8Array(binary.length);
    for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
    return new Blob([bytes]);
}

async function compile(name: string): Promise<WebAssembly.Module> {
    const file = BAKED_ONLY
        ? new Response(fromBase64(PACKED_MODULE).stream().pipeThrough(new DecompressionStream("deflate-raw")))
        : await download(addressOf(name));
    return WebAssembly.compile(await file.arrayBuffer());
}

const compiled: Partial<Record<string, Promise<WebAssembly.Module>>> = {};

export function moduleNamed(name: string): Promise<WebAssembly.Module> {
    return compiled[name] ??= compile(name).catch((error: unknown) => {
        compiled[name] = undefined;
        throw failure("io", `${name}.wasm: ${(error as Error).message}`);
    });
}
