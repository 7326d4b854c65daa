// One layer's steps, to drag and stretch.
import type { PlannedStep } from "../engine/planner.js";
import { isPlaying, seek } from "../engine/preview.js";
import { choose, chosenKey, layerIndex, stepIndex, tab } from "../model/selection.js";
import { arrivals, moveStep, removeStep, stretchStep } from "../model/steps.js";
import { edit, plan, project } from "../model/store.js";
import { nameOf } from "./Shapes.js";
import { stepName } from "./StepPanel.js";
import { dragTime, isRemoval, nudgeOf, percent } from "./time-scale.js";

const SUBJECT = "The step";

function Step({ layer, index, step, destination }: { layer: number; index: number; step: PlannedStep; destination?: string }) {
    const { start, end } = step;
    const select = () => choose(layer, { step: index });

    function open(): void {
        select();
        if (tab.value !== "Timeline") tab.value = "Motion";
        if (!isPlaying.value) seek((start + end) / 2);
    }

    function pull(press: PointerEvent, edge?: "start" | "end"): void {
        const from = edge === "end" ? end : start;
        select();
        dragTime(press, SUBJECT, from, (time) => (draft, before) => {
            if (edge) stretchStep(draft, before, layer, index, edge, time - from);
            else moveStep(draft, before, layer, index, time - from);
        }, (hasMoved) => hasMoved || open());
    }

    function onKeyDown(event: KeyboardEvent): void {
        const by = nudgeOf(event);
        if (!by && !isRemoval(event)) return;
        event.preventDefault();
        edit(SUBJECT, (draft, before) => {
            if (!by) removeStep(draft, before, layer, index);
            else if (event.shiftKey) stretchStep(draft, before, layer, index, "end", by);
            else moveStep(draft, before, layer, index, by);
        }, !!by);
    }

    return (
        <button
            class={`step ${!step.toShape ? "leaves" : step.fromShape ? "changes" : "arrives"}`}
            style={{ left: percent(Math.max(start, 0)), width: percent(end - Math.max(start, 0)) }}
            aria-label={`${stepName(step)}, ${start.toFixed(2)} to ${end.toFixed(2)} s`}
            title={destination && `${stepName(step)} to ${destination}`}
            aria-pressed={layer === layerIndex.value && index === stepIndex.value && !chosenKey.value}
            onPointerDown={(press) => pull(press)}
            onClick={({ detail }) => detail || open()}
            onKeyDown={onKeyDown}
        >
            <span class="edge" onPointerDown={(press) => pull(press, "start")} />
            <span class="name">
                {stepName(step)}
                <small>{destination ? `to ${destination}` : `${Number((end - start).toFixed(2))} s`}</small>
            </span>
            <span class="edge" onPointerDown={(press) => pull(press, "end")} />
        </button>
    );
}

export function StepLane({ layer }: { layer: number }) {
    const [own, planned] = [project.value.scene.layers[layer], plan.value.layers[layer]];
    const names = arrivals(own, planned).map((shape) => shape === undefined || own.shapes.length < 2 ? undefined : nameOf(own.shapes[shape]));
    return (
        <>
            <span class="resting" style={{ width: percent(plan.value.period) }} />
            {planned.steps.map((step, index) => <Step key={index} {...{ layer, index, step }} destination={names[index]} />)}
        </>
    );
}
