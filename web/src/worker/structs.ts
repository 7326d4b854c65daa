// Lays values out as the C structs that web/wasm/prepare.c checks the sizes of.
import type { Core } from "../core.js";
import { failure } from "../error.js";
import type { Mesh, Picture } from "../types.js";

const JSON_SIZE = 24;
const PART_SIZE = 68;

function writeNode(core: Core, at: number, value: unknown): void {
    const kind = value === null ? 0 : Array.isArray(value) ? 4 : ["", "boolean", "number", "string", "", "object"].indexOf(typeof value);
    let count = 0;
    let pointer = 0;
    if (kind === 3) {
        pointer = core.copy(value as string);
        count = core.bytes(pointer).indexOf(0);
    } else if (kind > 3) {
        const items = Object.entries(value as object);
        count = items.length;
        pointer = core.must("allocate", JSON_SIZE * count);
        items.forEach(([key, item], i) => {
            const name = kind === 5 ? core.copy(key) : 0;
            writeNode(core, pointer + JSON_SIZE * i, item);
            core.words(pointer + JSON_SIZE * i, 3)[2] = name;
        });
    }
    core.words(at, 5).set([kind, count, 0, 0, pointer]);
    if (kind < 3) core.doubles(at, 3)[2] = Number(value);
}

/** Returns the address of a mote_json. */
export function writeJson(core: Core, text: string): number {
    const at = core.must("allocate", JSON_SIZE);
    try {
        writeNode(core, at, JSON.parse(text));
    } catch (error) {
        throw failure("format", `its JSON cannot be read: ${(error as Error).message}`);
    }
    return at;
}

export function writeBytes(core: Core, at: number, bytes: ArrayBufferView): void {
    const words = [core.copy(bytes), bytes.byteLength];
    core.words(at, 2).set(words);
}

export function writeImage(core: Core, at: number, { width, height, data }: Picture): void {
    if (data.length !== 4 * width * height) throw failure("argument", "a texture needs 4 bytes a pixel");
    const words = [width, height, core.copy(data)];
    core.words(at, 3).set(words);
}

export function writeMesh(core: Core, at: number, { positions, normals, uvs, colors, indices = [], parts = [] }: Mesh): void {
    const count = positions.length / 3;
    function array(name: string, values: ArrayLike<number> | undefined, size: number, Type: new (values: ArrayLike<number>) => ArrayBufferView): number {
        if (values && values.length !== size) throw failure("argument", `${name} has ${values.length} numbers, not ${size}`);
        return values ? core.copy(new Type(values)) : 0;
    }

    const partsAt = core.must("allocate", PART_SIZE * parts.length);
    const images = new Map<Picture, number>();
    let first = 0;
    parts.forEach(({ triangleCount, color = [1, 1, 1, 1], emissive = [0, 0, 0], texture, wrap = [0, 0], alphaCutoff = 0 }, i) => {
        if (texture && !images.has(texture)) writeImage(core, images.set(texture, core.must("allocate", 12)).get(texture)!, texture);
        const part = partsAt + PART_SIZE * i;
        core.floats(part, 17).set([0, 0, ...color, 0, 0, 0, ...emissive, 0, 0, 0, alphaCutoff, 0]);
        core.words(part, 2).set([first, triangleCount]);
        core.words(part + 24, 3).set([texture ? images.get(texture)! : 0, ...wrap]);
        first += triangleCount;
    });
    const triangles = Math.ceil(indices.length / 3);
    const words = [
        count,
        array("positions", positions, 3 * Math.ceil(count), Float32Array),
        array("normals", normals, 3 * count, Float32Array),
        array("uvs", uvs, 2 * count, Float32Array),
        0,
        array("colors", colors, 4 * count, Uint8ClampedArray),
        triangles,
        array("indices", indices, 3 * triangles, Uint32Array),
        parts.length,
        partsAt,
    ];
    core.words(at, words.length).set(words);
}
