// What belongs to one shape alone.
import { useSignal } from "@preact/signals";
import { ArrowDown, ArrowUp, Rotate3d, RotateCw, Replace, Trash2 } from "lucide-preact";
import { bring } from "../intake/bring.js";
import { fromPicker } from "../intake/dropped.js";
import { isText, moveShape, removeShape, type ShapePlace } from "../model/actions.js";
import { setField, shapeField } from "../model/fields.js";
import { numbersIn, OPTIONS } from "../model/options.js";
import { edit, project } from "../model/store.js";
import { Control, Select } from "./Control.js";
import { Group, IconButton, pickFiles } from "./widgets.js";

const FLAT_FILE = /\.(svg|png|jpe?g|webp|avif|heic|gif|bmp|ico|ktx2)$/i;
const ONLY_FLAT = ["depth", "font"];
const ONLY_MODELS = ["up", "variant", "part"];

function Words({ layer, shape }: ShapePlace) {
    // Blank text is no shape, so until there is some the last words stay.
    const blank = useSignal<string>();
    const written = String(project.value.scene.layers[layer].shapes[shape].shape).slice("text:".length);
    function write(words: string): void {
        blank.value = words.trim() ? undefined : words;
        if (words.trim()) edit("The text", shapeField("shape", layer, shape).write(`text:${words.replaceAll("\\", "\\\\").replaceAll("\n", "\\n")}`), true);
    }
    return (
        <textarea
            aria-label="Words"
            rows={2}
            value={blank.value ?? written.replace(/\\[n\\]/g, (escape) => escape === "\\n" ? "\n" : "\\")}
            onInput={({ currentTarget }) => write(currentTarget.value)}
            onBlur={() => blank.value = undefined}
        />
    );
}

function Animation({ layer, shape, clips }: ShapePlace & { clips: string[] }) {
    const [animate, animation] = ["animate", "animation"].map((key) => shapeField(key, layer, shape));
    const value = animate.value === "true" ? animation.value || clips[0] : "";
    const choices = Array.from(new Set(["", ...clips, value]), (clip): [string, string] => [clip, clip.replace(/^\d+$/, "Clip $&") || "None"]);
    const onChange = (clip: string) => edit("Animation", (draft, before) => {
        animate.write(!!clip)(draft, before);
        animation.write(clip || undefined)(draft, before);
    });
    return (
        <div class="control">
            <span class="label">Animation</span>
            <Select label="Animation" {...{ value, choices, onChange }} />
        </div>
    );
}

export function ShapeDetails({ place, remarks }: { place: ShapePlace; remarks: string[] }) {
    const { layer, shape } = place;
    const { shapes } = project.value.scene.layers[layer];
    const hasWords = isText(shapes[shape]);
    const isFlat = hasWords || FLAT_FILE.test(String(shapes[shape].shape));
    const first = [...hasWords ? ["font"] : [], "color", "shapes.scale", ...isFlat ? ["depth"] : [], "shapes.rotation"];
    const hidden = ["shape", ...first, ...ONLY_FLAT, ...isFlat ? ONLY_MODELS : []];
    const keysOf = (wanted: string) => OPTIONS.filter(({ section, key }) => section === wanted && !hidden.includes(key)).map(({ key }) => key);
    const name = String(shapes[shape].shape);
    const clips = name === "shape:figure" ? ["Walk", "Run"] : project.value.assets[name]?.clips;
    const controls = (keys: string[]) => keys.map((key) => <Control key={key} read={() => shapeField(key, layer, shape)} />);

    function quarterTurn(axis: number, degrees: number): void {
        const field = shapeField("shapes.rotation", layer, shape);
        setField(field, numbersIn(field.value).map((angle, i) => i === axis ? (angle + degrees) % 360 : angle));
    }

    return (
        <div class="details">
            <div class="tools">
                <IconButton icon={RotateCw} label={isFlat ? "Turn clockwise" : "Turn round"} onClick={() => quarterTurn(isFlat ? 2 : 1, -90)} />
                {!isFlat && <IconButton icon={Rotate3d} label="Tip over" onClick={() => quarterTurn(0, -90)} />}
                <IconButton icon={ArrowUp} label="Move earlier" disabled={!shape} onClick={() => moveShape(place, shape - 1)} />
                <IconButton icon={ArrowDown} label="Move later" disabled={shape === shapes.length - 1} onClick={() => moveShape(place, shape + 1)} />
                <IconButton icon={Replace} label="Replace with a file" onClick={() => pickFiles((files) => bring(fromPicker(files), place))} />
                <IconButton icon={Trash2} label="Remove" removes onClick={() => removeShape(place)} />
            </div>
            {remarks.map((remark) => <p key={remark} class="remark">{remark}</p>)}
            {hasWords && <Words {...place} />}
            {controls(first)}
            {!!clips?.length && <Animation {...place} clips={clips} />}
            <Group title="More" isFolded>{controls(["gradient", ...keysOf("Shape"), ...isFlat ? [] : keysOf("Animation")])}</Group>
        </div>
    );
}
