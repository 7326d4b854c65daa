// From all the text that a variant might need to a shader of only what it reaches, and the bindings of that.

export type ResourceKind = "uniform" | "buffer" | "result" | "texture" | "sampler";

export interface Resource {
    kind: ResourceKind;
    /** Its number in C, among those of its kind. */
    slot: number;
    layout: GPUBindGroupLayoutEntry;
}

const DECLARATION_START = /\n(?=fn |struct |const |var<|@)/;
const DECLARED_NAME = /(?:fn|struct|const|var(?:<.*?>)?) ?(\w+)/;
const RESOURCE = /^@binding\((\d+)\)(var(?:<(.*?)>)? ?(\w+):(\w+)(?:<(\w+))?)/;

/** By name. A member or a local that has another's name brings that in too, which does no harm. */
function reachedFromEntry(text: string): Map<string, string> {
    const all = new Map(text.split(DECLARATION_START).map((declaration) => [DECLARED_NAME.exec(declaration)![1], declaration]));
    const reached = new Map([["entry", all.get("entry")!]]);
    for (const declaration of reached.values()) {
        for (const [word] of declaration.matchAll(/(?<![.\w])\w+/g)) if (all.has(word)) reached.set(word, all.get(word)!);
    }
    return reached;
}

function describe(space: string | undefined, type: string, element: string, isSampled: boolean): [ResourceKind, Partial<GPUBindGroupLayoutEntry>] {
    if (space === "uniform") return ["uniform", { buffer: { hasDynamicOffset: true } }];
    if (space) return ["buffer", { buffer: { type: space === "storage" ? "read-only-storage" : "storage" } }];
    if (type === "sampler") return ["sampler", { sampler: {} }];
    if (type.includes("storage")) return ["result", { storageTexture: { format: element as GPUTextureFormat } }];
    const sampleType = element === "u32" ? "uint" : isSampled ? "float" : "unfilterable-float";
    return ["texture", { texture: { sampleType, multisampled: type.includes("multisampled") } }];
}

/** Adds its resources to those of the program's other shader. */
export function link(text: string, visibility: GPUShaderStageFlags, resources: Resource[]): string {
    const reached = reachedFromEntry(text);
    const numbered = (_: string, slot: string, rest: string, space: string | undefined, name: string, type: string, element: string) => {
        const [kind, layout] = describe(space, type, element, reached.has(`${name}sampler`));
        const binding = resources.length;
        resources.push({ kind, slot: Number(slot), layout: { binding, visibility, ...layout } });
        return `@group(0)@binding(${binding})${rest}`;
    };
    return Array.from(reached.values(), (declaration) => declaration.replace(RESOURCE, numbered)).join("\n");
}
