// The document as the core reads it: a path and a value for each option.
import type { Options, Place, Scene } from "./project.js";

/** With no value, it only makes the place. */
export type Setting = [path: string, value?: string];

/** Keys at one time are one item, with one easing, so a second easing comes this much later. */
const INSTANT = 1e-4;

function keyItems(tracks: Place["tracks"]): Options[] {
    const keys = Object.entries(tracks).flatMap(([option, track]) => track.map((key) => ({ ...key, option }))).sort((a, b) => a.time - b.time);
    const items: (Options & { time: number })[] = [];
    for (const { time, value, easing, option } of keys) {
        const last = items.at(-1);
        if (last && time <= last.time && last.easing === easing && !(option in last)) last[option] = value;
        else items.push({ time: Math.max(time, (last?.time ?? -1) + INSTANT), ...easing && { easing }, [option]: value });
    }
    return items;
}

const plain = (prefix: string, options: Options): Setting[] => Object.entries(options).map(([key, value]) => [prefix + key, String(value)]);
const listed = (list: string, items: Options[]): Setting[] => items.flatMap((item, i) => [[`${list}.${i}`], ...plain(`${list}.${i}.`, item)]);

function placed(prefix: string, { options, tracks, react }: Place): Setting[] {
    // The core would travel to a lone key from the option's own value. Here it holds, as in other editors.
    const held = Object.fromEntries(Object.entries(tracks).filter(([, track]) => track.length === 1).map(([key, [{ value }]]) => [key, value]));
    return [...plain(prefix, { ...options, ...held }), ...listed(`${prefix}keys`, keyItems(tracks)), ...listed(`${prefix}react`, react)];
}

export function settingsOf(scene: Scene): Setting[] {
    return [...placed("", scene), ...scene.layers.flatMap((layer, i): Setting[] => [
        [`bodies.${i}`],
        ...placed(`bodies.${i}.`, layer),
        ...(["shapes", "timeline", "clones"] as const).flatMap((list) => listed(`bodies.${i}.${list}`, layer[list])),
    ])];
}
