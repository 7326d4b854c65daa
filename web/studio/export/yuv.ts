// Frames in the colours that players expect. Left to itself, a browser may encode full range, which many sites misread.

/** As the command's video: the sRGB curve, with BT.709's matrix in limited range. */
export const COLOR_SPACE = { primaries: "bt709", transfer: "iec61966-2-1", matrix: "bt709", fullRange: false } as const;

const [RED, GREEN, BLUE] = [0.2126, 0.7152, 0.0722];

/** I420, laid on black. Both sides are even. */
export function yuvOf({ data, width, height }: ImageData): Uint8ClampedArray {
    const area = width * height;
    const out = new Uint8ClampedArray(1.5 * area);
    for (let y = 0, block = 0; y < height; y += 2) {
        for (let x = 0; x < width; x += 2, block++) {
            let blueSum = 0;
            let redSum = 0;
            for (let corner = 0; corner < 4; corner++) {
                const pixel = (y + (corner >> 1)) * width + x + (corner & 1);
                const scale = data[4 * pixel + 3] / (255 * 255);
                const red = data[4 * pixel] * scale;
                const blue = data[4 * pixel + 2] * scale;
                const luma = RED * red + GREEN * data[4 * pixel + 1] * scale + BLUE * blue;
                out[pixel] = 16 + 219 * luma;
                blueSum += blue - luma;
                redSum += red - luma;
            }
            out[area + block] = 128 + 112 / (1 - BLUE) * blueSum / 4;
            out[area + area / 4 + block] = 128 + 112 / (1 - RED) * redSum / 4;
        }
    }
    return out;
}
