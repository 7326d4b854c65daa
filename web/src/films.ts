// Videos, cameras, canvases and bitmaps as shapes. Fetched only when a shape is one.
import { failure } from "./error.js";
import type { FileContent } from "./file.js";
import type { FirstFrame } from "./files.js";
import type { LiveStage } from "./live.js";
import type { Picture, PictureSource } from "./types.js";

/** Each frame's pixels are read back, so there are about as many as a page has particles. */
const MOST_LIVE_PIXELS = 960 * 540;
const MOST_STILL_PIXELS = 4096 * 4096;

type Drawable = Exclude<PictureSource, MediaStream | ImageData>;

function sizeOf(source: Drawable): [number, number] {
    if (source instanceof HTMLVideoElement) return [source.videoWidth, source.videoHeight];
    return source instanceof HTMLImageElement ? [source.naturalWidth, source.naturalHeight] : [source.width, source.height];
}

function readerOf(source: Drawable, mostPixels: number): () => ImageData {
    const size = sizeOf(source);
    if (!size[0] || !size[1]) throw failure("argument", "the picture is empty, or has been closed");
    const scale = Math.min(Math.sqrt(mostPixels / size[0] / size[1]), 1);
    const [width, height] = size.map((side) => Math.ceil(side * scale));
    const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true })!;
    context.globalCompositeOperation = "copy";
    return () => {
        try {
            context.drawImage(source, 0, 0, width, height);
            return context.getImageData(0, 0, width, height);
        } catch (error) {
            const isForeign = (error as Error).name === "SecurityError";
            throw failure("io", isForeign ? "its pixels cannot be read: set crossorigin, and let its server allow this origin" : "it has no picture to read");
        }
    };
}

function untilFirstFrame(video: HTMLVideoElement, signal: AbortSignal): Promise<unknown> {
    return new Promise((resolve, reject) => {
        const fail = () => reject(failure("format", "this browser finds no video in it"));
        if (video.error ?? !(video.currentSrc || video.srcObject || video.src || video.querySelector("source"))) fail();
        if (video.readyState >= video.HAVE_CURRENT_DATA) resolve(video);
        else if (video.preload !== "auto") video.preload = "auto";
        video.addEventListener("loadeddata", resolve, { signal });
        video.addEventListener("error", fail, { signal, capture: true });
    });
}

/** Returns it with the way to end it. */
function ownVideo(source: MediaStream | FileContent): [HTMLVideoElement, () => void] {
    const video = Object.assign(document.createElement("video"), { muted: true, loop: true, playsInline: true });
    if (!(source instanceof MediaStream)) video.src = URL.createObjectURL(new Blob([source]));
    else if (source.getVideoTracks().length) video.srcObject = source;
    else throw failure("argument", "the stream has no video");
    // Where it may not play by itself, its first frame stays.
    video.play().catch(() => undefined);
    return [video, () => {
        video.pause();
        URL.revokeObjectURL(video.src);
    }];
}

/** For as long as the picture is in the scene, or on its way there. */
function keepShowing(stage: LiveStage, id: number, source: Drawable, read: () => ImageData, end: () => void): void {
    let shownTime: number | undefined;
    function show(): void {
        const isShown = stage.hasLive(id);
        if (!isShown && !stage.isLoading()) return end();
        requestAnimationFrame(show);
        const isVideo = source instanceof HTMLVideoElement;
        if (!isShown || !sizeOf(source)[0] || (isVideo && (source.readyState < source.HAVE_CURRENT_DATA || source.currentTime === shownTime))) return;
        shownTime = isVideo ? source.currentTime : undefined;
        const { data, width, height } = read();
        stage.change(["show", [data.buffer], id, width, height]);
    }
    requestAnimationFrame(show);
}

export async function openPicture(given: PictureSource | FileContent, stage: LiveStage | undefined, signal: AbortSignal): Promise<Picture | FirstFrame> {
    if (given instanceof ImageData) return given;
    const [source, end] = given instanceof MediaStream || given instanceof Blob || given instanceof Uint8Array ? ownVideo(given) : [given, () => undefined];
    try {
        if (source instanceof HTMLImageElement) await source.decode().catch(() => Promise.reject(failure("format", "the image cannot be loaded")));
        if (source instanceof HTMLImageElement || source instanceof ImageBitmap) return readerOf(source, MOST_STILL_PIXELS)();
        if (source instanceof HTMLVideoElement) await untilFirstFrame(source, signal);
        const [read, filmId] = [readerOf(source, MOST_LIVE_PIXELS), stage?.newId() ?? 1];
        const { width, height, data } = read();
        if (stage) keepShowing(stage, filmId, source, read, end);
        else end();
        return { width, height, data, filmId };
    } catch (error) {
        end();
        throw error;
    }
}
