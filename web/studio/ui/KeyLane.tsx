// One option's keys, over the curve that the core makes of them.
import { isPlaying, seek } from "../engine/preview.js";
import { ownerOf } from "../model/fields.js";
import { optionNamed } from "../model/options.js";
import { chosenKey, layerIndex, tab } from "../model/selection.js";
import { edit, plan, planner, project } from "../model/store.js";
import { deleteKey, moveKey } from "./KeyEditor.js";
import { dragTime, isRemoval, nudgeOf, percent } from "./time-scale.js";

const SAMPLES = 160;

function Curve({ option }: { option: string }) {
    const { period } = plan.value;
    const times = Array.from({ length: SAMPLES + 1 }, (_, i) => (period - 1e-4) * i / SAMPLES);
    const width = percent(period);
    if (optionNamed(option).type.startsWith("COLOR")) {
        const colors = times.map((time) => [planner.colorsAt(layerIndex.value, option, time)].flat()[0]).map((color) => color === "model" ? "transparent" : color);
        return <span class="ramp" style={{ width, background: `linear-gradient(to right, ${colors.join()})` }} />;
    }
    const samples = times.map((time) => planner.channelsAt(layerIndex.value, option, time).map((value) => value || 0));
    const [low, high] = [Math.min(...samples.flat()), Math.max(...samples.flat())];
    const line = (channel: number) => samples.map((values, i) => `${i},${high > low ? (high - values[channel]) / (high - low) : 0.5}`).join(" ");
    return (
        <svg style={{ width }} viewBox={`0 -0.2 ${SAMPLES} 1.4`} preserveAspectRatio="none" aria-hidden>
            {samples[0].map((_, channel) => <polyline key={channel} points={line(channel)} />)}
        </svg>
    );
}

function Diamond({ option, index, time }: { option: string; index: number; time: number }) {
    function open(): void {
        chosenKey.value = { option, index };
        if (tab.value === "Timeline") tab.value = "Motion";
        isPlaying.value = false;
        seek(time);
    }
    function onKeyDown(event: KeyboardEvent): void {
        if (nudgeOf(event)) edit("The key", (draft) => moveKey(draft, option, index, time + nudgeOf(event)), true);
        else if (isRemoval(event)) deleteKey(option, index);
        else return;
        event.preventDefault();
    }
    return (
        <button
            class="diamond"
            style={{ left: percent(time) }}
            aria-label={`${optionNamed(option).label} key at ${time.toFixed(2)} s`}
            aria-pressed={chosenKey.value?.option === option && chosenKey.value.index === index}
            onPointerDown={(press) => dragTime(press, "The key", time, (to) => (draft) => moveKey(draft, option, index, to), (hasMoved) => hasMoved || open())}
            onClick={({ detail }) => detail || open()}
            onKeyDown={onKeyDown}
        />
    );
}

export function KeyLane({ option }: { option: string }) {
    return (
        <>
            <Curve option={option} />
            {ownerOf(project.value, layerIndex.value, option).tracks[option]?.map(({ time }, index) => <Diamond key={index} {...{ option, index, time }} />)}
        </>
    );
}
