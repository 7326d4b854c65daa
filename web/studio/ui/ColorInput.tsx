// One colour or a gradient's stops, with a picker that opens under them.
import { useSignal } from "@preact/signals";
import { Plus, Trash2 } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { HexColorPicker } from "vanilla-colorful/hex-color-picker.js";
import { type Field, setField } from "../model/fields.js";
import { wordFor } from "../model/options.js";
import { IconButton, TextInput } from "./widgets.js";

const MOST_STOPS = 12;
const SUGGESTED = ["#ffffff", "#05060b", "#ff5f7e", "#ffb347", "#ffe066", "#4ade9b", "#38c8ff", "#8b7bff"];

const ruler = new OffscreenCanvas(1, 1).getContext("2d")!;

/** Any colour of CSS as #rrggbb. Anything else is left for the core to refuse. */
function hexOf(text: string): string {
    const color = /^[\da-f]{3}$|^[\da-f]{6}$/i.test(text) ? `#${text}` : text;
    if (!CSS.supports("color", color)) return text;
    ruler.fillStyle = color;
    return ruler.fillStyle.startsWith("#") ? ruler.fillStyle : text;
}

function Picker({ color, onChange }: { color: string; onChange: (color: string) => void }) {
    const picker = useRef<HexColorPicker | undefined>(undefined);
    const latest = useRef(onChange);
    latest.current = onChange;
    function mount(parent: HTMLElement | null): void {
        if (!parent || picker.current) return;
        parent.append(picker.current = new HexColorPicker());
        picker.current.addEventListener("color-changed", ({ detail }) => latest.current(detail.value));
    }
    useLayoutEffect(() => void (picker.current!.color = color), [color]);
    return <div ref={mount} />;
}

export function ColorInput({ field }: { field: Field }) {
    const { option, value } = field;
    const [word] = option.choices as Partial<string[]>;
    const stops = value === word ? [] : value.split(",").map((stop) => hexOf(stop.trim()));
    const opened = useSignal(-1);
    const index = opened.value < stops.length ? opened.value : -1;
    const write = (next: string[], flows = false) => setField(field, next.length > 1 ? next : next.at(0) ?? word, flows);
    const change = (color: string, flows = false) => write(stops.with(index, color), flows);

    function add(): void {
        if (write([...stops, option.type === "COLOR" ? SUGGESTED[1] : SUGGESTED[(2 + 5 * stops.length) % SUGGESTED.length]])) opened.value = stops.length;
    }

    return (
        <>
            <div class="colors">
                {stops.map((stop, i) => (
                    <button key={i} class="swatch" style={{ background: stop }} aria-label={`${option.label} ${stop}`} aria-expanded={i === index} onClick={() => opened.value = i === index ? -1 : i} />
                ))}
                {stops.length < (option.type === "COLORS" ? MOST_STOPS : 1) && <IconButton class="swatch" icon={Plus} label={`Add to ${option.label}`} onClick={add} />}
                {word && <button class="word" aria-pressed={!stops.length} onClick={() => write([])}>{wordFor(option, word)}</button>}
            </div>
            {index >= 0 && (
                <div class="picker">
                    <Picker color={stops[index]} onChange={(color) => change(color, true)} />
                    <div class="colors">
                        {SUGGESTED.map((color) => <button key={color} class="swatch small" style={{ background: color }} aria-label={color} onClick={() => change(color)} />)}
                        <TextInput label="Hex code" value={stops[index]} onCommit={(text) => change(hexOf(text))} />
                        {stops.length > 1 && <IconButton icon={Trash2} label="Remove this colour" removes onClick={() => write(stops.toSpliced(index, 1))} />}
                    </div>
                </div>
            )}
        </>
    );
}
