// The one document. Every control, the preview, the undo history and each export are derived from it.

export type Value = string | number | boolean | (string | number)[];
/** By the names of docs/options.md, dots included. */
export type Options = Record<string, Value>;

export interface Key {
    time: number;
    value: Value;
    easing?: string;
}

export interface Place {
    options: Options;
    /** Each option's keys, in order of time. */
    tracks: Record<string, Key[]>;
    react: Options[];
}

/** A body. Its steps name no shapes: each that arrives takes the next from `shapes`. */
export interface Layer extends Place {
    shapes: Options[];
    /** With none, the preset and the shapes decide. */
    timeline: Options[];
    clones: Options[];
}

export interface Scene extends Place {
    layers: Layer[];
}

export interface Dropped {
    /** Within the folder or zip that it came in. */
    path: string;
    file: File;
}

export interface Asset {
    id: string;
    /** A model that has other files is a zip of them all, so that no two models' files can be confused. */
    file: File;
    /** For a model that still lacks files: their names, and what came with it, the model first. */
    incomplete?: { missing: string[]; sources: Dropped[] };
    /** For a glTF model: its animations, by name or else by number. */
    clips?: string[];
    /** For an effect: the text that plays. */
    text?: string;
    /** The editor's text, while it has a mistake. */
    draft?: string;
}

export const FRAMES = { "16:9": 16 / 9, "1:1": 1, "4:5": 4 / 5, "9:16": 9 / 16 };
export type Frame = keyof typeof FRAMES;

export interface Project {
    /** The same through every edit. */
    id: string;
    name: string;
    frame: Frame;
    scene: Scene;
    assets: Record<string, Asset>;
    /** Whether its one shape only stands in until the user brings their own. */
    isSample?: boolean;
    /** Whether it came with the studio and has not been changed, and so is not worth keeping. */
    isUntouched?: boolean;
}

const newId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

export const emptyPlace = (): Place => ({ options: {}, tracks: {}, react: [] });
export const layerOf = (...shapes: Options[]): Layer => ({ ...emptyPlace(), shapes, timeline: [], clones: [] });
export const emptyProject = (): Project => ({ id: newId(), name: "Untitled", frame: "16:9", scene: { ...emptyPlace(), layers: [] }, assets: {} });

export const isFrame = (value: unknown): value is Frame => typeof value === "string" && Object.hasOwn(FRAMES, value);
export const isEffectFile = (name: string): boolean => /\.glsl$/i.test(name);
export const isFontFile = (name: string): boolean => /\.(ttf|otf|ttc|woff2?)$/i.test(name);

/** Every list of options in the scene, but for keys. */
export function optionsIn(scene: Scene): Options[] {
    return [scene.options, ...scene.react, ...scene.layers.flatMap((layer) => [layer.options, ...layer.shapes, ...layer.timeline, ...layer.clones, ...layer.react])];
}

function namesFile(key: string, value: string): boolean {
    if (key === "effect") return isEffectFile(value);
    if (key === "font") return isFontFile(value);
    return OPTION_TABLE.some((option) => option.key === key && option.type === "FILE") && !/^(text:|shape:|$)/.test(value);
}

/** Each place where the scene names a file. */
export function fileReferences(scene: Scene): { options: Options; key: string; name: string }[] {
    return optionsIn(scene).flatMap((options) => Object.entries(options)
        .filter(([key, value]) => namesFile(key.split(".").at(-1)!, String(value)))
        .map(([key, value]) => ({ options, key, name: String(value) })));
}

export const assetOf = (name: string, content: BlobPart): Asset => ({ id: newId(), file: new File([content], name) });
export const effectAsset = (name: string, text: string): Asset => ({ ...assetOf(name, text), text });

/** Without what an address, a zip or another system would read differently. */
export const safeName = (name: string): string => name.normalize().replace(/[\p{Cc}#?%/\\:*"<>|]/gu, "-").replace(/^[.\s]+|\s+$/g, "") || "file";

/** Files are found in any letter case, and a project has a scene.json and a studio.json of its own. */
export function freeName(wanted: string, assets: Project["assets"]): string {
    const taken = new Set([...Object.keys(assets), "scene.json", "studio.json"].map((name) => name.toLowerCase()));
    const safe = safeName(wanted);
    let name = safe;
    for (let number = 2; taken.has(name.toLowerCase()); number++) name = safe.replace(/(\.[^.]*)?$/, ` ${number}$1`);
    return name;
}

/** Returns the name that it is given. */
export function addAsset(project: Project, asset: Asset): string {
    const name = freeName(asset.file.name, project.assets);
    project.assets[name] = { ...asset, file: new File([asset.file], name) };
    return name;
}
