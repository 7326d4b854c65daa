// FBX to GLB, by three.js. This file is fetched only when one is dropped.
import { connections, FBXLoader, type FbxModel, fbxTree, generateTransform, getEulerOrder } from "fbx-loader";
import { LoadingManager, type Material, type Mesh, type Object3D, type Texture } from "three";
import { GLTFExporter } from "three/addons/exporters/GLTFExporter.js";
import { failure } from "../../src/error.js";
import type { Finder } from "./shape.js";

const hasPicture = (texture: Texture) => !!(texture.image as Partial<HTMLImageElement> | null)?.width;

/** The exporter refuses a texture whose picture never came. */
function dropEmptyTextures(material: Material): void {
    for (const [slot, value] of Object.entries(material) as [string, Texture | null][]) {
        if (value?.isTexture && !hasPicture(value)) Object.assign(material, { [slot]: null });
    }
}

const idOf = (object: Object3D) => (object as Object3D & { ID: number }).ID;

const geometricTransform = (node?: FbxModel) => generateTransform({
    eulerOrder: getEulerOrder(node?.RotationOrder?.value),
    translation: node?.GeometricTranslation?.value, rotation: node?.GeometricRotation?.value, scale: node?.GeometricScaling?.value,
});

/** The loader gives every instance of a geometry the first one's geometric transform. */
function placeInstance(object: Object3D): void {
    const { Model, Geometry } = fbxTree.Objects;
    const geometry = connections.get(idOf(object))?.children.find(({ ID }) => Geometry?.[ID]);
    if (!geometry || !(object as Partial<Mesh>).isMesh) return;
    const [own, first] = [idOf(object), connections.get(geometry.ID)!.parents[0].ID].map((id) => geometricTransform(Model[id]));
    if (!own.equals(first)) (object as Mesh).geometry = (object as Mesh).geometry.clone().applyMatrix4(own.multiply(first.invert()));
}

/** A group's levels are in the order of the file's connections. */
function hideCoarserLevels(group: Object3D): void {
    const finest = connections.get(idOf(group))?.children.find(({ ID }) => fbxTree.Objects.Model[ID]);
    for (const level of group.children) level.visible &&= idOf(level) === finest?.ID;
}

/** What is switched off, colliders as Unreal Engine names them, and each level of detail that has a finer one. The exporter leaves them out. */
function hideHelpers(model: Object3D): void {
    const levels: { object: Object3D; stem: string; level: number }[] = [];
    model.traverse((object) => {
        const node = fbxTree.Objects.Model[idOf(object)];
        const [, before, level, after] = /^(.*lod_?)(\d+)(.*)$/i.exec(object.name) ?? [];
        if (level) levels.push({ object, stem: `${before}${after}`, level: Number(level) });
        if (/^U(CX|BX|SP|CP)_/.test(object.name) || [node?.Visibility, node?.Show].some((flag) => Number(flag?.value) === 0)) object.visible = false;
        if (node?.attrType === "LodGroup") hideCoarserLevels(object);
    });
    const finest = new Map(levels.sort((a, b) => b.level - a.level).map(({ stem, level }) => [stem, level]));
    for (const { object, stem, level } of levels) object.visible &&= level === finest.get(stem);

    let shown = 0;
    model.traverseVisible((object) => shown += (object as Partial<Mesh>).isMesh ? 1 : 0);
    if (!shown) model.traverse((object) => object.visible = true);
}

export async function glbOfFbx(bytes: ArrayBuffer, find: Finder): Promise<ArrayBuffer> {
    const manager = new LoadingManager();
    const loaded = new Promise<void>((resolve) => manager.onLoad = resolve);
    const addresses: string[] = [];
    manager.setURLModifier((name) => {
        if (/^(blob|data):/.test(name)) return name;
        addresses.push(URL.createObjectURL(find(name) ?? new Blob()));
        return addresses.at(-1)!;
    });
    try {
        // So that it also finishes with no textures.
        manager.itemStart("model");
        const model = new FBXLoader(manager).parse(bytes, "");
        model.traverse(placeInstance);
        hideHelpers(model);
        manager.itemEnd("model");
        await loaded;
        model.traverse((object) => [(object as Partial<Mesh>).material ?? []].flat().forEach(dropEmptyTextures));
        return await new GLTFExporter().parseAsync(model, { binary: true, animations: model.animations }) as ArrayBuffer;
    } catch {
        throw failure("format", "it is damaged, or older than FBX 7; export it as GLB");
    } finally {
        addresses.forEach((address) => URL.revokeObjectURL(address));
    }
}
