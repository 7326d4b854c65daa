// Text and SVG to pixels, with the page's own fonts. Fetched only when a shape needs it.
import { failure } from "./error.js";
import type { Picture } from "./types.js";

/** Pixels along the longer side. */
const SIDE = 1536;
const LONGEST_TEXT = 10000;
const WEIGHTS: Partial<Record<string, number>> = {
    thin: 100, light: 300, regular: 400, medium: 500, semibold: 600, bold: 700, heavy: 900, black: 900,
};
const GENERIC: Partial<Record<string, string>> = { "": "sans-serif", sans: "sans-serif", mono: "monospace" };

function canvasOf(width: number, height: number): OffscreenCanvasRenderingContext2D {
    const canvas = new OffscreenCanvas(Math.max(Math.ceil(width), 1), Math.max(Math.ceil(height), 1));
    return canvas.getContext("2d", { willReadFrequently: true })!;
}

function pixelsOf(context: OffscreenCanvasRenderingContext2D): Picture {
    return context.getImageData(0, 0, context.canvas.width, context.canvas.height);
}

/** "Serif Bold Italic" as CSS. The whole name comes first, for families such as Arial Black. */
function cssFont(name: string, size: number): string {
    const words = name.trim().split(/\s+/);
    let weight = name ? 400 : 700;
    let slant = "";
    for (let last; (last = words.at(-1)?.toLowerCase()) && (WEIGHTS[last] ?? last === "italic"); words.pop()) {
        weight = WEIGHTS[last] ?? weight;
        slant = last === "italic" ? last : slant;
    }
    const family = words.join(" ");
    const generic = GENERIC[family.toLowerCase()] ?? /^(serif|sans-serif|monospace|cursive|system-ui)$/i.exec(family)?.[0];
    return `${slant} ${weight} ${size}px ${generic ?? `${JSON.stringify(name)},${JSON.stringify(family)},sans-serif`}`;
}

export async function drawText(written: string, font = ""): Promise<Picture> {
    if (written.length > LONGEST_TEXT) throw failure("limit", `the text is longer than ${LONGEST_TEXT} characters`);
    const lines = written.replace(/\\[n\\]/g, (escape) => escape === "\\n" ? "\n" : "\\").split(/\r?\n/);
    const size = 100;
    const leading = 1.17 * size;
    const style = { font: cssFont(font, size), textAlign: "center", fillStyle: "#fff" };
    await document.fonts.load(style.font, written).catch(() => "the next font in the list stands in");

    const ruler = Object.assign(canvasOf(1, 1), style);
    const inks = lines.map((line) => ruler.measureText(line));
    const most = (side: (ink: TextMetrics, line: number) => number) => Math.max(...inks.map(side)) + 2;
    const left = most((ink) => ink.actualBoundingBoxLeft);
    const top = most((ink, line) => ink.actualBoundingBoxAscent - line * leading);
    const width = left + most((ink) => ink.actualBoundingBoxRight);
    const height = top + most((ink, line) => ink.actualBoundingBoxDescent + line * leading);

    const scale = SIDE / Math.max(width, height);
    const context = Object.assign(canvasOf(width * scale, height * scale), style);
    context.scale(scale, scale);
    lines.forEach((line, i) => {
        context.fillText(line, left, top + i * leading);
    });
    return pixelsOf(context);
}

/** As an image, an SVG runs no script and fetches nothing. */
export async function drawSvg(file: Blob): Promise<Picture> {
    const image = new Image();
    image.src = URL.createObjectURL(new Blob([file], { type: "image/svg+xml" }));
    try {
        await image.decode();
    } catch {
        throw failure("format", "the SVG cannot be drawn");
    } finally {
        URL.revokeObjectURL(image.src);
    }
    const [width, height] = [image.naturalWidth || 1, image.naturalHeight || 1];
    const scale = SIDE / Math.max(width, height);
    const context = canvasOf(width * scale, height * scale);
    context.drawImage(image, 0, 0, width * scale, height * scale);
    return pixelsOf(context);
}
