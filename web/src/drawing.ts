// Text and SVG to pixels, with the page's own fonts. Fetched only when a shape needs it.
import { asFailure, failure } from "./error.js";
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

const FILE_FAMILY = "motefx-";
let fontFiles = 0;

/** Lends the file to the page's fonts, under a family name of its own. */
export async function withFontFile(name: string, file: Blob | Promise<Blob>, draw: (family: string) => Promise<Picture>): Promise<Picture> {
    const family = `${FILE_FAMILY}${++fontFiles}`;
    const face = await Promise.resolve(file).then(async (found) => new FontFace(family, await found.arrayBuffer()).load()).catch((error: unknown) => {
        const cause = error instanceof DOMException ? failure("format", "it is not a TrueType, OpenType or WOFF font") : asFailure(error);
        throw failure(cause.kind, `the font ${name}: ${cause.message}`);
    });
    document.fonts.add(face);
    return draw(family).finally(() => document.fonts.delete(face));
}

/** Only where the text would otherwise be a thin line; then to a block about as wide as a screen. */
function wrapped(lines: string[], widthOf: (text: string) => number, leading: number): string[] {
    const [longestAspect, wantedAspect] = [14, 2.5];
    const [width, height] = [Math.max(...lines.map(widthOf)), leading * lines.length];
    if (width <= longestAspect * height) return lines;
    const room = Math.max(Math.sqrt(wantedAspect * width * height), 8 * height);
    return lines.flatMap((line) => {
        const broken = [""];
        // Chinese and Japanese break after any character, but not before a stop.
        for (const word of line.split(/(?<=[ \u3000-\u9fff\uff00-\uffef])(?![ \p{Po}\p{Pe}])/u)) {
            if (broken.at(-1) && widthOf(broken.at(-1)! + word.trimEnd()) > room) broken.push("");
            broken[broken.length - 1] += word;
        }
        return broken.map((part) => part.trimEnd());
    });
}

export async function drawText(written: string, font: string, wraps?: boolean): Promise<Picture> {
    if (written.length > LONGEST_TEXT) throw failure("limit", `the text is longer than ${LONGEST_TEXT} characters`);
    const given = written.replace(/\\[n\\]/g, (escape) => escape === "\\n" ? "\n" : "\\").split(/\r?\n/);
    const size = 100;
    const style = { font: cssFont(font, size), textAlign: "center", fillStyle: "#fff" };
    await document.fonts.load(style.font, written).catch(() => "the next font in the list stands in");

    const ruler = Object.assign(canvasOf(1, 1), style);
    // A font file is the same on every machine, and so has its own spacing, as in the program.
    const { fontBoundingBoxAscent, fontBoundingBoxDescent } = ruler.measureText("");
    const leading = font.startsWith(FILE_FAMILY) ? fontBoundingBoxAscent + fontBoundingBoxDescent : 1.17 * size;
    const lines = wraps ? wrapped(given, (text) => ruler.measureText(text).width, leading) : given;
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

type Box = [left: number, top: number, width: number, height: number];

/** With a margin, as a share of the picture's sides. */
function boxOfInk({ width, height, data }: Picture): Box {
    let [left, top, right, bottom] = [width, height, 0, 0];
    for (let y = 0, alpha = 3; y < height; y++) {
        for (let x = 0; x < width; x++, alpha += 4) {
            if (!data[alpha]) continue;
            left = Math.min(left, x);
            right = Math.max(right, x + 1);
            top = Math.min(top, y);
            bottom = y + 1;
        }
    }
    const margin = 1 + Math.max(right - left, bottom - top) / 16;
    [left, top] = [Math.max(left - margin, 0), Math.max(top - margin, 0)];
    return right ? [left / width, top / height, (Math.min(right + margin, width) - left) / width, (Math.min(bottom + margin, height) - top) / height] : [0, 0, 1, 1];
}

/** As an image, an SVG runs no script and fetches nothing. From a blob: address, one with a foreignObject could not be read back. */
async function imageOfSvg(file: Blob): Promise<HTMLImageElement> {
    const [image, reader] = [new Image(), new FileReader()];
    reader.readAsDataURL(new Blob([file], { type: "image/svg+xml" }));
    await new Promise((resolve) => reader.onloadend = resolve);
    image.src = reader.result as string;
    await image.decode().catch(() => {
        throw failure("format", "the SVG cannot be drawn");
    });
    return image;
}

export async function drawSvg(file: Blob, crops?: boolean): Promise<Picture> {
    const image = await imageOfSvg(file);
    function draw([left, top, across, down]: Box): Picture {
        const [naturalWidth, naturalHeight] = [image.naturalWidth || 1, image.naturalHeight || 1];
        const scale = SIDE / Math.max(across * naturalWidth, down * naturalHeight);
        const [width, height] = [naturalWidth * scale, naturalHeight * scale];
        const context = canvasOf(across * width, down * height);
        context.drawImage(image, -left * width, -top * height, width, height);
        return pixelsOf(context);
    }
    const page = draw([0, 0, 1, 1]);
    const ink = boxOfInk(page);
    return crops && Math.max(ink[2] * page.width, ink[3] * page.height) < SIDE / 2 ? draw(ink) : page;
}
