// The table of options, in plain words. An option with no entry here still gets a control, under its own name.
import { LABELS } from "./labels.js";
import type { Value } from "./project.js";

export interface Option extends OptionRow {
    label: string;
    /** What the slider covers. Any other value can be typed. */
    slider: [low: number, high: number];
    /** Where the slider stands while the value is auto. */
    usual?: number;
    unit?: string;
    isLogarithmic: boolean;
    words: Partial<Record<string, string>>;
}

export const sentence = (name: string): string => name.replace(/[._-]/g, " ").replace(/^./, (first) => first.toUpperCase());

function described(row: OptionRow): Option {
    const { label = sentence(row.key), slider = [Math.max(row.low, -10), Math.min(row.high, 10)], words = {}, ...rest } = LABELS[row.key] ?? {};
    return { ...row, ...rest, label, slider, words, isLogarithmic: slider[0] > 0 && slider[1] / slider[0] >= 9 };
}

export const OPTIONS = OPTION_TABLE.map(described);

export function optionNamed(key: string): Option {
    const uniform: OptionRow = { key, type: "NUMBER", scope: "STEP", invalidates: "", section: "Step", low: -1e6, high: 1e6, choices: [], initial: "", help: "A uniform of your own effect" };
    return OPTIONS.find((option) => option.key === key) ?? { ...described(uniform), label: sentence(key.replace("param.", "")), slider: [0, 1] };
}

/** As it is written in a shape, a key or a reaction: "shapes.scale" is "scale". */
export const localKey = ({ key, scope }: Option): string => scope.endsWith("_ONLY") ? key.split(".").at(-1)! : key;

export const isOfScene = ({ scope }: Option): boolean => scope === "SCENE" || scope === "CAMERA";

const SHAPE_KEYS = new Set(OPTIONS.filter(({ invalidates }) => /^(SHAPE|PAIRING|PAINT)$/.test(invalidates)).map(localKey));

/** For an option in a step or a shape. */
export const belongsToShape = (key: string): boolean => SHAPE_KEYS.has(key);

export const wordFor = (option: Option, choice: string): string => option.words[choice] ?? sentence(choice);

/** "600k", "1,4" and "4b" as numbers; NaN for a word. */
export function numbersIn(value: Value, bpm = 120): number[] {
    const units: Partial<Record<string, number>> = { k: 1e3, m: 1e6, g: 1e9, b: 60 / bpm };
    return String(value).split(",").map((part) => parseFloat(part) * (units[part.trim().slice(-1).toLowerCase()] ?? 1));
}

export function shortNumber(number: number): string {
    const size = Math.abs(number);
    const isRound = number % 1000 === 0;
    return isRound && size >= 1e6 ? `${number / 1e6}M` : isRound && size >= 1e3 ? `${number / 1e3}k` : String(Number(number.toFixed(3)));
}
