import { type Field, setField, tempo } from "../model/fields.js";
import { numbersIn, type Option, shortNumber } from "../model/options.js";
import { clamp } from "./drag.js";
import { TextInput } from "./widgets.js";

const STEPS = 200;

/** To about the size of one of the slider's steps. */
function valueAt({ slider: [low, high], isLogarithmic, type }: Option, along: number): number {
    const value = isLogarithmic ? Number((low * (high / low) ** along).toPrecision(2)) : low + (high - low) * along;
    return Number(value.toFixed(type === "WHOLE" || (!isLogarithmic && high - low >= 70) ? 0 : high - low < 1 ? 3 : 2));
}

function placeOf({ slider: [low, high], isLogarithmic }: Option, value: number): number {
    return clamp(isLogarithmic ? Math.log(value / low) / Math.log(high / low) || 0 : (value - low) / (high - low), 0, 1);
}

/** As people type a number: with its unit, or a decimal comma, or separators in a count. A range has a space after its comma. */
function typed(text: string, { type, unit = "" }: Option): string {
    const short = text.replace(/\s*beats?$/, "b");
    const bare = unit && short.endsWith(unit) ? short.slice(0, -unit.length).trim() : short;
    return type === "WHOLE" ? bare.replace(/[,\s](?=\d{3}\b)/g, "") : bare.replace(/(?<=\d),(?=\d)/g, ".");
}

export function NumberInput({ field }: { field: Field }) {
    const { option, value } = field;
    const numbers = numbersIn(value, tempo());
    const isAuto = Number.isNaN(numbers[0]);
    const along = placeOf(option, isAuto ? option.usual ?? 0 : numbers.at(-1)!);
    const shown = isAuto ? "Auto" : /b$/i.test(value) ? value.replace(/b$/i, " beats") : numbers.map(shortNumber).join(", ") + (option.unit?.replace(/^(?!°)/, " ") ?? "");

    /** An arrow key goes on until the rounded value differs. */
    function slide(step: number): void {
        const direction = Math.sign(step - Math.round(along * STEPS));
        while (direction && step > 0 && step < STEPS && valueAt(option, step / STEPS) === numbers[0]) step += direction;
        setField(field, valueAt(option, step / STEPS), true);
    }

    return (
        <div class={`number ${isAuto ? "auto" : ""}`}>
            <input
                type="range"
                aria-label={option.label}
                aria-valuetext={shown}
                max={STEPS}
                value={Math.round(along * STEPS)}
                style={{ "--along": along }}
                onInput={({ currentTarget }) => {
                    const step = currentTarget.valueAsNumber;
                    currentTarget.valueAsNumber = Math.round(along * STEPS);
                    slide(step);
                }}
            />
            <TextInput label={option.label} value={shown} onCommit={(text) => setField(field, typed(text.toLowerCase(), option) || undefined)} />
        </div>
    );
}

export function VectorInput({ field }: { field: Field }) {
    const { option, value } = field;
    const parts = value === "auto" ? ["", "", ""] : numbersIn(value).map(shortNumber);
    const names = option.section === "Life" ? ["start", "middle", "end"] : ["X", "Y", "Z", "W"];
    const write = (index: number, text: string) => setField(field, parts.map((part, i) => (i === index ? typed(text, option) : part) || 0));
    return (
        <div class="vector">
            {parts.map((part, i) => (
                <label key={i} title={names[i]}>
                    {names[i].length === 1 && <span>{names[i]}</span>}
                    <TextInput label={`${option.label} ${names[i]}`} value={part} placeholder="auto" onCommit={(text) => write(i, text)} />
                </label>
            ))}
        </div>
    );
}
