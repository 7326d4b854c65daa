// Draco's own decoder, which a worker imports when a model needs it.
import start from "draco3d/draco_decoder_nodejs.js";
import { failure } from "./error.js";

interface Pointer {
    ptr: number;
}
interface DracoMesh extends Pointer {
    num_faces: () => number;
    num_points: () => number;
}
interface Attribute extends Pointer {
    num_components: () => number;
}
interface Draco {
    Mesh: new () => DracoMesh;
    Decoder: new () => {
        DecodeArrayToMesh: (bytes: Int8Array, size: number, mesh: DracoMesh) => { ok: () => boolean };
        GetTrianglesUInt32Array: (mesh: DracoMesh, size: number, at: number) => boolean;
        GetAttributeByUniqueId: (mesh: DracoMesh, id: number) => Attribute;
        GetAttributeDataArrayForAllPoints: (mesh: DracoMesh, attribute: Attribute, type: number, size: number, at: number) => boolean;
    };
    DT_FLOAT32: number;
    HEAPU8: Uint8Array<ArrayBuffer>;
    _malloc: (size: number) => number;
    _free: (at: number) => void;
    destroy: (object: Pointer) => void;
}

/** Gives triangles for an attribute of -1, and otherwise that many floats for each vertex. */
export type DracoReader = (key: string, packed: Uint8Array, attribute: number, components: number) => ArrayBufferView;

export async function dracoReader(address: string): Promise<DracoReader> {
    const draco = await start({ wasmBinary: await (await fetch(address)).arrayBuffer() }) as Draco;
    const decoder = new draco.Decoder();
    let mesh = new draco.Mesh();
    let decoded = "";

    function collect(count: number, write: (size: number, at: number) => boolean): ArrayBuffer {
        const at = draco._malloc(4 * count);
        if (!write(4 * count, at)) throw failure("format", "its Draco data is damaged");
        const values = draco.HEAPU8.buffer.slice(at, at + 4 * count);
        draco._free(at);
        return values;
    }

    return (key, packed, id, components) => {
        if (key !== decoded) {
            draco.destroy(mesh);
            mesh = new draco.Mesh();
            const bytes = new Int8Array(packed.buffer, packed.byteOffset, packed.length);
            if (!decoder.DecodeArrayToMesh(bytes, bytes.length, mesh).ok()) throw failure("format", "its Draco data is damaged");
            decoded = key;
        }
        if (id < 0) return new Uint32Array(collect(3 * mesh.num_faces(), (size, at) => decoder.GetTrianglesUInt32Array(mesh, size, at)));
        const attribute = decoder.GetAttributeByUniqueId(mesh, id);
        if (!attribute.ptr) throw failure("format", `its Draco data lacks attribute ${id}`);
        const stored = attribute.num_components();
        const values = new Float32Array(collect(
            stored * mesh.num_points(),
            (size, at) => decoder.GetAttributeDataArrayForAllPoints(mesh, attribute, draco.DT_FLOAT32, size, at),
        ));
        if (stored === components) return values;
        return new Float32Array(components * mesh.num_points())
            .map((_, i) => i % components < stored ? values[Math.floor(i / components) * stored + i % components] : 0);
    };
}
