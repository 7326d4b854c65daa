// One option's row. Its kind of input comes from the table of options.
import { Diamond, RotateCcw } from "lucide-preact";
import { bring } from "../intake/bring.js";
import { fromPicker, stemOf } from "../intake/dropped.js";
import { type Field, setField } from "../model/fields.js";
import { isStudioFont, shareFont, studioFont } from "../model/fonts.js";
import { refuse } from "../model/notices.js";
import { wordFor } from "../model/options.js";
import { addAsset, assetOf, isFontFile } from "../model/project.js";
import { edit, project } from "../model/store.js";
import { ColorInput } from "./ColorInput.js";
import { NumberInput, VectorInput } from "./NumberInput.js";
import { IconButton, pickFiles, Segments, TextInput } from "./widgets.js";

/** Letters of choices that fit side by side. */
const ROOM = 19;
const DEFAULT_FONT = "Sans Bold";

export function Select({ label, value, choices, onChange }: { label: string; value: string; choices: [value: string, word: string][]; onChange: (value: string) => unknown }) {
    return (
        <select
            aria-label={label}
            value={value}
            onChange={({ currentTarget }) => {
                const wanted = currentTarget.value;
                currentTarget.value = value;
                onChange(wanted);
            }}
        >
            {choices.map(([choice, word]) => <option key={choice} value={choice}>{word}</option>)}
        </select>
    );
}

function ChoiceInput({ field }: { field: Field }) {
    const { option, option: { label, choices }, value } = field;
    const word = (choice: string) => wordFor(option, choice);
    const onChange = (choice: string) => setField(field, choice);
    return choices.length <= 3 && choices.map(word).join("").length <= ROOM
        ? <Segments {...{ label, choices, value, onChange }} wordFor={word} />
        : <Select {...{ label, value, onChange }} choices={choices.map((choice) => [choice, word(choice)])} />;
}

function FontInput({ field }: { field: Field }) {
    const value = field.value || DEFAULT_FONT;
    const fonts = new Set([...STUDIO_FONTS, ...Object.keys(project.value.assets).filter(isFontFile), value]);
    function onChange(name: string): void {
        if (!name) pickFiles((files) => bring(fromPicker(files)), { accept: ".ttf,.otf,.woff,.woff2", multiple: false });
        else if (!isStudioFont(name)) setField(field, name);
        else studioFont(name).then((font) => edit("Font", (draft, plan) => field.write(shareFont(draft, font))(draft, plan)), (error: unknown) => refuse("Font", error));
    }
    return <Select label="Font" {...{ value, onChange }} choices={[...Array.from(fonts, (name): [string, string] => [name, stemOf(name)]), ["", "Your own font file…"]]} />;
}

function PictureInput({ field }: { field: Field }) {
    async function take([file]: File[]): Promise<void> {
        const asset = assetOf(file.name, await file.arrayBuffer());
        edit(field.option.label, (draft, plan) => field.write(addAsset(draft, asset))(draft, plan));
    }
    return <button class="plain file" aria-label={field.option.label} onClick={() => pickFiles(take, { accept: "image/*", multiple: false })}>{field.value || "Choose…"}</button>;
}

function Input({ field }: { field: Field }) {
    const { option: { key, type, label }, value } = field;
    if (key === "font") return <FontInput field={field} />;
    if (type === "VECTOR" || (key.startsWith("param.") && value.includes(","))) return <VectorInput field={field} />;
    if (type === "COLOR" || type === "COLORS" || value.startsWith("#")) return <ColorInput field={field} />;
    if (type === "CHOICE") return <ChoiceInput field={field} />;
    if (type === "FILE") return <PictureInput field={field} />;
    if (type === "TEXT") return <TextInput label={label} value={value} onCommit={(text) => setField(field, text || undefined)} />;
    if (type !== "FLAG") return <NumberInput field={field} />;
    return <input type="checkbox" role="switch" aria-label={label} checked={value === "true"} onClick={(event) => setField(field, value !== "true") || event.preventDefault()} />;
}

/** It reads its own field, so that only a control with keys is drawn again as the time passes. */
export function Control({ read }: { read: () => Field }) {
    const field = read();
    const { option: { label, help }, keys, isSet } = field;
    return (
        <div class={`control ${isSet ? "set" : ""}`} role="group" aria-label={label}>
            <span class="label" title={help}>
                <span>{label}</span>
                {isSet && <IconButton class="reset" icon={RotateCcw} label={`Reset ${label}`} onClick={() => setField(field, undefined)} />}
            </span>
            <Input field={field} />
            {keys && <IconButton class={`key ${keys.state}`} icon={Diamond} label={`${keys.state === "here" ? "Remove the" : "Add a"} key for ${label}`} onClick={keys.toggle} />}
        </div>
    );
}
