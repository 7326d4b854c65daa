// The FBX loader of three.js, with some of its private parts, which web/build/studio.mjs exports.
declare module "fbx-loader" {
    import type { Matrix4 } from "three";

    export { FBXLoader } from "three/addons/loaders/FBXLoader.js";

    export interface FbxModel {
        attrType: string;
        Visibility?: { value: number | string };
        Show?: { value: number | string };
        RotationOrder?: { value: number };
        GeometricTranslation?: { value: number[] };
        GeometricRotation?: { value: number[] };
        GeometricScaling?: { value: number[] };
    }

    /** These two are of the file that was parsed last. */
    export const fbxTree: { Objects: { Model: Partial<Record<number, FbxModel>>; Geometry?: Record<number, unknown> } };
    export const connections: Map<number, Record<"parents" | "children", { ID: number }[]>>;

    export function getEulerOrder(order?: number): string;
    export function generateTransform(parts: { eulerOrder: string; translation?: number[]; rotation?: number[]; scale?: number[] }): Matrix4;
}
