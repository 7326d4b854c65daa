// A scene file, with the files that it names, to a project.
import { failure } from "../../src/error.js";
import { bytesOf } from "../../src/worker/opening.js";
import { Planner } from "../engine/planner.js";
import { isStudioFont, studioFont } from "../model/fonts.js";
import { addAsset, type Asset, assetOf, type Dropped, effectAsset, emptyProject, fileReferences, isEffectFile, isFrame, type Project } from "../model/project.js";
import { readScene } from "../model/scene-file.js";
import { baseName, findFile, stemOf } from "./dropped.js";
import { tryShape } from "./shape.js";

/** Only these name other files, or need converting. */
const NEEDS_TRYING = /\.(gltf|glb|obj|ply|fbx)$/i;

let planner: Promise<Planner> | undefined;

export const textOf = async (file: Blob): Promise<string> => new TextDecoder().decode(await bytesOf(file));

export async function plainAsset({ file }: Dropped): Promise<Asset> {
    return isEffectFile(file.name) ? effectAsset(file.name, await textOf(file)) : assetOf(file.name, await file.arrayBuffer());
}

export async function openScene(item: Dropped, others: Dropped[]): Promise<Project> {
    const lacking = (names: string[]) => failure("io", `it needs ${names.join(", ")}; drop them together, or their folder`);
    const find = (name: string) => findFile(name, item.path, others);
    const openEffect = (name: string) => find(name) ? plainAsset(find(name)!) : Promise.reject(lacking([name]));
    const scene = await readScene(await textOf(item.file), await (planner ??= new Planner().start()), openEffect);
    const references = fileReferences(scene);
    const names = [...new Set(references.map(({ name }) => name))];
    const missing = names.filter((name) => !find(name) && !isStudioFont(name));
    if (missing.length) throw lacking(missing);

    const project: Project = { ...emptyProject(), name: stemOf(baseName(item.path.replace(/\/scene\.json$/, ""))), scene };
    const named = new Map<string, string>();
    for (const name of names) {
        const found = find(name);
        named.set(name, addAsset(project, !found ? await studioFont(name) : NEEDS_TRYING.test(name) ? (await tryShape(found, others)).asset : await plainAsset(found)));
    }
    for (const { options, key, name } of references) options[key] = named.get(name)!;

    const extras = find("studio.json");
    if (!extras) return project;
    const { frame, name } = JSON.parse(await extras.file.text()) as Record<string, unknown>;
    for (const unused of others.filter(({ file }) => isEffectFile(file.name) && !named.has(file.name))) addAsset(project, await plainAsset(unused));
    return { ...project, ...isFrame(frame) && { frame }, ...typeof name === "string" && { name } };
}
