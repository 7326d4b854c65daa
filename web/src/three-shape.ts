// An Object3D as one mesh: every visible part as it now stands in the world, posed, instanced and coloured.
import {
    type BufferAttribute, ClampToEdgeWrapping, Color, type InstancedMesh, Matrix3, Matrix4, type Mesh as ThreeMesh,
    type MeshStandardMaterial, MirroredRepeatWrapping, type Object3D, type Points, type SkinnedMesh, type Texture, Vector2, Vector3,
} from "three";
import { failure } from "./error.js";
import { boundVertex, type Follower, morphs } from "./three-follow.js";
import type { Mesh, MeshPart, Picture } from "./types.js";

const LARGEST_TEXTURE = 1024;

type Material = Partial<MeshStandardMaterial>;
type Attributes = Partial<Record<string, BufferAttribute>>;

interface Gathered {
    positions: number[];
    normals: number[];
    uvs: number[];
    emissiveUvs: number[];
    colors: number[];
    indices: number[];
    parts: MeshPart[];
    pictures: Map<unknown, Picture | undefined>;
    follower?: Follower;
}

/** A 2D canvas loses the colour of clear pixels, which an opaque material shows. */
function unblendedPixels(image: TexImageSource, width: number, height: number): Picture | undefined {
    const gl = document.createElement("canvas").getContext("webgl2");
    if (!gl) return;
    const [texture, data] = [gl.createTexture(), new Uint8Array(4 * width * height)];
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, image);
    gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
    gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, data);
    const failed = gl.getError();
    gl.getExtension("WEBGL_lose_context")?.loseContext();
    return failed ? undefined : { width, height, data };
}

function alphaRange({ data }: Picture): [least: number, greatest: number] {
    let [least, greatest] = [255, 0];
    for (let i = 3; i < data.length; i += 4) {
        least = Math.min(least, data[i]);
        greatest = Math.max(greatest, data[i]);
    }
    return [least, greatest];
}

/** Undefined for what a canvas cannot draw, such as a compressed or unloaded texture. */
function pictureOf(texture: Texture, isOpaque: boolean): Picture | undefined {
    const image = texture.image as (CanvasImageSource & TexImageSource & Partial<Picture>) | null;
    if (!image?.width || !image.height || "isCompressedTexture" in texture || texture.isRenderTargetTexture) return;
    if (image.data) {
        const isBytes = image.data.byteLength === 4 * image.width * image.height && image.data.BYTES_PER_ELEMENT === 1;
        return isBytes ? { width: image.width, height: image.height, data: image.data } : undefined;
    }
    const [width, height] = [image.width, image.height].map((side) => Math.min(side, LARGEST_TEXTURE));
    const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true })!;
    context.drawImage(image, 0, 0, width, height);
    const picture = context.getImageData(0, 0, width, height);
    return (isOpaque && !alphaRange(picture)[0] ? unblendedPixels(image, image.width, image.height) : undefined) ?? picture;
}

/** As for a glTF file: half of the material's greatest alpha, so that holes are cut but evenly tinted glass stays. */
function blendCutoff(opacity: number, texture?: Picture): number {
    return texture ? opacity * (alphaRange(texture)[1] | 1) / 510 : opacity / 255;
}

function partOf(out: Gathered, material: Material, triangleCount: number): MeshPart {
    const { map, emissiveMap, color = new Color(), opacity = 1, alphaTest = 0, transparent } = material;
    const wrap = (mode?: number) => mode === ClampToEdgeWrapping ? 1 : mode === MirroredRepeatWrapping ? 2 : 0;
    function picture(from?: Texture | null): Picture | undefined {
        if (from && !out.pictures.has(from.source)) out.pictures.set(from.source, pictureOf(from, !transparent && !alphaTest));
        return from ? out.pictures.get(from.source) : undefined;
    }
    const [texture, emissiveTexture] = [picture(map), picture(emissiveMap)];
    const glow = new Color(emissiveMap && !emissiveTexture ? 0 : material.emissive ?? 0).multiplyScalar(material.emissiveIntensity ?? 1);
    return {
        triangleCount,
        color: [color.r, color.g, color.b, opacity],
        emissive: [glow.r, glow.g, glow.b],
        texture,
        emissiveTexture,
        wrap: [wrap((map ?? emissiveMap)?.wrapS), wrap((map ?? emissiveMap)?.wrapT)],
        alphaCutoff: transparent ? Math.max(alphaTest, blendCutoff(opacity, texture)) : alphaTest,
    };
}

