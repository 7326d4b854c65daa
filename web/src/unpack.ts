// Zip, gzip and Zstandard, which a worker imports when a file needs them.
import { Gunzip, unzipSync } from "fflate";
import { decompress as unzstd } from "fzstd";
import { failure } from "./error.js";

function orFail<T>(message: string, work: () => T): T {
    try {
        return work();
    } catch {
        throw failure("format", message);
    }
}

function fill(out: Uint8Array, bytes: Uint8Array): void {
    if (bytes.length < out.length) throw new RangeError();
    out.set(bytes.subarray(0, out.length));
}

/** A piece at a time, so as to unpack little more than is wanted. */
function gunzip(packed: Uint8Array, out: Uint8Array): void {
    const piece = 1 << 16;
    let filled = 0;
    const stream = new Gunzip((bytes) => {
        const wanted = bytes.subarray(0, out.length - filled);
        out.set(wanted, filled);
        filled += wanted.length;
    });
    for (let at = 0; filled < out.length; at += piece) {
        if (at >= packed.length) throw new RangeError();
        stream.push(packed.subarray(at, at + piece), at + piece >= packed.length);
    }
}

export function decompress(isZstd: boolean, packed: Uint8Array, out: Uint8Array): void {
    orFail(`its ${isZstd ? "Zstandard" : "gzip"} data is damaged or cut off`, () => isZstd ? fill(out, unzstd(packed)) : gunzip(packed, out));
}

/** macOS writes names in UTF-8 without saying so, and they then arrive as one character a byte. */
function decodedName(name: string): string {
    try {
        return decodeURIComponent(name.replace(/[%\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16)}`));
    } catch {
        return name;
    }
}

export function listZip(zip: Uint8Array): [name: string, size: number][] {
    const files: [string, number][] = [];
    const filter = ({ name, originalSize }: { name: string; originalSize: number }) => !files.push([decodedName(name), originalSize]);
    orFail("it is not a zip archive, or is cut off", () => unzipSync(zip, { filter }));
    return files;
}

export function unzip(zip: Uint8Array, index: number, out: Uint8Array): void {
    let seen = 0;
    orFail("it cannot be unpacked", () => fill(out, Object.values(unzipSync(zip, { filter: () => seen++ === index }))[0]));
}
