// The chosen key: its time, its value, and the curve that leads into it.
import { Trash2, X } from "lucide-preact";
import { layerField, ownerOf, removeKey, roundTime } from "../model/fields.js";
import { optionNamed, sentence } from "../model/options.js";
import type { Key, Project } from "../model/project.js";
import { chosenKey, layerIndex } from "../model/selection.js";
import { edit, gesture, project } from "../model/store.js";
import { Control, Select } from "./Control.js";
import { clamp, drag } from "./drag.js";
import { IconButton, TextInput } from "./widgets.js";

/** Those of CSS are exact. The others only give the handles a place to start from. */
const CURVES: Record<string, number[]> = {
    auto: [0.33, 0, 0.67, 1], linear: [0.25, 0.25, 0.75, 0.75], "ease-in-out": [0.42, 0, 0.58, 1], "ease-in": [0.42, 0, 1, 1], "ease-out": [0, 0, 0.58, 1],
    burst: [0.15, 1, 0.3, 1], back: [0.34, 1.56, 0.64, 1], step: [],
};
const WORDS: Partial<Record<string, string>> = { auto: "Flowing", back: "Overshoot", step: "Jump" };
/** Keys of one option stay this many seconds apart. */
const LEAST_GAP = 0.05;
const [WIDTH, HEIGHT] = [200, 70];

const trackIn = (work: Project, option: string) => ownerOf(work, layerIndex.value, option).tracks[option] as Key[] | undefined;

/** It stays between its neighbours. */
export function moveKey(draft: Project, option: string, index: number, time: number): void {
    const track = trackIn(draft, option)!;
    track[index].time = roundTime(clamp(time, index ? track[index - 1].time + LEAST_GAP : 0, (track.at(index + 1)?.time ?? Infinity) - LEAST_GAP));
}

export function deleteKey(option: string, index: number): void {
    edit("The key", (draft) => removeKey(ownerOf(draft, layerIndex.value, option), option, index));
    chosenKey.value = undefined;
}

function Curve({ easing, option, index }: { easing: string; option: string; index: number }) {
    const numbers = /\((.*)\)/.exec(easing)?.[1].split(",").map(Number) ?? (CURVES[easing] as number[] | undefined) ?? CURVES.auto;
    const [x1, y1, x2, y2] = numbers.map((number, i) => i % 2 ? HEIGHT * (1 - number) : WIDTH * number);
    function pull(press: PointerEvent, first: number): void {
        const scale = (press.target as SVGGraphicsElement).getScreenCTM()!.a;
        const change = gesture("The key");
        drag(press, {
            move(dx, dy) {
                const moved = numbers.toSpliced(first, 2, clamp(numbers[first] + dx / scale / WIDTH, 0, 1), clamp(numbers[first + 1] - dy / scale / HEIGHT, -0.5, 1.6));
                change((draft) => trackIn(draft, option)![index].easing = `cubic-bezier(${moved.map((number) => Number(number.toFixed(2))).join(", ")})`);
            },
        });
    }
    return (
        <svg class="curve" viewBox={`-20 -48 ${WIDTH + 40} ${HEIGHT + 90}`} role="img" aria-label="The curve into this key">
            <rect width={WIDTH} height={HEIGHT} />
            <path class="line" d={`M0 ${HEIGHT}${numbers.length ? `C${x1} ${y1} ${x2} ${y2} ${WIDTH} 0` : `H${WIDTH}V0`}`} />
            {numbers.length > 0 && (
                <>
                    <path d={`M0 ${HEIGHT}L${x1} ${y1}M${WIDTH} 0L${x2} ${y2}`} />
                    <circle cx={x1} cy={y1} r={6} onPointerDown={(press) => pull(press, 0)} />
                    <circle cx={x2} cy={y2} r={6} onPointerDown={(press) => pull(press, 2)} />
                </>
            )}
        </svg>
    );
}

export function KeyEditor() {
    const { option = "", index = 0 } = chosenKey.value ?? {};
    const key = option ? trackIn(project.value, option)?.at(index) : undefined;
    if (!key) return null;
    const easing = key.easing ?? "auto";
    const choices = [...new Set([...Object.keys(CURVES), easing])].map((name): [string, string] => [name, WORDS[name] ?? (name.includes("(") ? "Your own" : sentence(name))]);
    const change = (recipe: (own: Key) => unknown) => (draft: Project) => void recipe(trackIn(draft, option)![index]);
    const read = () => ({
        ...layerField(option, layerIndex.value), value: String(key.value), isSet: false, keys: undefined, write: (value = key.value) => change((own) => own.value = value),
    });
    const moveTo = (seconds: number) => Number.isFinite(seconds) && edit("The key", (draft) => moveKey(draft, option, index, seconds));
    return (
        <section class="boxed key-editor" aria-label="The chosen key">
            <h3>
                {`Key for ${optionNamed(option).label}`}
                <IconButton icon={Trash2} label="Remove this key" removes onClick={() => deleteKey(option, index)} />
                <IconButton icon={X} label="Close" onClick={() => chosenKey.value = undefined} />
            </h3>
            <Control read={read} />
            <div class="control">
                <span class="label">Time</span>
                <TextInput label="Time" value={`${key.time} s`} onCommit={(text) => moveTo(parseFloat(text.replace(",", ".")))} />
            </div>
            <div class="control">
                <span class="label">Way in</span>
                <Select label="Way in" value={easing} choices={choices} onChange={(name) => edit("The key", change((own) => own.easing = name))} />
            </div>
            <Curve {...{ easing, option, index }} />
        </section>
    );
}
