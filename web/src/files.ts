// The page's side of opening shapes: it has the addresses, the caller's arrays, the fonts and the SVG renderer.
import { failure } from "./error.js";
import { type FileContent, isFile, startOf } from "./file.js";
import { liveStages } from "./live.js";
import { addressOf, download } from "./modules.js";
import type { Mesh, Options, Picture, PictureSource, Shape } from "./types.js";

export type FirstFrame = Picture & { filmId: number };
export type Opened = FileContent | Mesh | Picture | FirstFrame;

const isPictureSource = (shape: object): shape is PictureSource => "width" in shape || "getVideoTracks" in shape;
const isVideoFile = (name: string, file: FileContent) => /\.(mp4|m4v|mov|webm|mkv|ogv)($|[?#])/i.test(name) || (file as Partial<Blob>).type?.startsWith("video/");

/** How text and SVG become pixels. */
export interface Drawn {
    font?: string;
    /** An SVG is cut down to its ink. */
    crops?: boolean;
    /** Long lines of text are broken. */
    wraps?: boolean;
}

export type Files = {
    open: (name: string, how?: Drawn) => Promise<Opened>;
    /** A file that `model` refers to. */
    beside: (model: string, name: string) => Promise<Blob>;
    address: (name: string) => string;
    /** Whether the page behind the scene is dark. */
    isOnDark: () => boolean;
};

export interface Order {
    files: Files;
    scene: string;
    settings: [path: string, value: string][];
    /** Once the files that it names itself have come, or failed to. */
    fetched: Promise<unknown>;
}

/** Fetches each address once, and adds up the progress. */
function downloader(signal: AbortSignal, onProgress?: (progress: ProgressEventInit) => void): (address: URL) => Promise<Blob> {
    const downloads = new Map<string, { loaded: number; total: number; file: Promise<Blob> }>();
    function count(href: string, loaded: number, total: number): void {
        Object.assign(downloads.get(href)!, { loaded, total });
        const all = [...downloads.values()];
        const lengthComputable = all.every((entry) => entry.total);
        const sum = (field: "loaded" | "total") => all.reduce((bytes, entry) => bytes + entry[field], 0);
        if (!signal.aborted) onProgress?.({ loaded: sum("loaded"), total: lengthComputable ? sum("total") : 0, lengthComputable });
    }
    return ({ href }) => {
        if (!downloads.has(href)) downloads.set(href, { loaded: 0, total: 0, file: download(href, signal, (...bytes) => count(href, ...bytes)) });
        return downloads.get(href)!.file;
    };
}

function isDarkBehind(host: Element): boolean {
    const context = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true })!;
    context.globalCompositeOperation = "destination-over";
    function paintBelow(color: string): void {
        context.fillStyle = color;
        context.fillRect(0, 0, 1, 1);
    }
    for (let at: Element | undefined = host; at; at = at.parentElement ?? (at.getRootNode() as Partial<ShadowRoot>).host) {
        paintBelow(getComputedStyle(at).backgroundColor);
    }
    const { colorScheme } = getComputedStyle(document.documentElement);
    const isDarkScheme = colorScheme.includes("dark") && (!colorScheme.includes("light") || matchMedia("(prefers-color-scheme: dark)").matches);
    paintBelow(isDarkScheme ? "#000" : "#fff");
    const [red, green, blue] = context.getImageData(0, 0, 1, 1).data;
    return 0.25 * red + 0.65 * green + 0.1 * blue < 0.3 * 255;
}

/** Gives every shape a name, and starts to fetch those that are addresses. */
export function orderFor(
    { src, shapes = [], files = [], ...options }: Options, host: EventTarget, signal: AbortSignal, onProgress?: (progress: ProgressEventInit) => void,
): Order {
    if (!src && typeof shapes[0] === "string" && /^(?!text:).*\.(mote|json)$/i.test(shapes[0])) [src, ...shapes] = shapes as string[];
    const given = new Map<string, FileContent | Mesh | PictureSource>();
    const fetched = downloader(signal, onProgress);
    const dropped = (name: string) => files.find((file) => file.name.toLowerCase() === name.toLowerCase().split(/[/\\]/).pop());

    function nameOf(shape: Shape): string {
        if (typeof shape === "string" || shape instanceof URL) return String(shape);
        let name = (shape instanceof File ? shape.name : undefined) ?? `shape ${given.size + 1}`;
        while (given.has(name) && given.get(name) !== shape) name = `_${name}`;
        given.set(name, shape instanceof ArrayBuffer ? new Uint8Array(shape) : "length" in shape ? { positions: shape } : shape);
        return name;
    }

    const scene = src ? nameOf(src.constructor === Object ? new Blob([JSON.stringify(src)]) : src as Shape) : "";
    const settings: Order["settings"] = shapes.map((shape, i) => [`shapes.${i}`, nameOf(shape)]);
    const own = [scene, ...settings.map(([, name]) => name), ...Object.values(options)];
    for (const [path, value] of Object.entries(options)) if (value !== undefined) settings.push([path, String(value)]);

    /** Names in a scene file start from that file. */
    const locate = (name: string) => new URL(name, new URL(own.includes(name) || given.has(scene) ? "" : scene, document.baseURI));

    async function open(name: string, { font = "", crops, wraps }: Drawn = {}): Promise<Opened> {
        if (name.startsWith("text:")) {
            const { drawText, withFontFile } = await import("./drawing.js");
            const draw = (family: string) => drawText(name.slice(5), family, wraps);
            return /\.(ttf|otf|ttc|woff2?)$/i.test(font) ? withFontFile(font, dropped(font) ?? fetched(locate(font)), draw) : draw(font);
        }
        const found = given.get(name) ?? dropped(name) ?? await fetched(locate(name));
        const isShape = crops && (isFile(found) ? isVideoFile(name, found) : isPictureSource(found));
        if (isShape) return (await import("./films.js")).openPicture(found as PictureSource | FileContent, liveStages.get(host), signal);
        if (!isFile(found) || !/^\s*(<[?!](?!doctype html)[^]*)?<svg/i.test(await startOf(found, 2000))) return found as Opened;
        return (await import("./drawing.js")).drawSvg(new Blob([found]), crops);
    }

    async function beside(model: string, name: string): Promise<Blob> {
        const path = name.replaceAll("\\", "/").replace(/[%?#]/g, encodeURIComponent);
        const file = dropped(name);
        if (!file && given.has(model)) throw failure("io", "it is not among the files given");
        return file ?? fetched(new URL(path, locate(model)));
    }

    const addresses = [scene, ...shapes].filter((name) => typeof name === "string" && !/^(shape:|text:|$)/.test(name) && !given.has(name) && !dropped(name));
    // The worker will ask again, and hear of any failure.
    const all = Promise.allSettled(addresses.map(async (name) => fetched(locate(name as string))));
    const isOnDark = () => host instanceof Element && isDarkBehind(host);
    return { files: { open, beside, address: addressOf, isOnDark }, scene, settings, fetched: all };
}
