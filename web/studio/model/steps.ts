// Changes to a layer's timeline. One that the preset made is first written out, exactly as it played.
import type { Plan, PlannedLayer } from "../engine/planner.js";
import { belongsToShape } from "./options.js";
import type { Layer, Options, Project } from "./project.js";

/** A step, and the seconds of stillness before it. Gaps, unlike start times, cannot contradict each other. */
interface Clip {
    gap: number;
    seconds: number;
    options: Options;
}

interface Sequence {
    clips: Clip[];
    /** Seconds of stillness at the end. */
    tail: number;
}

const SHORTEST_STEP = 0.1;
const NEW_GAP = 1;
const rounded = (seconds: number) => Number(seconds.toFixed(4));

function sequenceOf(layer: Layer, { steps, delay, length, pace }: PlannedLayer): Sequence {
    let end = 0;
    const clips = steps.map((step) => {
        const [gap, seconds] = [(step.start - delay) * pace - end, (step.end - step.start) * pace];
        end += gap + seconds;
        const ofShape = Object.entries(layer.shapes[step.inShapes] ?? {}).filter(([key]) => !belongsToShape(key));
        const options: Options = { effect: step.effect, ...Object.fromEntries(ofShape), ...layer.timeline[step.inTimeline] };
        delete options.start;
        delete options.hold;
        if (step.reversed) options.reverse = true;
        options.duration = step.shortest < seconds - 1e-4 ? [rounded(step.shortest), rounded(seconds)] : rounded(seconds);
        return { gap, seconds, options };
    });
    return { clips, tail: length - end };
}

function changeSequence(draft: Project, plan: Plan, index: number, change: (sequence: Sequence) => void): void {
    const layer = draft.scene.layers[index];
    const sequence = sequenceOf(layer, plan.layers[index]);
    change(sequence);
    const hold = (seconds: number) => rounded(seconds) > 0 ? [{ effect: "hold", duration: rounded(seconds) }] : [];
    layer.timeline = [...sequence.clips.flatMap(({ gap, options }) => [...hold(gap), options]), ...hold(sequence.tail)];
    if (!layer.timeline.length) layer.timeline = hold(NEW_GAP);
    layer.shapes = layer.shapes.map((shape) => Object.fromEntries(Object.entries(shape).filter(([key]) => belongsToShape(key))));
}

function setSeconds(clip: Clip, seconds: number): void {
    const { duration } = clip.options;
    const scaled = (time: unknown) => rounded(Number(time) * Math.max(seconds, SHORTEST_STEP) / clip.seconds);
    clip.options.duration = Array.isArray(duration) ? duration.map(scaled) : rounded(Math.max(seconds, SHORTEST_STEP));
}

/** Later steps stay where they are, unless it runs into them. */
export function moveStep(draft: Project, plan: Plan, layer: number, step: number, by: number): void {
    changeSequence(draft, plan, layer, (sequence) => {
        const [clip, next] = sequence.clips.slice(step) as [Clip, Clip?];
        const moved = Math.max(by * plan.layers[layer].pace, -clip.gap);
        clip.gap += moved;
        if (next) next.gap = Math.max(next.gap - moved, 0);
    });
}

/** Moving its end moves everything after it. */
export function stretchStep(draft: Project, plan: Plan, layer: number, step: number, edge: "start" | "end", by: number): void {
    changeSequence(draft, plan, layer, ({ clips }) => {
        const clip = clips[step];
        const own = by * plan.layers[layer].pace;
        const moved = edge === "start" ? Math.min(Math.max(own, -clip.gap), clip.seconds - SHORTEST_STEP) : 0;
        clip.gap += moved;
        setSeconds(clip, clip.seconds + (edge === "start" ? -moved : own));
    });
}

export function changeStep(draft: Project, plan: Plan, layer: number, step: number, change: (options: Options) => void): void {
    changeSequence(draft, plan, layer, ({ clips }) => change(clips[step].options));
}

export function setEffect(draft: Project, plan: Plan, layer: number, step: number, effect: string): void {
    changeStep(draft, plan, layer, step, (options) => {
        for (const key of Object.keys(options)) if (key === "reverse" || key.startsWith("param.")) delete options[key];
        options.effect = effect;
    });
}

export function addStep(draft: Project, plan: Plan, layer: number, effect: string): void {
    const isFirst = !plan.layers[layer].steps.length;
    if (isFirst) draft.scene.layers[layer].options.static = false;
    changeSequence(draft, plan, layer, (sequence) => {
        sequence.clips.push({ gap: isFirst ? NEW_GAP : Math.max(sequence.tail, NEW_GAP / 2), seconds: 0, options: { effect } });
        sequence.tail = NEW_GAP;
    });
}

export function removeStep(draft: Project, plan: Plan, layer: number, step: number): void {
    changeSequence(draft, plan, layer, ({ clips }) => clips.splice(step, 1));
}

/** The index in `shapes` of the shape that each step arrives at, if it does. */
export function arrivals(layer: Layer, { steps }: PlannedLayer): (number | undefined)[] {
    let visited = 0;
    return steps.map((step, i) => {
        const written = layer.timeline[step.inTimeline] as Options | undefined;
        if (!step.toShape || (written?.effect ?? step.effect) === "hold") return undefined;
        if (!written) return Math.max(step.inShapes, 0);
        const stays = (!i && !step.fromShape) || Object.keys(written).some(belongsToShape);
        return stays ? visited : visited = (visited + 1) % layer.shapes.length;
    });
}

/** A written timeline gets a morph for each shape that it would not reach. */
export function addShapes(draft: Project, plan: Plan, index: number, shapes: Options[]): void {
    const layer = draft.scene.layers[index];
    const planned = plan.layers.at(index);
    if (planned && layer.timeline.length) {
        const advances = planned.steps.filter((step, i) => step.inTimeline >= 0 && step.toShape && step.effect !== "hold" && (i || step.fromShape)).length;
        const needed = Math.min(layer.shapes.length + shapes.length - 1 - advances, shapes.length);
        for (let i = 0; i < needed; i++) layer.timeline.push({ effect: "morph" }, { effect: "hold", duration: NEW_GAP });
    }
    layer.shapes.push(...shapes);
}

/** By the stillness at the end of each timeline, so that the shot still grows with its steps; unless it has a length of its own. */
export function setLength(draft: Project, plan: Plan, seconds: number): void {
    const { options } = draft.scene;
    const moving = plan.layers.filter(({ steps }) => steps.length);
    if ((options.period ?? "auto") !== "auto" || !moving.length) return void (options.period = seconds);
    for (const planned of moving) {
        const last = planned.steps.at(-1)!.end - (plan.loops ? planned.delay : 0);
        changeSequence(draft, plan, plan.layers.indexOf(planned), (sequence) => sequence.tail = Math.max(seconds - last, 0));
    }
}
