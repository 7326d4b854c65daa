// The project as one file, and as a link.
import { deflateSync, Inflate, strFromU8, strToU8 } from "fflate";
import { failure } from "../../src/error.js";
import { fromPicker } from "../intake/dropped.js";
import { zipOf } from "../intake/shape.js";
import { isStudioFont } from "../model/fonts.js";
import type { Dropped, Project } from "../model/project.js";

const PREFIX = "#scene=";
const LONGEST_UNPACKED = 2 ** 22;

const ownFiles = ({ name, frame }: Project, json: string): [string, string][] => [["scene.json", json], ["studio.json", JSON.stringify({ name, frame })]];

export function projectFile(project: Project, json: string): Promise<Blob> {
    return zipOf([...ownFiles(project, json), ...Object.entries(project.assets).map(([name, { file }]): [string, Blob] => [name, file])]);
}

/** The scene is in the fragment, which no server sees. */
export function linkTo(project: Project, json: string): string {
    const assets = Object.entries(project.assets).filter(([name]) => !isStudioFont(name));
    const local = assets.filter(([, { text }]) => text === undefined).map(([name]) => name);
    if (local.length) throw failure("limit", `a link cannot hold ${local.join(", ")}. Save the project, and send that file`);
    const texts = Object.fromEntries([...ownFiles(project, JSON.stringify(JSON.parse(json))), ...assets.map(([name, { text }]) => [name, text!] as const)]);
    const packed = btoa(strFromU8(deflateSync(strToU8(JSON.stringify(texts)), { level: 9 }), true));
    return location.href.split("#")[0] + PREFIX + packed.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

export const isLink = (fragment: string): boolean => fragment.startsWith(PREFIX);

export function filesInLink(fragment: string): Dropped[] {
    try {
        const packed = strToU8(atob(fragment.slice(PREFIX.length).replaceAll("-", "+").replaceAll("_", "/")), true);
        const text = new Uint8Array(LONGEST_UNPACKED);
        let size = 0;
        new Inflate((part) => {
            text.set(part, size);
            size += part.length;
        }).push(packed, true);
        const texts = JSON.parse(strFromU8(text.subarray(0, size))) as Record<string, string>;
        return fromPicker(Object.entries(texts).map(([name, content]) => new File([content], name)));
    } catch {
        throw failure("format", "it is cut off or damaged; ask for it again");
    }
}
