// The picture on the stage: the element's own player, kept in step with the project.
import { computed, effect, signal, untracked } from "@preact/signals";
import { applyChange, type Change } from "../../src/change.js";
import { prefersStillness } from "../../src/clock.js";
import { asFailure } from "../../src/error.js";
import { Player } from "../../src/player.js";
import { Screen } from "../../src/screen.js";
import { Timeline } from "../../src/timeline.js";
import { refuse } from "../model/notices.js";
import { FRAMES, type Project } from "../model/project.js";
import { plan, project, retreat } from "../model/store.js";
import type { Plan } from "./planner.js";

/** How long a one-shot stays on its last frame before it plays again. */
const REPLAY_MS = 700;

export const host = Object.assign(document.createElement("div"), { className: "picture" });
host.setAttribute("interactive", "false");

/** Seconds into the period. */
export const now = signal(0);
export const isPlaying = signal(!prefersStillness().matches);
export const isPreparing = signal(false);
/** Time waits for new particles, so that none of the shot is missed. */
export const isRunning = computed(() => isPlaying.value && !isPreparing.value);
/** Whether a slow device is being shown fewer particles than an export has. */
export const isReduced = signal(false);
/** How far the user has looked round: degrees of turn and tilt, and halvings of the distance. */
export const view = signal<[turn: number, tilt: number, approach: number]>([0, 0, 0]);
/** Counts the times that the playhead was put somewhere, for the sound to follow. */
export const seeks = signal(0);

let screen: Screen | undefined;
let shown: Project | undefined;
let loading: Project | undefined;

const player: Player = new Player({
    events: host,
    toShape: (shape) => shape,
    openDisplay: () => screen = new Screen({ host, parent: host, drawn: () => undefined, restart }, player),
});

export const filesOf = ({ assets }: Project): File[] => Object.values(assets).map(({ file }) => file);

export function seek(seconds: number): void {
    const { period, loops } = plan.peek();
    now.value = Math.min(Math.max(seconds, 0), loops ? period - 1e-4 : period);
    player.seek(now.peek());
    seeks.value++;
}

/** To the beginning; or, while paused, to where there is first something to see. */
export function rewind(): void {
    const first = plan.peek().layers.at(0)?.steps.at(0);
    seek(isPlaying.peek() || !first || first.fromShape ? 0 : first.end);
}

/** Where the automatic camera stands. */
export function framedAngle(angle: "azimuth" | "elevation"): number {
    return player.core?.call(`framed_${angle}`, now.peek()) ?? 0;
}

/** For the project as it is now. NaN while there are no particles. */
export function cameraDistance(): number {
    void catchUp();
    return player.core?.call("camera_distance", now.peek(), Math.round(1000 * FRAMES[project.peek().frame]), 1000) ?? NaN;
}

/** An effect's new text travels with the plan. Any other new file needs new particles. */
function hasSameFiles(next: Project, old: Project): boolean {
    return Object.entries(next.assets).every(([name, { id, text }]) => text !== undefined || id === old.assets[name]?.id);
}

function changeLive({ parcels }: Plan): boolean {
    const change: Change = ["rescript", parcels];
    try {
        applyChange(player.core!, change);
    } catch (error) {
        if (asFailure(error).kind === "unsupported") return false;
        throw error;
    }
    player.timeline = new Timeline(player.core);
    screen?.update(change);
    return true;
}

async function load(next: Project, { json }: Plan): Promise<void> {
    loading = next;
    isPreparing.value = true;
    try {
        const ready = player.load({ src: new Blob([json]), files: filesOf(next) });
        player.seek(now.peek());
        await ready;
    } finally {
        if (loading === next) loading = undefined;
        isPreparing.value = !!loading;
    }
}

async function catchUp(): Promise<void> {
    const [next, planned] = [project.peek(), plan.peek()];
    if (next === (loading ?? shown)) return;
    try {
        if (!planned.layers.length) clear();
        else if (loading || !shown || !player.core || !hasSameFiles(next, shown) || !changeLive(planned)) await load(next, planned);
        if (next !== project.peek()) return;
        shown = next;
        if (now.peek() > planned.period || player.time > planned.period) seek(now.peek());
    } catch (error) {
        if (next !== project.peek()) return;
        const working = shown;
        shown = undefined;
        retreat(working, error);
    }
}

function clear(): void {
    player.destroy();
    shown = loading = undefined;
}

function restart(): void {
    clear();
    void catchUp();
}

function followClock(): void {
    const { period, loops } = plan.peek();
    if (player.core && isRunning.peek()) {
        if (loops && player.time >= period) seek(player.time % period);
        else now.value = player.time;
    }
    requestAnimationFrame(followClock);
}

export function startPreview(): void {
    host.addEventListener("error", (event) => {
        event.preventDefault();
        if (asFailure(event.error).kind === "graphics") refuse("The preview", event.error);
    });
    let fullCount = 0;
    host.addEventListener("ready", () => {
        // With a particle on each vertex, no count was asked for.
        const asked = player.core!.call("asked_count");
        fullCount = Number.isFinite(asked) ? asked : player.count;
    });
    for (const type of ["ready", "reduce", "increase"]) host.addEventListener(type, () => isReduced.value = player.count < fullCount);
    host.addEventListener("ended", () => setTimeout(() => isPlaying.peek() && player.clock.hasEnded && seek(0), REPLAY_MS));
    effect(() => {
        // Once a frame, however fast a slider moves.
        const request = project.value && requestAnimationFrame(() => void catchUp());
        return () => cancelAnimationFrame(request);
    });
    effect(() => {
        if (isRunning.value) return player.play();
        player.pause();
        untracked(() => seek(now.value));
    });
    effect(() => player.lookFrom(...view.value));
    rewind();
    followClock();
}
