// An Object3D that the host animates: each of its meshes as it was bound, and its joints and morphs for every frame.
import { Matrix4, type Mesh, type Object3D, type Points, type SkinnedMesh, Vector3 } from "three";
import type { Core } from "./core.js";
import { newLiveId } from "./live.js";

interface Part {
    object: Mesh | Points;
    /** From the gathered mesh to the object's geometry. */
    back: Matrix4;
}

const skinOf = (object: Object3D) => "isSkinnedMesh" in object ? object as SkinnedMesh : undefined;
export const morphs = (object: Object3D): boolean => "isMesh" in object && !!(object as Mesh).geometry.morphAttributes.position?.length;

/** From the object's geometry to the world, by one of its joints. An object with no skin is its own one joint. */
function placement(object: Object3D, joint: number, out: Matrix4): Matrix4 {
    const skin = skinOf(object);
    out.copy(object.matrixWorld);
    if (!skin) return out;
    const { bones, boneInverses } = skin.skeleton;
    return out.multiply(skin.bindMatrixInverse).multiply(bones[joint].matrixWorld).multiply(boneInverses[joint]).multiply(skin.bindMatrix);
}

const jointCountOf = (object: Object3D) => skinOf(object)?.skeleton.bones.length ?? 1;

/** As it is morphed, but not skinned. */
export function boundVertex({ geometry, morphTargetInfluences }: Mesh | Points, index: number, out: Vector3): Vector3 {
    const [base, shift] = [new Vector3().fromBufferAttribute(geometry.attributes.position, index), new Vector3()];
    out.copy(base);
    geometry.morphAttributes.position?.forEach((target, i) => {
        if (!morphTargetInfluences?.[i]) return;
        shift.fromBufferAttribute(target, index);
        out.addScaledVector(geometry.morphTargetsRelative ? shift : shift.sub(base), morphTargetInfluences[i]);
    });
    return out;
}

export class Follower {
    readonly id = newLiveId();
    /** Four for each vertex. */
    readonly joints: number[] = [];
    readonly weights: number[] = [];
    jointCount = 0;

    readonly #root: Object3D;
    readonly #parts: Part[] = [];
    /** The vertices that morph, which must be the first. */
    readonly #deformed: { object: Mesh | Points; index: number; place: Matrix4 }[] = [];
    #positions?: Float32Array;
    #influences?: string;

    constructor(root: Object3D) {
        this.#root = root;
    }

    get deformedCount(): number {
        return this.#deformed.length;
    }

    /** Returns where the object's geometry is to be placed. */
    addObject(object: Mesh | Points): Matrix4 {
        const place = placement(object, 0, new Matrix4());
        this.#parts.push({ object, back: place.clone().invert() });
        this.jointCount += jointCountOf(object);
        return place;
    }

    /** Of the latest object. */
    addVertex(index: number, place: Matrix4): void {
        const { object } = this.#parts.at(-1)!;
        const { skinIndex, skinWeight } = object.geometry.attributes;
        const first = this.jointCount - jointCountOf(object);
        for (let k = 0; k < 4; k++) {
            this.joints.push(first + (skinOf(object) ? skinIndex.getComponent(index, k) : 0));
            this.weights.push(skinOf(object) ? skinWeight.getComponent(index, k) : +!k);
        }
        if (morphs(object)) this.#deformed.push({ object, index, place });
    }

    #morphed(): Float32Array {
        const influences = this.#parts.map(({ object }) => object.morphTargetInfluences).join();
        const positions = this.#positions ??= new Float32Array(3 * this.deformedCount);
        const vertex = new Vector3();
        if (influences !== this.#influences) this.#deformed.forEach(({ object, index, place }, i) => boundVertex(object, index, vertex).applyMatrix4(place).toArray(positions, 3 * i));
        this.#influences = influences;
        return positions;
    }

    pose(core: Core, time: number): void {
        // It may be hidden, or in no scene at all.
        this.#root.updateWorldMatrix(true, false);
        this.#root.updateMatrixWorld(true);
        const [matrices, matrix] = [new Float32Array(16 * this.jointCount), new Matrix4()];
        let at = 0;
        for (const { object, back } of this.#parts) {
            for (let joint = 0; joint < jointCountOf(object); joint++, at += 16) placement(object, joint, matrix).multiply(back).toArray(matrices, at);
        }
        const [joints, positions] = [core.copy(matrices), core.copy(this.#morphed())];
        try {
            core.must("pose", this.id, time, joints, this.jointCount, positions, this.deformedCount);
        } finally {
            core.call("release", joints);
            core.call("release", positions);
        }
    }
}
