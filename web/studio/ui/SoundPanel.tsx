// The soundtrack, and what moves with it.
import { Activity, Music, Trash2 } from "lucide-preact";
import { soundAsset } from "../engine/sound.js";
import { bring } from "../intake/bring.js";
import { fromPicker } from "../intake/dropped.js";
import { removeSound } from "../model/actions.js";
import { reactionField } from "../model/fields.js";
import { isOfScene, optionNamed } from "../model/options.js";
import type { Options, Project } from "../model/project.js";
import { layerIndex } from "../model/selection.js";
import { edit, project } from "../model/store.js";
import { Control } from "./Control.js";
import { IconButton, Menu, pickFiles } from "./widgets.js";

/** Each option's value at a peak. */
const PULSES = { scale: 1.06, brightness: 1.8, bloom: 3, size: 1.6, drift: 4 };

const listIn = ({ scene }: Project, layer?: number) => (layer === undefined ? scene : scene.layers[layer]).react;

function addPulse(key: string, peak: number): void {
    const layer = isOfScene(optionNamed(key)) ? undefined : layerIndex.value;
    edit("The pulse", (draft) => listIn(draft, layer).push({ to: soundAsset.value ? "bass" : "beat", [key]: peak }));
}

function Pulse({ item, layer, index }: { item: Options; layer?: number; index: number }) {
    const keys = Object.keys(item).filter((key) => !/^(to|band|decay)$/.test(key));
    return (
        <div class="boxed">
            <h3>
                {`${keys.map((key) => optionNamed(key).label).join(", ")} pulses`}
                <IconButton icon={Trash2} label="Remove this pulse" removes onClick={() => edit("The pulse", (draft) => listIn(draft, layer).splice(index, 1))} />
            </h3>
            {["react.to", ...keys, "react.decay"].map((key) => <Control key={key} read={() => reactionField(key, layer, index)} />)}
        </div>
    );
}

export function SoundPanel() {
    const pulses = Object.entries(PULSES).map(([key, peak]) => ({ label: optionNamed(key).label, run: () => addPulse(key, peak) }));
    return (
        <section class="lead">
            <div class="tools">
                <button class="plain wide" onClick={() => pickFiles((files) => bring(fromPicker(files)), { accept: "audio/*", multiple: false })}>
                    <Music size={15} />
                    <span>{soundAsset.value?.file.name ?? "Add music or a sound…"}</span>
                </button>
                {soundAsset.value && <IconButton icon={Trash2} label="Remove the sound" removes onClick={removeSound} />}
            </div>
            <p class="hint">It goes into the video, and steps and keys snap to its beats.</p>
            {[undefined, layerIndex.value].flatMap((layer) => listIn(project.value, layer).map((item, index) => <Pulse key={`${layer} ${index}`} {...{ item, layer, index }} />))}
            <Menu class="plain wide" label="Make something pulse" items={pulses}>
                <Activity size={15} />
                Make something pulse
            </Menu>
        </section>
    );
}
