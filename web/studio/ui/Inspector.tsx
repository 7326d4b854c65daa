// The controls: on tabs, or whichever match a search.
import { signal } from "@preact/signals";
import { AudioLines, Box, Camera, ChartNoAxesGantt, Mountain, Palette, Search, Sparkles, Wind } from "lucide-preact";
import { choosePreset } from "../model/actions.js";
import { layerField, stepField, valueAt } from "../model/fields.js";
import { PRESETS } from "../model/labels.js";
import { optionNamed } from "../model/options.js";
import { isEffectFile } from "../model/project.js";
import { chosenKey, editedEffect, layerIndex, stepIndex, type Tab, tab } from "../model/selection.js";
import { plan, project } from "../model/store.js";
import { Control } from "./Control.js";
import { GROUPS, type OptionGroup } from "./groups.js";
import { Card } from "./Home.js";
import { KeyEditor } from "./KeyEditor.js";
import { SoundPanel } from "./SoundPanel.js";
import { StepPanel } from "./StepPanel.js";
import { Group } from "./widgets.js";

const ICONS = { Shapes: Box, Timeline: ChartNoAxesGantt, Style: Sparkles, Motion: Wind, Look: Palette, Camera, Scene: Mountain, Sound: AudioLines };
const ONLY_ON_PHONES: Tab[] = ["Shapes", "Timeline"];
const OF_A_HOLD = ["duration", "turbulence"];

const search = signal("");

const panel = () => ONLY_ON_PHONES.includes(tab.value) ? "Style" : tab.value;

export function Tabs() {
    function open(name: Tab): void {
        tab.value = name;
        search.value = "";
        chosenKey.value = undefined;
        if (name === "Shapes") editedEffect.value = undefined;
    }
    return (
        <nav class="tabs" aria-label="Panels">
            {Object.entries(ICONS).map(([name, Icon]) => (
                <button key={name} class={`${ONLY_ON_PHONES.includes(name as Tab) ? "narrow" : ""} ${name === panel() ? "panel" : ""}`} aria-pressed={name === tab.value} onClick={() => open(name as Tab)}>
                    <Icon size={17} />
                    {name}
                </button>
            ))}
        </nav>
    );
}

/** Only some effects read these, unless the order of leaving does. */
const READERS: Partial<Record<string, RegExp>> = { bounce: /crumble|explode/, wind: /dissolve|reveal|wind/, origin: /explode|radial/ };

function isOfUse(key: string, layer: number, index: number): boolean {
    const { effect, inTimeline } = plan.value.layers[layer].steps[index];
    if ((project.value.scene.layers[layer].timeline[inTimeline]?.effect ?? effect) === "hold") return OF_A_HOLD.includes(key);
    return !!search.value || isEffectFile(effect) || (READERS[key]?.test(`${effect} ${stepField("stagger", layer, index).value}`) ?? true);
}

function Controls({ group: { title, keys, isOfStep, isFolded } }: { group: OptionGroup }) {
    const [layer, index] = [layerIndex.value, stepIndex.value];
    const step = plan.value.layers[layer].steps.at(index);
    const shown = !isOfStep ? keys : !step ? [] : keys.filter((key) => isOfUse(key, layer, index));
    if (!shown.length) return null;
    return (
        <Group title={title} isFolded={isFolded}>
            {shown.map((key) => <Control key={key} read={() => isOfStep ? stepField(key, layer, index) : layerField(key, layer)} />)}
        </Group>
    );
}

function matching(query: string): OptionGroup[] {
    const seen = new Set<string>();
    function matches(key: string): boolean {
        const { label, help } = optionNamed(key);
        return !seen.has(key) && query.toLowerCase().split(/\s+/).every((word) => `${label} ${key} ${help}`.toLowerCase().includes(word)) && !!seen.add(key);
    }
    return GROUPS.map((group) => ({ ...group, title: `${group.tab}: ${group.title}`, keys: group.keys.filter(matches), isFolded: false })).filter(({ keys }) => keys.length);
}

function Presets() {
    const current = valueAt("preset");
    return (
        <div class="cards">
            {PRESETS.map(({ name, label }) => <Card key={name} picture={`preset-${name}`} label={label} isChosen={name === current} onClick={() => choosePreset(name)} />)}
        </div>
    );
}

export function Inspector() {
    const query = search.value.trim();
    const groups = query ? matching(query) : GROUPS.filter((group) => group.tab === panel());
    const Top = query ? undefined : ({ Style: Presets, Motion: StepPanel, Sound: SoundPanel } as Partial<Record<Tab, typeof Presets>>)[panel()];
    return (
        <aside class="inspector" aria-label="Controls">
            <label class="search">
                <Search size={14} />
                <input type="search" placeholder="Search every control" aria-label="Search every control" value={search.value} onInput={({ currentTarget }) => search.value = currentTarget.value} />
                <kbd>/</kbd>
            </label>
            <div key={query ? "found" : `${panel()} ${chosenKey.value?.option}`} class="scrolled">
                <KeyEditor />
                {project.value.scene.layers.length > 1 && <p class="scope">{`For layer ${layerIndex.value + 1}`}</p>}
                {Top && <Top />}
                {groups.map((group) => <Controls key={group.title} group={group} />)}
                {!groups.length && <p class="hint">No control has those words.</p>}
            </div>
        </aside>
    );
}
