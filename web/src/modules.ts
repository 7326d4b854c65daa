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

const compiled = new Map<string, Promise<WebAssembly.Module>>();
let isWhole = false;

/** For an exported page, which carries one module that is not split. */
export function useWholeModule(module: Promise<WebAssembly.Module>): void {
    compiled.set("motefx", module);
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

/** Starts on a part of the module that will soon be asked for. */
export async function fetchAhead(part: string): Promise<void> {
    if (!isWhole) await moduleNamed(part);
}
