// JavaScript's values to C's. web/wasm/values.c fills in the structs, so their layout is known only there.
import type { Core } from "../core.js";
import { failure } from "../error.js";
import type { Mesh, Picture } from "../types.js";

function writeNode(core: Core, at: number, value: unknown): void {
    if (typeof value === "string") core.call("json_string", at, core.copy(value));
    else if (typeof value !== "object") core.call("json_number", at, Number(value), typeof value === "boolean");
    else if (value) {
        const entries = Object.entries(value);
        const isObject = !Array.isArray(value);
        core.must("json_list", at, entries.length, isObject);
        entries.forEach(([key, item], i) => writeNode(core, core.call("json_item", at, i, isObject && core.copy(key)), item));
    }
}

/** Returns the address of a mote_json. */
export function writeJson(core: Core, text: string): number {
    const at = core.must("new_json");
    try {
        writeNode(core, at, JSON.parse(text));
    } catch (error) {
        throw failure("format", `its JSON cannot be read: ${(error as Error).message}`);
    }
    return at;
}

export function writeBytes(core: Core, at: number, bytes: ArrayBufferView): void {
    core.call("set_bytes", at, core.copy(bytes), bytes.byteLength);
}

/** With no address, it makes a new mote_image. Returns the address. */
export function writeImage(core: Core, at: number, { width, height, data }: Picture): number {
    if (data.length !== 4 * width * height) throw failure("argument", "a texture needs 4 bytes a pixel");
    return core.must("set_image", at, width, height, core.copy(data));
}

export function writeMesh(core: Core, at: number, { positions, normals, uvs, emissiveUvs, colors, indices = [], parts = [], motion }: Mesh): void {
    const count = positions.length / 3;
    const triangles = Math.ceil(indices.length / 3);
    function array(name: string, values: ArrayLike<number> | undefined, size: number, Type: new (values: ArrayLike<number>) => ArrayBufferView): number {
        if (values && values.length !== size) throw failure("argument", `${name} has ${values.length} numbers, not ${size}`);
        return values ? core.copy(new Type(values)) : 0;
    }

    core.must(
        "set_mesh", at, count,
        array("positions", positions, 3 * Math.ceil(count), Float32Array),
        array("normals", normals, 3 * count, Float32Array),
        array("uvs", uvs, 2 * count, Float32Array),
        array("emissiveUvs", emissiveUvs, 2 * count, Float32Array),
        array("colors", colors, 4 * count, Uint8ClampedArray),
        triangles, array("indices", indices, 3 * triangles, Uint32Array), parts.length,
    );
    if (motion) {
        const [joints, weights] = [array("joints", motion.joints, 4 * count, Uint16Array), array("weights", motion.weights, 4 * count, Float32Array)];
        core.call("set_mesh_motion", at, motion.id, motion.jointCount, joints, weights, motion.deformedCount);
    }
    const images = new Map<Picture, number>();
    function image(picture?: Picture): number {
        if (picture && !images.has(picture)) images.set(picture, writeImage(core, 0, picture));
        return picture ? images.get(picture)! : 0;
    }
    parts.forEach(({ triangleCount, color = [1, 1, 1, 1], emissive = [0, 0, 0], texture, emissiveTexture, wrap = [0, 0], alphaCutoff = 0 }, i) => {
        const colors = core.copy(new Float32Array([...color, ...emissive]));
        core.call("set_part", at, i, triangleCount, image(texture), image(emissiveTexture), wrap[0], wrap[1], alphaCutoff, colors);
    });
}
