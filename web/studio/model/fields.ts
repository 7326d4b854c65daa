// One option in one place, as a control sees it. What it shows always comes from the core's plan.
import { now } from "../engine/preview.js";
import { isOfScene, localKey, numbersIn, type Option, optionNamed } from "./options.js";
import { isEffectFile, type Key, type Options, type Place, type Project, type Value } from "./project.js";
import { changeStep } from "./steps.js";
import { edit, plan, planner, project, type Recipe } from "./store.js";

export interface Field {
    option: Option;
    value: string;
    /** Whether the project has a value of its own here. */
    isSet: boolean;
    /** Undefined goes back to what the preset or the default gives. */
    write: (value: Value | undefined) => Recipe;
    keys?: { state: "none" | "elsewhere" | "here"; toggle: () => void };
}

/** A key this close to the playhead is at it. */
const NEAR = 0.02;

export const roundTime = (time: number): number => Number(time.toFixed(3));

export function put(options: Options, key: string, value: Value | undefined): void {
    if (value === undefined) delete options[key];
    else options[key] = value;
}

export const setField = (field: Field, value: Value | undefined, flows = false): boolean => edit(field.option.label, field.write(value), flows);

/** Reads through the plan, so that whatever calls it follows each edit. */
export function valueAt(path: string): string {
    return plan.value.layers.length ? planner.valueAt(path) : "";
}

export const tempo = (): number => numbersIn(valueAt("bpm"))[0];

/** The layer, or the scene for what is the scene's or is already set there. */
export function ownerOf({ scene }: Project, layer: number, key: string): Place {
    const own = scene.layers[layer];
    const isShared = key in scene.tracks || (scene.layers.length === 1 && key in scene.options);
    const isInherited = isShared && !(key in own.tracks) && !(key in own.options);
    return isOfScene(optionNamed(key)) || isInherited ? scene : own;
}

function keyedValue(option: Option, layer: number, time: number): Value {
    if (option.type.startsWith("COLOR")) return planner.colorsAt(layer, option.key, time);
    const numbers = planner.channelsAt(layer, option.key, time).map((number) => Number(number.toFixed(4)));
    const isOne = option.type === "NUMBER" || (option.type === "RANGE" && numbers[0] === numbers[1]);
    return Number.isNaN(numbers[0]) ? "auto" : isOne ? numbers[0] : numbers;
}

export function putKey(track: Key[], time: number, value: Value): void {
    const found = track.find((key) => Math.abs(key.time - time) < NEAR);
    if (found) found.value = value;
    else track.push({ time: roundTime(time), value });
    track.sort((a, b) => a.time - b.time);
}

/** The last key's value stays. */
export function removeKey(owner: Place, key: string, index: number): void {
    const [removed] = owner.tracks[key].splice(index, 1);
    if (owner.tracks[key].length) return;
    delete owner.tracks[key];
    owner.options[key] = removed.value;
}

/** An option of the scene or of a layer. Once it has keys, it is read and written at the playhead. */
export function layerField(key: string, layer: number): Field {
    const option = optionNamed(key);
    const { scene } = project.value;
    const track = ownerOf(project.value, layer, key).tracks[key] as Key[] | undefined;
    const here = track?.findIndex(({ time }) => Math.abs(time - now.value) < NEAR) ?? -1;
    const value = !track ? valueAt(isOfScene(option) ? key : `bodies.${layer}.${key}`) : String(track[here]?.value ?? keyedValue(option, layer, now.value));

    const write = (next: Value | undefined): Recipe => (draft) => {
        const owner = ownerOf(draft, layer, key);
        if (track && next !== undefined) return putKey(owner.tracks[key], now.peek(), next);
        if (next === undefined && !(key in owner.options)) delete draft.scene.options[key];
        delete owner.tracks[key];
        put(owner.options, key, next);
        // The shapes' own colours would hide it.
        if (option.invalidates === "PAINT") for (const shape of draft.scene.layers[layer].shapes) delete shape[key];
    };
    const toggle = () => edit(option.label, (draft) => {
        const owner = ownerOf(draft, layer, key);
        if (here >= 0) removeKey(owner, key, here);
        else putKey(owner.tracks[key] ??= [], now.peek(), value === "auto" && option.scope !== "CAMERA" ? option.usual ?? value : value);
    });
    const isSet = !!track || key in scene.options || key in scene.layers[layer].options;
    return { option, value, isSet, write, keys: planner.isKeyable(key) ? { state: !track ? "none" : here < 0 ? "elsewhere" : "here", toggle } : undefined };
}

export function shapeField(key: string, layer: number, shape: number): Field {
    const option = optionNamed(key);
    const local = localKey(option);
    const own = project.value.scene.layers[layer].shapes[shape];
    return {
        option,
        value: String(own[local] ?? (local === key ? valueAt(`bodies.${layer}.${key}`) : option.initial)),
        isSet: local in own,
        write: (value) => (draft) => {
            put(draft.scene.layers[layer].shapes[shape], local, value);
            delete draft.isSample;
        },
    };
}

export function stepField(key: string, layer: number, index: number): Field {
    const step = plan.value.layers[layer].steps[index];
    const { timeline, shapes } = project.value.scene.layers[layer];
    const own = (timeline[step.inTimeline] ?? shapes[step.inShapes] ?? {});
    const place = step.inTimeline >= 0 ? `timeline.${step.inTimeline}.` : isEffectFile(step.effect) ? "" : `${step.effect}.`;
    return {
        option: optionNamed(key),
        value: key === "reverse" ? String(step.reversed) : String(own[key] ?? valueAt(`bodies.${layer}.${place}${key}`)),
        isSet: key in own,
        write: (value) => (draft, before) => changeStep(draft, before, layer, index, (options) => put(options, key, value)),
    };
}

/** With no layer, the reaction is the scene's. */
export function reactionField(key: string, layer: number | undefined, index: number): Field {
    const option = optionNamed(key);
    const itemIn = ({ scene }: Project) => (layer === undefined ? scene : scene.layers[layer]).react[index];
    return {
        option,
        value: String(itemIn(project.value)[localKey(option)] ?? option.initial),
        isSet: false,
        write: (value) => (draft) => put(itemIn(draft), localKey(option), value),
    };
}
