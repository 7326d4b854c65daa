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
        scenes: [{ nodes: [0, 1] }],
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

/** The same bar and its bend, as Collada. */
export function bendingDae() {
    const { positions, indices } = tube(4, 6);
    const bent = (y) => Math.min(Math.max(y - 0.5, 0), 1);
    function source(id, values, params) {
        const [words, kind] = [values.flat(), params[0][1] === "name" ? "Name_array" : "float_array"];
        const described = params.map(([name, type]) => `<param name="${name}" type="${type}"/>`).join("");
        return `<source id="${id}"><${kind} id="${id}-a" count="${words.length}">${words.join(" ")}</${kind}><technique_common>
<accessor source="#${id}-a" count="${values.length}" stride="${words.length / values.length}">${described}</accessor></technique_common></source>`;
    }
    function matrix(degrees, y) {
        const [sine, cosine] = [Math.sin(degrees * Math.PI / 180), Math.cos(degrees * Math.PI / 180)];
        return [cosine, -sine, 0, 0, sine, cosine, 0, y, 0, 0, 1, 0, 0, 0, 0, 1];
    }
    const MATRIX = [["TRANSFORM", "float4x4"]];
    return `<?xml version="1.0"?><COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1"><asset><up_axis>Y_UP</up_axis></asset>
<library_geometries><geometry id="bar"><mesh>${source("places", positions, [["X", "float"], ["Y", "float"], ["Z", "float"]])}
<vertices id="vertices"><input semantic="POSITION" source="#places"/></vertices>
<triangles count="${indices.length / 3}"><input semantic="VERTEX" source="#vertices" offset="0"/><p>${indices.join(" ")}</p></triangles></mesh></geometry></library_geometries>
<library_controllers><controller id="skin"><skin source="#bar"><bind_shape_matrix>${matrix(0, 0).join(" ")}</bind_shape_matrix>${source("names", ["root", "elbow"], [["JOINT", "name"]])}
${source("binds", [matrix(0, 0), matrix(0, -1)], MATRIX)}${source("weights", positions.flatMap(([, y]) => [1 - bent(y), bent(y)]), [["WEIGHT", "float"]])}
<joints><input semantic="JOINT" source="#names"/><input semantic="INV_BIND_MATRIX" source="#binds"/></joints>
<vertex_weights count="${positions.length}"><input semantic="JOINT" source="#names" offset="0"/><input semantic="WEIGHT" source="#weights" offset="1"/>
<vcount>${positions.map(() => 2).join(" ")}</vcount><v>${positions.map((_, i) => `0 ${2 * i} 1 ${2 * i + 1}`).join(" ")}</v></vertex_weights></skin></controller></library_controllers>
<library_animations><animation id="bend">${source("times", [0, 1, 2], [["TIME", "float"]])}${source("poses", [0, 90, 0].map((degrees) => matrix(degrees, 1)), MATRIX)}
<sampler id="keys"><input semantic="INPUT" source="#times"/><input semantic="OUTPUT" source="#poses"/></sampler><channel source="#keys" target="elbow/transform"/></animation></library_animations>
<library_visual_scenes><visual_scene id="scene"><node id="root" sid="root" name="root" type="JOINT"><node id="elbow" sid="elbow" name="elbow" type="JOINT">
<matrix sid="transform">${matrix(0, 1).join(" ")}</matrix></node></node>
<node id="figure"><instance_controller url="#skin"><skeleton>#root</skeleton></instance_controller></node></visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#scene"/></scene></COLLADA>`;
}
