// Between seconds and places along the timeline.
import { computed, signal } from "@preact/signals";
import { soundAsset } from "../engine/sound.js";
import { tempo } from "../model/fields.js";
import { gesture, plan, project, type Recipe } from "../model/store.js";
import { drag } from "./drag.js";

const SNAP_PIXELS = 7;
const GRID_SECONDS = 0.05;

/** During a drag, so that the scale does not slide under the pointer. */
const heldSpan = signal<number | undefined>(undefined);

/** A shot with a length of its own may end before its last step or key. */
function lastTime(): number {
    const { scene } = project.value;
    const keys = [scene, ...scene.layers].flatMap(({ tracks }) => Object.values(tracks).map((track) => track.at(-1)!.time));
    return Math.max(plan.value.period, ...keys, ...plan.value.layers.map(({ steps }) => steps.at(-1)?.end ?? 0));
}

/** Seconds across the timeline, with room to pull its end out. */
export const span = computed(() => heldSpan.value ?? 1.12 * lastTime() + 0.2);

/** Seconds, where there is a sound or a tempo of the user's own. */
export const beat = computed(() => soundAsset.value || "bpm" in project.value.scene.options ? 60 / tempo() : undefined);

export const percent = (seconds: number): string => `${100 * seconds / span.value}%`;

export function laneOf({ target }: Event): DOMRect {
    return (target as Element).closest(".timeline")!.querySelector(".lane")!.getBoundingClientRect();
}

/** Drags something from the time `from`. It snaps to beats, unless the alt key is down. */
export function dragTime(press: PointerEvent, subject: string, from: number, recipeFor: (time: number) => Recipe, end?: (hasMoved: boolean) => void): void {
    const secondsAPixel = span.value / laneOf(press).width;
    const change = gesture(subject);
    drag(press, {
        move(dx, _, { altKey }) {
            heldSpan.value = span.value;
            const time = Math.max(from + dx * secondsAPixel, Math.min(from, 0));
            const nearest = (step: number) => step * Math.round(time / step);
            const onBeat = nearest(beat.value ?? NaN);
            change(recipeFor(altKey ? time : Math.abs(onBeat - time) < SNAP_PIXELS * secondsAPixel ? onBeat : nearest(GRID_SECONDS)));
        },
        end(hasMoved) {
            heldSpan.value = undefined;
            end?.(hasMoved);
        },
    });
}

/** Seconds by which an arrow key moves something, or 0 for any other key. */
export const nudgeOf = ({ key }: KeyboardEvent): number => key === "ArrowLeft" ? -0.1 : key === "ArrowRight" ? 0.1 : 0;
export const isRemoval = ({ key, repeat }: KeyboardEvent): boolean => !repeat && (key === "Delete" || key === "Backspace");
