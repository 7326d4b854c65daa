// The commonest kind of PNG with alpha, exactly as stored. The browser has already found the file sound.

const SIGNATURE = 0x89504e47;
const IDAT = 0x49444154;
/** The header's last fields: 8 bits, RGBA, and then no interlacing. */
const [KIND_AT, RGBA_8, INTERLACED_AT] = [24, 0x0806, 28];

function paeth(left: number, above: number, corner: number): number {
    const [toLeft, toAbove, toCorner] = [Math.abs(above - corner), Math.abs(left - corner), Math.abs(left + above - 2 * corner)];
    return toLeft <= toAbove && toLeft <= toCorner ? left : toAbove <= toCorner ? above : corner;
}

function unfiltered(rows: Uint8Array, stride: number, height: number): Uint8Array {
    const pixels = new Uint8Array(stride * height);
    for (let y = 0, from = 0, to = 0; y < height; y++) {
        const filter = rows[from++];
        for (let x = 0; x < stride; x++, to++) {
            const left = x < 4 ? 0 : pixels[to - 4];
            const above = y ? pixels[to - stride] : 0;
            const guess = filter === 1 ? left : filter === 2 ? above : filter === 3 ? (left + above) >> 1 : 0;
            pixels[to] = rows[from++] + (filter === 4 ? paeth(left, above, x < 4 || !y ? 0 : pixels[to - stride - 4]) : guess);
        }
    }
    return pixels;
}

/** Undefined for any other kind of file. */
export async function rgbaOfPng(file: ArrayBuffer, { width, height }: { width: number; height: number }): Promise<Uint8Array | undefined> {
    const view = new DataView(file);
    if (view.getUint32(0) !== SIGNATURE || view.getUint16(KIND_AT) !== RGBA_8 || view.getUint8(INTERLACED_AT) || view.getUint32(16) !== width) return;
    const packed = [];
    for (let at = 8; at + 12 <= file.byteLength; at += 12 + view.getUint32(at)) {
        if (view.getUint32(at + 4) === IDAT) packed.push(file.slice(at + 8, at + 8 + view.getUint32(at)));
    }
    const rows = await new Response(new Blob(packed).stream().pipeThrough(new DecompressionStream("deflate"))).arrayBuffer().catch(() => undefined);
    return rows?.byteLength === (4 * width + 1) * height ? unfiltered(new Uint8Array(rows), 4 * width, height) : undefined;
}
