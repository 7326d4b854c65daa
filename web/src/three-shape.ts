// An Object3D as one mesh: every visible part as it now stands in the world, posed, instanced and coloured.
import {
    type BufferAttribute, ClampToEdgeWrapping, Color, type InstancedMesh, Matrix3, Matrix4, type Mesh as ThreeMesh,
    type MeshStandardMaterial, MirroredRepeatWrapping, type Object3D, type Points, type SkinnedMesh, type Texture, Vector2, Vector3,
} from "three";
import { failure } from "./error.js";
import type { Mesh, MeshPart, Picture } from "./types.js";

const LARGEST_TEXTURE = 1024;

type Material = Partial<MeshStandardMaterial>;
type Attributes = Partial<Record<string, BufferAttribute>>;

interface Gathered {
    positions: number[];
    normals: number[];
    uvs: number[];
    colors: number[];
    indices: number[];
    parts: MeshPart[];
    pictures: Map<unknown, Picture | undefined>;
}

/** Undefined for what a canvas cannot draw, such as a compressed or unloaded texture. */
function pictureOf(texture: Texture): Picture | undefined {
    const image = texture.image as (CanvasImageSource & Partial<Picture>) | null;
    if (!image?.width || !image.height || "isCompressedTexture" in texture || texture.isRenderTargetTexture) return;
    if (image.data) {
        const isBytes = image.data.byteLength === 4 * image.width * image.height && image.data.BYTES_PER_ELEMENT === 1;
        return isBytes ? { width: image.width, height: image.height, data: image.data } : undefined;
    }
    const [width, height] = [image.width, image.height].map((side) => Math.min(side, LARGEST_TEXTURE));
    const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true })!;
    context.drawImage(image, 0, 0, width, height);
    return context.getImageData(0, 0, width, height);
}

function partOf(out: Gathered, material: Material, triangleCount: number): MeshPart {
    const { map, color = new Color(), opacity = 1 } = material;
    const wrap = (mode?: number) => mode === ClampToEdgeWrapping ? 1 : mode === MirroredRepeatWrapping ? 2 : 0;
    if (map && !out.pictures.has(map.source)) out.pictures.set(map.source, pictureOf(map));
    const glow = new Color(material.emissiveMap ? 0 : material.emissive ?? 0).multiplyScalar(material.emissiveIntensity ?? 1);
    return {
        triangleCount,
        color: [color.r, color.g, color.b, opacity],
        emissive: [glow.r, glow.g, glow.b],
        texture: map ? out.pictures.get(map.source) : undefined,
        wrap: [wrap(map?.wrapS), wrap(map?.wrapT)],
        alphaCutoff: material.alphaTest ?? 0,
    };
}

/** Returns a function that adds one of the object's vertices, and gives its new number. */
function vertexAdder(out: Gathered, object: ThreeMesh | Points, material: Material, place: Matrix4, tint: Color): (index: number) => number {
    const { map } = material;
    const { position, normal, color, [map?.channel ? `uv${map.channel}` : "uv"]: uv } = object.geometry.attributes as Attributes;
    const posed = "isSkinnedMesh" in object || !!object.morphTargetInfluences;
    const turn = new Matrix3().getNormalMatrix(place);
    const flipped = map?.flipY && !(map.image instanceof ImageBitmap);
    const [vector, texel, paint] = [new Vector3(), new Vector2(), new Color()];
    const added = new Map<number, number>();
    if (map?.matrixAutoUpdate) map.updateMatrix();
    return (index) => {
        if (added.has(index)) return added.get(index)!;
        if ("isMesh" in object) object.getVertexPosition(index, vector);
        else vector.fromBufferAttribute(position!, index);
        out.positions.push(...vector.applyMatrix4(place));
        // A zero normal means the triangle's own, which is right for any pose.
        out.normals.push(...normal && !posed ? vector.fromBufferAttribute(normal, index).applyNormalMatrix(turn) : [0, 0, 0]);
        if (uv && map) texel.fromBufferAttribute(uv, index).applyMatrix3(map.matrix);
        out.uvs.push(texel.x, flipped ? 1 - texel.y : texel.y);
        if (color && material.vertexColors) paint.fromBufferAttribute(color, index);
        else paint.setScalar(1);
        out.colors.push(...paint.multiply(tint).convertLinearToSRGB().multiplyScalar(255), 255);
        return added.set(index, out.positions.length / 3 - 1).get(index)!;
    };
}

function addCopy(out: Gathered, object: ThreeMesh | Points, place: Matrix4, tint: Color): void {
    const { index, groups, drawRange, attributes } = object.geometry;
    const total = (index ?? (attributes as Attributes).position)?.count ?? 0;
    const materials = [object.material].flat() as (Material | undefined)[];
    const mirrored = place.determinant() < 0;
    for (const { start, count, materialIndex = 0 } of Array.isArray(object.material) ? groups : [{ start: 0, count: total }]) {
        const material = materials[materialIndex];
        const first = Math.max(start, drawRange.start);
        const end = Math.min(start + count, drawRange.start + drawRange.count, total);
        if (!material?.visible) continue;
        const isMesh = "isMesh" in object;
        const add = vertexAdder(out, object, material, place, isMesh ? tint : material.color ?? tint);
        const vertex = (i: number) => add(index ? index.getX(i) : i);
        const before = out.indices.length;
        for (let i = first; !isMesh && i < end; i++) vertex(i);
        for (let i = first; isMesh && i + 2 < end; i += 3) out.indices.push(vertex(i), vertex(i + (mirrored ? 2 : 1)), vertex(i + (mirrored ? 1 : 2)));
        if (out.indices.length > before) out.parts.push(partOf(out, material, (out.indices.length - before) / 3));
    }
}

function addObject(out: Gathered, object: Object3D): void {
    if (!("isMesh" in object || "isPoints" in object)) return;
    (object as Partial<SkinnedMesh>).skeleton?.update();
    if (!("isInstancedMesh" in object)) return addCopy(out, object as ThreeMesh, object.matrixWorld, new Color());
    const instances = object as InstancedMesh;
    for (let i = 0; i < instances.count; i++) {
        const [place, tint] = [new Matrix4(), new Color()];
        instances.getMatrixAt(i, place);
        if (instances.instanceColor) instances.getColorAt(i, tint);
        addCopy(out, instances, place.premultiply(object.matrixWorld), tint);
    }
}

/** The object itself may be hidden, as it usually is once particles stand in for it. */
export function meshOf(root: Object3D): Mesh {
    const out: Gathered = { positions: [], normals: [], uvs: [], colors: [], indices: [], parts: [], pictures: new Map() };
    root.updateWorldMatrix(true, false);
    root.updateMatrixWorld(true);
    addObject(out, root);
    for (const child of root.children) child.traverseVisible((object) => addObject(out, object));
    if (!out.positions.length) throw failure("argument", `the object "${root.name}" has no visible mesh or points`);
    return {
        positions: new Float32Array(out.positions),
        normals: new Float32Array(out.normals),
        uvs: new Float32Array(out.uvs),
        colors: new Uint8ClampedArray(out.colors),
        indices: new Uint32Array(out.indices),
        parts: out.parts,
    };
}
