// FBX to GLB, by three.js. This file is fetched only when one is dropped.
import { LoadingManager, type Material, type Mesh, type Texture } from "three";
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
        model.traverse((object) => [(object as Partial<Mesh>).material ?? []].flat().forEach(dropEmptyTextures));
        return await new GLTFExporter().parseAsync(model, { binary: true, animations: model.animations }) as ArrayBuffer;
    } catch {
        throw failure("format", "it is damaged, or older than FBX 7; export it as GLB");
    } finally {
        addresses.forEach((address) => URL.revokeObjectURL(address));
    }
}
