// The three.js method, from two GLB files.
import { Box3, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { MeshSurfaceSampler } from "three/addons/math/MeshSurfaceSampler.js";
import { startMorph } from "./three-method.mjs";

async function sample(address, count) {
    const mesh = (await new GLTFLoader().loadAsync(address)).scene.getObjectByProperty("isMesh", true);
    const size = new Box3().setFromBufferAttribute(mesh.geometry.attributes.position).getSize(new Vector3());
    mesh.geometry.center().scale(...Array(3).fill(1 / Math.max(...size)));
    const sampler = new MeshSurfaceSampler(mesh).build();
    const [point, positions] = [new Vector3(), new Float32Array(3 * count)];
    for (let i = 0; i < count; i++) {
        sampler.sample(point);
        point.toArray(positions, 3 * i);
    }
    return positions;
}

export async function morphModels(addresses, count, width, height) {
    return startMorph(...await Promise.all(addresses.map((address) => sample(address, count))), width, height);
}
