// Picture files to pixels, by the browser's decoders.
import { failure } from "../error.js";
import { startOf } from "../file.js";
import type { Picture } from "../types.js";
import { rgbaOfPng } from "./png.js";

const TILE = 2048;

/** A canvas loses the colour of clear pixels, which an opaque material shows. */
async function restoreHiddenColors(image: ImageBitmap, pixels: Uint8ClampedArray): Promise<void> {
    const frame = new VideoFrame(image, { timestamp: 0 });
    if (frame.format === "RGBA" || frame.format === "BGRA") await frame.copyTo(pixels);
    for (let i = 0, swaps = frame.format === "BGRA"; swaps && i < pixels.length; i += 4) {
        const blue = pixels[i];
        pixels[i] = pixels[i + 2];
        pixels[i + 2] = blue;
    }
    frame.close();
}

function clearPixels({ data }: Picture): "none" | "black" | "coloured" {
    let found = false;
    for (let i = 0; i < data.length; i += 4) {
        if (data[i + 3]) continue;
        if (data[i] || data[i + 1] || data[i + 2]) return "coloured";
        found = true;
    }
    return found ? "black" : "none";
}

/** In tiles, since iOS has no canvas larger than 4096 by 4096. */
function pixelsOf(image: ImageBitmap): Picture & { data: Uint8ClampedArray } {
    const { width, height } = image;
    const tile = new OffscreenCanvas(Math.min(width, TILE), Math.min(height, TILE)).getContext("2d", { willReadFrequently: true })!;
    tile.globalCompositeOperation = "copy";
    const data = new Uint8ClampedArray(4 * width * height);
    for (let top = 0; top < height; top += TILE) {
        for (let left = 0; left < width; left += TILE) {
            const [across, down] = [Math.min(width - left, TILE), Math.min(height - top, TILE)];
            tile.drawImage(image, -left, -top);
            const pixels = tile.getImageData(0, 0, across, down).data;
            for (let y = 0; y < down; y++) data.set(pixels.subarray(4 * across * y, 4 * across * (y + 1)), 4 * (width * (top + y) + left));
        }
    }
    return { width, height, data };
}

export async function decodeImage(file: Blob): Promise<Picture> {
    const image = await createImageBitmap(file, { colorSpaceConversion: "none", premultiplyAlpha: "none" }).catch(async () => {
        if (/^(.PNG|GIF8|RIFF|\ufffd{3})/s.test(await startOf(file, 8))) throw failure("format", "the picture is damaged");
        throw failure("unsupported", "the picture is damaged, or this browser cannot read its format; save it as PNG, JPEG or WebP");
    });
    const picture = pixelsOf(image);
    if (clearPixels(picture) !== "none") await restoreHiddenColors(image, picture.data).catch(() => "this browser cannot");
    image.close();
    return picture;
}

/** WebKit loses the colour of clear pixels however it is asked, and an opaque material would turn black. */
export async function decodeTexture(file: Blob): Promise<Picture> {
    const picture = await decodeImage(file);
    return clearPixels(picture) === "black" ? { ...picture, data: await rgbaOfPng(await file.arrayBuffer(), picture) ?? picture.data } : picture;
}
