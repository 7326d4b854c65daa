// Time, from left to right: a lane for each layer's steps, each option's keys and the sound.
import { Music, Plus } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { isPlaying, now, seek } from "../engine/preview.js";
import { soundAsset } from "../engine/sound.js";
import { roundTime } from "../model/fields.js";
import { optionNamed } from "../model/options.js";
import { choose, layerIndex, tab } from "../model/selection.js";
import { addStep, setLength } from "../model/steps.js";
import { edit, plan, project, type Recipe } from "../model/store.js";
import { drag } from "./drag.js";
import { KeyLane } from "./KeyLane.js";
import { nameOf } from "./Shapes.js";
import { StepLane } from "./StepLane.js";
import { offeredEffects } from "./StepPanel.js";
import { beat, dragTime, laneOf, percent, span } from "./time-scale.js";
import { Waveform } from "./Waveform.js";
import { Menu } from "./widgets.js";

const MOST_MARKS = 12;
const MOST_BEATS = 200;
const SHORTEST_SHOT = 0.5;

const multiplesOf = (step: number) => Array.from({ length: Math.ceil(span.value / step) }, (_, i) => i * step);

function scrub(press: PointerEvent): void {
    const { left, width } = laneOf(press);
    const follow = ({ clientX }: PointerEvent) => seek((clientX - left) / width * span.value);
    isPlaying.value = false;
    follow(press);
    drag(press, { move: (_, __, event) => follow(event) });
}

function Row({ heading, class: extra = "", children }: { heading: ComponentChildren; class?: string; children: ComponentChildren }) {
    return (
        <div class={`row ${extra}`}>
            <div class="heading">{heading}</div>
            <div class="lane" onPointerDown={scrub}>{children}</div>
        </div>
    );
}

function Ruler() {
    const { period } = plan.value;
    const step = [0.5, 1, 2, 5, 10, 30, 60].find((seconds) => span.value / seconds <= MOST_MARKS) ?? Math.ceil(span.value / MOST_MARKS);
    const resize = (time: number): Recipe => (draft, before) => setLength(draft, before, roundTime(Math.max(time, SHORTEST_SHOT)));
    return (
        <>
            {multiplesOf(step).map((time) => <span key={time} class="mark" style={{ left: percent(time) }}>{`${time}s`}</span>)}
            <span class="end" title="Drag to change the length" style={{ left: percent(period) }} onPointerDown={(press) => dragTime(press, "Length", period, resize)} />
        </>
    );
}

const Playhead = () => <span class="playhead" style={{ left: percent(now.value) }} />;

function AddStep() {
    function add(effect: string): void {
        const layer = layerIndex.value;
        if (!edit("The step", (draft, before) => addStep(draft, before, layer, effect))) return;
        const step = plan.value.layers[layer].steps.findLastIndex(({ inTimeline }) => inTimeline >= 0);
        choose(layer, { step });
        seek(plan.value.layers[layer].steps[step].start);
        if (tab.value !== "Timeline") tab.value = "Motion";
    }
    return (
        <Menu class="add" label="Add a step" items={offeredEffects().map(({ name, label, help }) => ({ label, help, run: () => add(name) }))}>
            <Plus size={14} />
            <span>Add a step</span>
        </Menu>
    );
}

export function Timeline() {
    const { scene } = project.value;
    const keyed = Object.keys({ ...scene.layers[layerIndex.value].tracks, ...scene.tracks });
    const beats = beat.value && span.value / beat.value < MOST_BEATS ? multiplesOf(beat.value) : [];
    const soundHeading = (
        <>
            <Music size={13} />
            <span>{soundAsset.value?.file.name}</span>
        </>
    );
    return (
        <section class="timeline" aria-label="Timeline">
            <div class="rows">
                <Row class="ruler" heading={<AddStep />}><Ruler /></Row>
                {scene.layers.map(({ shapes }, layer) => (
                    <Row key={layer} class={`steps ${layer === layerIndex.value ? "chosen" : ""}`} heading={<button onClick={() => choose(layer)}>{nameOf(shapes[0])}</button>}>
                        <StepLane layer={layer} />
                    </Row>
                ))}
                {keyed.map((option) => <Row key={option} class="keys" heading={<span>{optionNamed(option).label}</span>}><KeyLane option={option} /></Row>)}
                {soundAsset.value && <Row class="sound" heading={soundHeading}><Waveform /></Row>}
                <Row class="rest" heading="">{!keyed.length && <p class="hint">Drag a step to move it, or its edge to stretch it. The ◇ beside a control gives it keys.</p>}</Row>
                <div class="overlay">
                    {beats.map((time, i) => <span key={i} class={`beat ${i % 4 ? "" : "first"}`} style={{ left: percent(time) }} />)}
                    <span class="beyond" style={{ left: percent(plan.value.period) }} />
                    <Playhead />
                </div>
            </div>
        </section>
    );
}
