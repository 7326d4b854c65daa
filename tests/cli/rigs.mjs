// Animated glTF files, made in memory.

/** `describe` is given a function that stores numbers, and gives their accessor. */
export function gltfWith(describe) {
    const [accessors, bufferViews, chunks] = [[], [], []];
    let byteLength = 0;
    function stored(type, numbers, Type = Float32Array) {
        const bytes = Buffer.from(new Type(numbers.flat(3)).buffer);
        const width = { SCALAR: 1, VEC3: 3, VEC4: 4, MAT4: 16 }[type];
        bufferViews.push({ buffer: 0, byteOffset: byteLength, byteLength: bytes.length });
        chunks.push(bytes);
        byteLength += bytes.length;
        const componentType = Type === Float32Array ? 5126 : Type === Uint16Array ? 5123 : 5125;
        return accessors.push({ bufferView: bufferViews.length - 1, componentType, type, count: bytes.length / Type.BYTES_PER_ELEMENT / width }) - 1;
    }
    const described = describe(stored);
    const uri = `data:application/octet-stream;base64,${Buffer.concat(chunks).toString("base64")}`;
    return { asset: { version: "2.0" }, ...described, accessors, bufferViews, buffers: [{ byteLength, uri }] };
}

/** An open tube, 2 high. */
export function tube(rings, sides) {
    const [positions, indices] = [[], []];
    for (let ring = 0; ring <= rings; ring++) {
        for (let side = 0; side < sides; side++) {
            const [angle, own, next] = [2 * Math.PI * side / sides, ring * sides + side, ring * sides + (side + 1) % sides];
            positions.push([0.2 * Math.cos(angle), 2 * ring / rings, 0.2 * Math.sin(angle)]);
            if (ring < rings) indices.push(own, own + sides, next, next, own + sides, next + sides);
        }
    }
    return { positions, indices };
}

export const aboutZ = (degrees) => [0, 0, Math.sin(degrees * Math.PI / 360), Math.cos(degrees * Math.PI / 360)];

/** Each channel is [node, path, times, values, interpolation]. */
export function animation(stored, name, channels) {
    const typeOf = (path) => path === "weights" ? "SCALAR" : path === "rotation" ? "VEC4" : "VEC3";
    return {
        name,
        channels: channels.map(([node, path], sampler) => ({ sampler, target: { node, path } })),
        samplers: channels.map(([, path, times, values, interpolation]) => ({ input: stored("SCALAR", times), output: stored(typeOf(path), values), interpolation })),
    };
}

export const BEND = [2, "rotation", [0, 1, 2], [aboutZ(0), aboutZ(90), aboutZ(0)]];

/** Node 0 is the skinned tube, with a morph target that swells it; 1 is its root joint, and 2 its elbow. */
export function bendingBar(clips = { Bend: [BEND] }, { rings = 4, sides = 6, joint = 1 } = {}) {
    const { positions, indices } = tube(rings, sides);
    const bent = (y) => Math.min(Math.max(y - 0.5, 0), 1);
    const bind = (y) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -y, 0, 1];
    return gltfWith((stored) => ({
        nodes: [{ mesh: 0, skin: 0 }, { children: [2] }, { translation: [0, 1, 0] }],
        skins: [{ joints: [1, 2], inverseBindMatrices: stored("MAT4", [bind(0), bind(1)]) }],
        meshes: [{
            primitives: [{
                attributes: {
                    POSITION: stored("VEC3", positions),
                    JOINTS_0: stored("VEC4", positions.map(() => [0, joint, 0, 0]), Uint16Array),
                    WEIGHTS_0: stored("VEC4", positions.map(([, y]) => [1 - bent(y), bent(y), 0, 0])),
                },
                indices: stored("SCALAR", indices, Uint32Array),
                targets: [{ POSITION: stored("VEC3", positions.map(([x, y, z]) => [x * y, 0, z * y])) }],
            }],
        }],
        animations: Object.entries(clips).map(([name, channels]) => animation(stored, name, channels)),
    }));
}
