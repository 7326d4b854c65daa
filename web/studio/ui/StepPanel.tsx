// Which effect the chosen step plays.
import { Code, Trash2 } from "lucide-preact";
import type { PlannedStep } from "../engine/planner.js";
import { isPlaying, seek } from "../engine/preview.js";
import { openExampleEffect } from "../intake/samples.js";
import { uniformsIn } from "../model/effects.js";
import { stepField } from "../model/fields.js";
import { sentence } from "../model/options.js";
import { isEffectFile } from "../model/project.js";
import { editedEffect, layerIndex, stepIndex } from "../model/selection.js";
import { removeStep, setEffect } from "../model/steps.js";
import { edit, plan, project } from "../model/store.js";
import { Control } from "./Control.js";
import { IconButton, Menu } from "./widgets.js";

const ORDER = ["reveal", "gather", "rebuild", "morph", "vortex", "dissolve", "scatter", "crumble", "explode"];
const HIDDEN = ["hold", "sink", "climb", "shuffle"];

const effectWord = (name: string) => sentence(name.replace(/\.glsl$/i, ""));
export const stepName = ({ effect, reversed }: PlannedStep): string => effectWord(effect) + (reversed ? ", backwards" : "");

export function offeredEffects(): { name: string; label: string; help?: string }[] {
    const place = (name: string) => ORDER.includes(name) ? ORDER.indexOf(name) : ORDER.length;
    const builtIn = EFFECT_TABLE.filter(({ name }) => !HIDDEN.includes(name)).sort((a, b) => place(a.name) - place(b.name));
    const own = Object.keys(project.value.assets).filter(isEffectFile).map((name) => ({ name, help: "Your own" }));
    return [...builtIn, ...own].map(({ name, help }) => ({ name, label: effectWord(name), help: help.replaceAll("`", "") }));
}

const STARTERS = EXAMPLE_EFFECTS.map((name) => ({ label: `Start from ${effectWord(name)}`, icon: Code, run: () => openExampleEffect(name) }));

export function StepPanel() {
    const [layer, index] = [layerIndex.value, stepIndex.value];
    const { steps } = plan.value.layers[layer];
    const step = steps.at(index);
    if (!step) return <p class="hint">This layer does not move. Add a step in the timeline.</p>;
    const effects = offeredEffects();
    const isOwn = isEffectFile(step.effect);

    function play(effect: string): void {
        if (edit("The step", (draft, before) => setEffect(draft, before, layer, index, effect)) && isPlaying.value) seek(steps[index].start);
    }

    return (
        <section class="lead">
            <h3>
                {`Step ${index + 1} of ${steps.length}`}
                <IconButton icon={Trash2} label="Remove this step" removes onClick={() => edit("The step", (draft, before) => removeStep(draft, before, layer, index))} />
            </h3>
            <div class="chips">
                {effects.map(({ name, label, help }) => (
                    <button key={name} title={help} aria-pressed={name === step.effect} onClick={() => play(name)}>{label}</button>
                ))}
            </div>
            <p class="hint">{isOwn ? "" : effects.find(({ name }) => name === step.effect)?.help}</p>
            {isOwn && uniformsIn(project.value.assets[step.effect].text).map((key) => <Control key={key} read={() => stepField(key, layer, index)} />)}
            {isOwn
                ? <button class="plain wide" onClick={() => editedEffect.value = step.effect}>Edit its code</button>
                : <Menu class="plain wide" label="Write your own effect" items={STARTERS}>Write your own effect</Menu>}
        </section>
    );
}
