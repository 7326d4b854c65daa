// FBX to GLB, by three.js. This file is fetched only when one is dropped.
import { LoadingManager, type Material, type Mesh, type Object3D, type Texture } from "three";
import { GLTFExporter } from "three/addons/exporters/GLTFExporter.js";
import { FBXLoader } from "three/addons/loaders/FBXLoader.js";
import { failure } from "../../src/error.js";
import type { Finder } from "./shape.js";

const hasPicture = (texture: Texture) => !!(texture.image as Partial<HTMLImageElement> | null)?.width;

/** The exporter refuses a texture whose picture never came. */
function dropEmptyTextures(material: Material): void {
    for (const [slot, value] of Object.entries(material) as [string, Texture | null][]) {
        if (value?.isTexture && !hasPicture(value)) Object.assign(material, { [slot]: null });
    }
}

/** Colliders as Unreal Engine names them, and each level of detail that has a finer one. The exporter then leaves them out. */
function hideHelpers(model: Object3D): void {
    const levels: { object: Object3D; stem: string; level: number }[] = [];
    model.traverse((object) => {
        const [, before, level, after] = /^(.*lod_?)(\d+)(.*)$/i.exec(object.name) ?? [];
        if (level) levels.push({ object, stem: `${before}${after}`, level: Number(level) });
        if (/^U(CX|BX|SP|CP)_/.test(object.name)) object.visible = false;
    });
    const finest = new Map(levels.sort((a, b) => b.level - a.level).map(({ stem, level }) => [stem, level]));
    for (const { object, stem, level } of levels) object.visible &&= level === finest.get(stem);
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
        manager.itemEnd("model");
        await loaded;
        hideHelpers(model);
        model.traverse((object) => [(object as Partial<Mesh>).material ?? []].flat().forEach(dropEmptyTextures));
        return await new GLTFExporter().parseAsync(model, { binary: true, animations: model.animations }) as ArrayBuffer;
    } catch {
        throw failure("format", "it is damaged, or older than FBX 7; export it as GLB");
    } finally {
        addresses.forEach((address) => URL.revokeObjectURL(address));
    }
}