/** Returns a function that gives a vertex's place in the map's picture. */
function texelFinder(attributes: Attributes, map?: Texture | null): (index: number) => [u: number, v: number] {
    const uv = attributes[map?.channel ? `uv${map.channel}` : "uv"];
    const flipped = map?.flipY && !(map.image instanceof ImageBitmap);
    const texel = new Vector2();
    if (map?.matrixAutoUpdate) map.updateMatrix();
    return (index) => {
        if (uv && map) texel.fromBufferAttribute(uv, index).applyMatrix3(map.matrix);
        return [texel.x, flipped ? 1 - texel.y : texel.y];
    };
}

/** Returns a function that adds one of the object's vertices, and gives its new number. */
function vertexAdder(out: Gathered, object: ThreeMesh | Points, material: Material, place: Matrix4, tint: Color): (index: number) => number {
    const attributes = object.geometry.attributes as Attributes;
    const { position, normal, color } = attributes;
    const [texel, emissiveTexel] = [texelFinder(attributes, material.map), texelFinder(attributes, material.emissiveMap)];
    const posed = ("isSkinnedMesh" in object && !out.follower) || !!object.morphTargetInfluences;
    const turn = new Matrix3().getNormalMatrix(place);
    const [vector, paint] = [new Vector3(), new Color()];
    const added = new Map<number, number>();
    return (index) => {
        if (added.has(index)) return added.get(index)!;
        out.follower?.addVertex(index, place);
        if (out.follower) boundVertex(object, index, vector);
        else if ("isMesh" in object) object.getVertexPosition(index, vector);
        else vector.fromBufferAttribute(position!, index);
        out.positions.push(...vector.applyMatrix4(place));
        // A zero normal means the triangle's own, which is right for any pose.
        out.normals.push(...normal && !posed ? vector.fromBufferAttribute(normal, index).applyNormalMatrix(turn) : [0, 0, 0]);
        out.uvs.push(...texel(index));
        out.emissiveUvs.push(...emissiveTexel(index));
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
        if (!material?.visible || material.colorWrite === false) continue;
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
    const whole = out.follower?.addObject(object as ThreeMesh) ?? object.matrixWorld;
    if (!("isInstancedMesh" in object)) return addCopy(out, object as ThreeMesh, whole, new Color());
    const instances = object as InstancedMesh;
    for (let i = 0; i < instances.count; i++) {
        const [place, tint] = [new Matrix4(), new Color()];
        instances.getMatrixAt(i, place);
        if (instances.instanceColor) instances.getColorAt(i, tint);
        addCopy(out, instances, place.premultiply(whole), tint);
    }
}

/** The object itself may be hidden, as it usually is once particles stand in for it. */
export function meshOf(root: Object3D, follower?: Follower): Mesh {
    const out: Gathered = { positions: [], normals: [], uvs: [], emissiveUvs: [], colors: [], indices: [], parts: [], pictures: new Map(), follower };
    root.updateWorldMatrix(true, false);
    root.updateMatrixWorld(true);
    const objects = [root];
    for (const child of root.children) child.traverseVisible((object) => objects.push(object));
    if (follower) objects.sort((a, b) => +morphs(b) - +morphs(a));
    for (const object of objects) addObject(out, object);
    if (!out.positions.length) throw failure("argument", `the object "${root.name}" has no visible mesh or points`);
    return {
        positions: new Float32Array(out.positions),
        normals: new Float32Array(out.normals),
        uvs: new Float32Array(out.uvs),
        emissiveUvs: out.parts.some((part) => part.emissiveTexture) ? new Float32Array(out.emissiveUvs) : undefined,
        colors: new Uint8ClampedArray(out.colors),
        indices: new Uint32Array(out.indices),
        parts: out.parts,
        motion: follower && {
            id: follower.id, jointCount: follower.jointCount, deformedCount: follower.deformedCount,
            joints: new Uint16Array(follower.joints.splice(0)), weights: new Float32Array(follower.weights.splice(0)),
        },
    };
}
