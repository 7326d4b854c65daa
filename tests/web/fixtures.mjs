// Small models, made on the spot.
import { deflateSync, gzipSync } from "node:zlib";

// Node.js 18 has no crc32, but a gzip stream ends with one and a length.
const crc32 = (bytes) => gzipSync(bytes).subarray(-8).readUInt32LE();

/** A torus with `rings` squared vertices; a `radius` of 0 makes it a ball. */
export function torus(rings, radius = 1) {
    const positions = [];
    const uvs = [];
    const indices = [];
    for (let i = 0; i <= rings; i++) {
        for (let j = 0; j <= rings; j++) {
            const [around, tube] = [2 * Math.PI * i / rings, (radius ? 2 * j : j - rings / 2) * Math.PI / rings];
            const reach = radius + 0.4 * Math.cos(tube);
            positions.push(reach * Math.cos(around), reach * Math.sin(around), 0.4 * Math.sin(tube));
            uvs.push(i / rings, j / rings);
            const at = i * (rings + 1) + j;
            if (i < rings && j < rings) indices.push(at, at + rings + 1, at + 1, at + 1, at + rings + 1, at + rings + 2);
        }
    }
    return { positions, uvs, indices };
}

/** Its rows take each of the five filters in turn. */
export function png(width, height, rgba) {
    const chunk = (type, data) => {
        const out = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
        out.writeUInt32BE(data.length);
        out.writeUInt32BE(crc32(out.subarray(4, -4)), out.length - 4);
        return out;
    };
    const head = Buffer.from([0, 0, width >> 8, width, 0, 0, height >> 8, height, 8, 6, 0, 0, 0]);
    const plain = Array.from({ length: height }, (_, y) => Array.from({ length: width }, (_, x) => rgba(x, y)).flat());
    const rows = plain.map((row, y) => [y % 5, ...row.map((value, i) => {
        const near = [row[i - 4] ?? 0, plain[y - 1]?.[i] ?? 0, plain[y - 1]?.[i - 4] ?? 0];
        const error = (guess) => Math.abs(near[0] + near[1] - near[2] - guess);
        return value - [0, near[0], near[1], (near[0] + near[1]) >> 1, near.reduce((best, guess) => error(guess) < error(best) ? guess : best)][y % 5];
    })]);
    return Buffer.concat([Buffer.from("\x89PNG\r\n\x1a\n", "latin1"), chunk("IHDR", head), chunk("IDAT", deflateSync(Buffer.from(rows.flat()))), chunk("IEND", Buffer.alloc(0))]);
}

/** The JSON and the buffer of a glTF file whose texture is this one colour, or this function of x and y. */
export function gltf({ positions, uvs, indices }, rgba) {
    const views = [new Float32Array(positions), new Float32Array(uvs), new Uint32Array(indices)].map(({ buffer }) => Buffer.from(buffer));
    views.push(typeof rgba === "function" ? png(16, 16, rgba) : png(2, 2, () => rgba));
    const bound = (pick) => [0, 1, 2].map((k) => positions.reduce((most, value, i) => i % 3 === k ? pick(most, value) : most, positions[k]));
    const buffer = Buffer.concat(views);
    const json = {
        asset: { version: "2.0" },
        scenes: [{ nodes: [0] }],
        nodes: [{ mesh: 0 }],
        meshes: [{ primitives: [{ attributes: { POSITION: 0, TEXCOORD_0: 1 }, indices: 2, material: 0 }] }],
        materials: [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 } } }],
        textures: [{ source: 0 }],
        images: [{ bufferView: 3, mimeType: "image/png" }],
        accessors: [
            { bufferView: 0, componentType: 5126, type: "VEC3", count: positions.length / 3, min: bound(Math.min), max: bound(Math.max) },
            { bufferView: 1, componentType: 5126, type: "VEC2", count: uvs.length / 2 },
            { bufferView: 2, componentType: 5125, type: "SCALAR", count: indices.length },
        ],
        bufferViews: views.map((view, i) => ({ buffer: 0, byteOffset: Buffer.concat(views.slice(0, i)).length, byteLength: view.length })),
        buffers: [{ byteLength: buffer.length }],
    };
    return { json, buffer };
}

export function glb(mesh, rgba) {
    const { json, buffer } = gltf(mesh, rgba);
    const words = (...values) => Buffer.from(new Uint32Array(values).buffer);
    const chunk = (type, data, fill) => {
        const padded = Buffer.concat([data, Buffer.alloc(-data.length & 3, fill)]);
        return Buffer.concat([words(padded.length), Buffer.from(type), padded]);
    };
    const chunks = Buffer.concat([chunk("JSON", Buffer.from(JSON.stringify(json)), " "), chunk("BIN\0", buffer, 0)]);
    return Buffer.concat([Buffer.from("glTF"), words(2, 12 + chunks.length), chunks]);
}

export const ORANGE = [255, 120, 20, 255];
export const BLUE = [40, 120, 255, 255];

export const models = () => ({ "/ring.glb": glb(torus(48), ORANGE), "/ball.glb": glb(torus(48, 0), BLUE) });

/** A file that the server holds back until `send` is called. */
export function heldBack(site, path, content) {
    let send;
    site.files[path] = new Promise((resolve) => send = () => resolve(content));
    return send;
}
