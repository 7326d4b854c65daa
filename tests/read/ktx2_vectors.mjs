// Makes ktx2_vectors.bin: KTX2 files, each after its size and the CRC-32 of the pixels that the Basis transcoder gives.
// Run it with `npm install --no-save ktx2-encoder && node tests/read/ktx2_vectors.mjs`.
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { encodeToKTX2 } from "ktx2-encoder";

const require = createRequire(import.meta.url);
const folder = fileURLToPath(new URL("../../node_modules/three/examples/jsm/libs/basis/", import.meta.url));
const start = new Function("require", "__dirname", `${readFileSync(`${folder}basis_transcoder.js`)}; return BASIS`)(require, folder);
const basis = await start({ wasmBinary: readFileSync(`${folder}basis_transcoder.wasm`) });
basis.initializeBasis();

let seed = 1;
const randomByte = () => (seed = Math.imul(seed, 1664525) + 1013904223 >>> 0) >>> 24;

/** Flat areas, slopes and noise, so that every kind of prediction and run is used. */
function encode(width, height, { grey = false, alpha = false, ...options }) {
    const data = new Uint8Array(4 * width * height).map((_, i) => {
        const [x, y, channel] = [(i >> 2) % width, Math.floor(i / 4 / width), grey && i % 4 < 3 ? 0 : i % 4];
        if (channel === 3) return alpha ? 3 * x + y : 255;
        return y < height / 2 ? 60 * channel + 90 : grey || x < width / 2 ? x * y / (2 + channel) : randomByte() >> 2;
    });
    return encodeToKTX2(new Uint8Array(1), { imageDecoder: () => ({ width, height, data }), generateMipmap: false, ...options });
}

/** Undefined if the transcoder refuses it. */
function transcode(file) {
    const RGBA32 = 13;
    const opened = new basis.KTX2File(file);
    const pixels = new Uint8Array(4 * opened.getWidth() * opened.getHeight());
    const done = opened.startTranscoding() && opened.transcodeImage(pixels, 0, 0, 0, RGBA32, 0, -1, -1);
    opened.delete();
    return done ? pixels : undefined;
}

/** Random bits reach every mode and pattern of UASTC, which an encoder does not. */
async function randomBlocks(side) {
    const plain = { isUASTC: true, needSupercompression: false, alpha: true };
    const [one, file] = [await encode(4, 4, plain), await encode(side, side, plain)];
    for (let at = file.length - side * side; at < file.length; at += 16) {
        do one.set(Array.from({ length: 16 }, randomByte), one.length - 16);
        while (!transcode(one));
        file.set(one.subarray(-16), at);
    }
    return file;
}

const files = [
    await encode(150, 70, { isUASTC: false, generateMipmap: true }),
    await encode(61, 35, { isUASTC: false, alpha: true }),
    await encode(40, 40, { isUASTC: false, grey: true, qualityLevel: 10 }),
    await encode(30, 18, { isUASTC: true, needSupercompression: true, alpha: true, generateMipmap: true }),
    await randomBlocks(192),
];
const crc32 = (bytes) => gzipSync(bytes).subarray(-8, -4);
writeFileSync(new URL("ktx2_vectors.bin", import.meta.url), Buffer.concat(files.flatMap((file) => [
    new Uint8Array(new Uint32Array([file.length]).buffer), crc32(transcode(file)), file,
])));
