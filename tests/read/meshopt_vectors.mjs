// Writes meshopt_vectors.bin with the reference encoder and decoder:
//   npm install --no-save meshoptimizer && node meshopt_vectors.mjs
// Each case is five uint32 (mode, filter, count, stride, packed size), the packed bytes, then the decoded ones.
import { writeFileSync } from "node:fs";
import { MeshoptDecoder as decoder, MeshoptEncoder as encoder } from "meshoptimizer";

await Promise.all([encoder.ready, decoder.ready]);
const modes = ["ATTRIBUTES", "TRIANGLES", "INDICES"];
const filters = ["NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"];
const pieces = [];
let seed = 1;
const random = () => (seed = (seed * 16807) % 2147483647) / 2147483647;
const bytesOf = (array) => new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
const fill = (Type, count, value) => Type.from({ length: count }, (_, i) => value(i));

function add(mode, filter, count, stride, packed) {
    const decoded = new Uint8Array(count * stride);
    decoder.decodeGltfBuffer(decoded, count, stride, packed, mode, filter);
    const header = Uint32Array.of(modes.indexOf(mode), filters.indexOf(filter), count, stride, packed.length);
    pieces.push(bytesOf(header), packed, decoded);
}

function addAttributes(filter, stride, array, version = 1) {
    const count = array.byteLength / stride;
    add("ATTRIBUTES", filter, count, stride, encoder.encodeVertexBufferLevel(bytesOf(array), count, stride, 3, version));
}

function unitVectors(count, width) {
    const vector = () => {
        const v = [0, 1, 2, 3].map((k) => (k < width ? 2 * random() - 1 : 0));
        return v.map((x) => x / Math.hypot(...v));
    };
    return Float32Array.from(Array.from({ length: count }, vector).flat());
}

// Words that suit each channel mode: slow bytes, 16-bit ramps, flags in odd places, and noise.
const word = (i) =>
    [i >> 5, (i * 37 + 700 * random()) & 0xffff, (random() * 16) << 14, random() * 2 ** 32][i % 4];
for (const version of [0, 1]) addAttributes("NONE", 16, fill(Uint32Array, 4 * 270, word), version);
addAttributes("NONE", 64, fill(Uint8Array, 64 * 131, (i) => (i % 64) + (i >> 9)));
for (const [stride, bits] of [[4, 8], [8, 12]]) {
    addAttributes("OCTAHEDRAL", stride, encoder.encodeFilterOct(unitVectors(40, 3), 40, stride, bits));
    addAttributes("COLOR", stride, encoder.encodeFilterColor(fill(Float32Array, 160, random), 40, stride, bits - 1));
}
addAttributes("QUATERNION", 8, encoder.encodeFilterQuat(unitVectors(40, 4), 40, 8, 12));
addAttributes("EXPONENTIAL", 12, encoder.encodeFilterExp(fill(Float32Array, 120, (i) => (random() - 0.5) * 1.3 ** (i - 60)), 40, 12, 15));

// A grid in the best order, twice over so that the numbering restarts, then as it came, then noise.
const grid = () => fill(Uint32Array, 6 * 49, (i) => (((i / 6) | 0) % 7) + 8 * ((i / 42) | 0) + [0, 1, 8, 8, 1, 9][i % 6]);
const ordered = grid();
encoder.reorderMesh(ordered, true, false);
const indices = [...ordered, ...ordered, ...grid(), ...fill(Uint32Array, 90, () => random() * 20), ...fill(Uint32Array, 30, () => random() * 60000)];
for (const Type of [Uint16Array, Uint32Array])
    for (const mode of ["TRIANGLES", "INDICES"]) {
        const stride = Type.BYTES_PER_ELEMENT;
        add(mode, "NONE", indices.length, stride, encoder.encodeGltfBuffer(bytesOf(Type.from(indices)), indices.length, stride, mode));
    }
writeFileSync("meshopt_vectors.bin", Buffer.concat(pieces));
