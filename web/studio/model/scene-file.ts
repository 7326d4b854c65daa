// A scene file to the document. The core reads it, so that comments and earlier versions need nothing here.
import type { Plan, PlannedLayer, Planner } from "../engine/planner.js";
import { belongsToShape } from "./options.js";
import type { Key, Layer, Options, Place, Project, Scene, Value } from "./project.js";

type Json = Record<string, unknown>;

const LISTS = ["bodies", "shapes", "timeline", "clones", "keys", "react", "camera.keys"] as const;
interface Node extends Partial<Record<(typeof LISTS)[number], Node[]>> {
    options: Options;
}

function nodeOf(json: Json, prefix = "", node: Node = { options: {} }): Node {
    for (const [name, value] of Object.entries(json)) {
        const list = LISTS.find((known) => known === prefix + name);
        if (list) node[list] = (value as Json[]).map((item) => nodeOf(item));
        else if (typeof value === "object" && !Array.isArray(value)) nodeOf(value as Json, `${prefix}${name}.`, node);
        else if (name !== "version" && name !== "$schema") node.options[prefix + name] = value as Value;
    }
    return node;
}

const optionsOf = (nodes: Node[] = []) => nodes.map(({ options }) => ({ ...options }));

/** `own` gives an option's value without keys. With `carries`, each key starts from the one before, as in camera.keys. */
function tracksOf(nodes: Node[] | undefined, timeOf: (index: number) => number, own: (key: string) => Value, carries = false): Place["tracks"] {
    const items = optionsOf(nodes);
    const names = new Set(items.flatMap(Object.keys).filter((key) => key !== "time" && key !== "easing"));
    return Object.fromEntries(Array.from(names, (name) => {
        let value = own(name);
        const track = items.flatMap((item, i): Key[] => name in item || carries
            ? [{ time: timeOf(i), value: value = item[name] ?? value, ...item.easing !== undefined && { easing: String(item.easing) } }]
            : []);
        const first = items.findIndex((item) => name in item);
        if (track.length === 1 && track[0].time > 0 && own(name) !== "") track.unshift({ time: first ? timeOf(first - 1) : 0, value: own(name) });
        return [name, track];
    }));
}

/** Moves the shapes that steps name to the list, in the order in which they are reached. */
function listShapes(layer: Layer, hadList: boolean, { steps }: PlannedLayer): void {
    if (hadList && !layer.timeline.some((step) => "shape" in step)) return;
    function takeShape(step: Options): Options {
        const taken = Object.entries(step).filter(([key]) => belongsToShape(key));
        for (const [key] of taken) delete step[key];
        return Object.fromEntries(taken);
    }
    const given = layer.shapes;
    const shapes = [given.at(0) ?? takeShape({ ...layer.timeline.find((step) => "shape" in step) })];
    let visited = 0;
    for (const [i, { inTimeline, toShape, fromShape, effect }] of steps.entries()) {
        const step = layer.timeline[inTimeline] as Options | undefined;
        if (!step || !toShape || (step.effect ?? effect) === "hold") continue;
        const own = takeShape(step);
        const latest = shapes.at(-1)!;
        if (!i && !fromShape) shapes[0] = { ...latest, ...own };
        else shapes.push(Object.keys(own).length ? { shape: latest.shape, ...own } : { ...hadList ? given[++visited % given.length] : latest });
    }
    // What is left gave the first shape from a step that does not arrive.
    for (const step of layer.timeline) if ("shape" in step) takeShape(step);
    const sorted = (shape: Options) => JSON.stringify(Object.entries(shape).sort());
    if (shapes.length > 1 && sorted(shapes[0]) === sorted(shapes.at(-1)!)) shapes.pop();
    layer.shapes = shapes;
}

function sceneOf(root: Node, plan: Plan, planner: Planner): Scene {
    const layers = (root.bodies ?? [{ options: {} }]).map((body: Node, index) => {
        const { shape, ...options } = body.options as Partial<Options>;
        const listed = body.shapes ?? (shape === undefined ? root.shapes : undefined);
        const lone = shape ?? root.options.shape as Value | undefined;
        const layer: Layer = {
            options: options as Options,
            shapes: listed ? optionsOf(listed) : lone ? [{ shape: lone }] : [],
            timeline: optionsOf(body.timeline ?? root.timeline),
            clones: optionsOf(body.clones ?? root.clones),
            react: optionsOf(body.react),
            tracks: tracksOf(body.keys, (i) => planner.keyTime(index, i), (key) => ownValue(planner, `bodies.${index}.${key}`)),
        };
        listShapes(layer, !!listed, plan.layers[index]);
        return layer;
    });
    const options = { ...root.options };
    delete options.shape;
    const camera = tracksOf(root["camera.keys"], (i) => planner.keyTime("camera", i), (key) => ownValue(planner, key.replace(/^(camera\.)?/, "camera.")), true);
    const tracks = {
        ...tracksOf(root.keys, (i) => planner.keyTime("scene", i), (key) => ownValue(planner, key)),
        ...Object.fromEntries(Object.entries(camera).map(([key, track]) => [key.replace(/^(camera\.)?/, "camera."), track])),
    };
    return { options, tracks, react: optionsOf(root.react), layers };
}

/** Empty for a uniform that only a step's effect declares. */
function ownValue(planner: Planner, path: string): string {
    try {
        return planner.valueAt(path);
    } catch {
        return "";
    }
}

function effectsIn(node: Node): string[] {
    return [String(node.options.effect ?? ""), ...LISTS.flatMap((list) => node[list]?.flatMap(effectsIn) ?? [])].filter((name) => /\.glsl$/i.test(name));
}

/** `planner` is not the store's, whose plan the controls are reading. */
export async function readScene(text: string, planner: Planner, openEffect: (name: string) => Promise<Project["assets"][string]>): Promise<Scene> {
    const root = nodeOf(planner.read(text));
    const effects = await Promise.all(effectsIn(root).map(async (name) => [name, await openEffect(name)] as const));
    return sceneOf(root, planner.planScript(Object.fromEntries(effects)), planner);
}
