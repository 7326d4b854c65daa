// The page's side of opening shapes: it has the addresses, the caller's arrays, the fonts and the SVG renderer.
import { failure } from "./error.js";
import { addressOf, download } from "./modules.js";
import type { Mesh, Options, Picture, Shape } from "./types.js";

export type Opened = Blob | Mesh | Picture;

export type Files = {
    open: (name: string, font?: string) => Promise<Opened>;
    /** A file that `model` refers to. */
    beside: (model: string, name: string) => Promise<Blob>;
    address: (name: string) => string;
};

export interface Order {
    files: Files;
    scene: string;
    settings: [path: string, value: string][];
}

/** Gives every shape a name, and starts to fetch those that are addresses. */
export function orderFor({ src, shapes = [], files = [], ...options }: Options): Order {
    if (!src && typeof shapes[0] === "string" && /^(?!text:).*\.(mote|json)$/i.test(shapes[0])) [src, ...shapes] = shapes as string[];
    const given = new Map<string, Blob | Mesh>();
    const downloads: Partial<Record<string, Promise<Blob>>> = {};
    const fetched = (address: URL) => downloads[address.href] ??= download(address);
    const dropped = (name: string) => files.find((file) => file.name.toLowerCase() === name.toLowerCase().split(/[/\\]/).pop());

    function nameOf(shape: Shape): string {
        if (typeof shape === "string" || shape instanceof URL) return String(shape);
        let name = (shape as Partial<File>).name ?? `shape ${given.size + 1}`;
        while (given.has(name) && given.get(name) !== shape) name = `_${name}`;
        given.set(name, "length" in shape ? { positions: shape } : shape);
        return name;
    }

    const scene = src ? nameOf(src.constructor === Object ? new Blob([JSON.stringify(src)]) : src as Shape) : "";
    const settings: Order["settings"] = shapes.map((shape, i) => [`shapes.${i}`, nameOf(shape)]);
    const own = [scene, ...settings.map(([, name]) => name), ...Object.values(options)];
    for (const [path, value] of Object.entries(options)) if (value !== undefined) settings.push([path, String(value)]);

    /** Names in a scene file start from that file. */
    const locate = (name: string) => new URL(name, new URL(own.includes(name) || given.has(scene) ? "" : scene, document.baseURI));

    async function open(name: string, font?: string): Promise<Opened> {
        if (name.startsWith("text:")) return (await import("./drawing.js")).drawText(name.slice(5), font);
        const found = given.get(name) ?? dropped(name) ?? await fetched(locate(name));
        const isSvg = found instanceof Blob && /^\s*(<[?!](?!doctype html)[^]*)?<svg/i.test(await found.slice(0, 2000).text());
        return isSvg ? (await import("./drawing.js")).drawSvg(found) : found;
    }

    async function beside(model: string, name: string): Promise<Blob> {
        const path = name.replaceAll("\\", "/").replace(/[%?#]/g, encodeURIComponent);
        const file = dropped(name);
        if (!file && given.has(model)) throw failure("io", "it is not among the files given");
        return file ?? fetched(new URL(path, locate(model)));
    }

    for (const name of [scene, ...shapes]) {
        if (typeof name === "string" && !/^(shape:|text:|$)/.test(name)) open(name).catch(() => "the worker will ask again");
    }
    return { files: { open, beside, address: addressOf }, scene, settings };
}
