// What every export is given.
import type { Painter, Size } from "../engine/painter.js";
import type { Plan } from "../engine/planner.js";
import { FRAMES, type Frame, type Project } from "../model/project.js";

export interface Job {
    project: Project;
    plan: Plan;
    /** With the scene prepared, at its full count. */
    painter: Painter;
    size: Size;
    fps: number;
    /** Bits for each pixel of each frame. */
    density: number;
    /** Of a still. */
    time: number;
    soundStart: number;
    isTransparent: boolean;
    onFrame: (frame: ImageData, done: number, total: number) => void;
}

/** `side` is the shorter one. Both are even, as H.264 needs. */
export function sizeOf(frame: Frame, side: number): Size {
    const even = (length: number) => 2 * Math.round(length / 2);
    return { width: even(side * Math.max(FRAMES[frame], 1)), height: even(side / Math.min(FRAMES[frame], 1)) };
}

/** As the command counts them. */
export const frameCount = (period: number, fps: number): number => Math.max(Math.round(period * fps), 1);

export async function* framesOf({ painter, plan, fps, size, onFrame }: Job): AsyncGenerator<[frame: ImageData, index: number]> {
    const times = Array.from({ length: frameCount(plan.period, fps) }, (_, index) => index / fps);
    let index = 0;
    for await (const frame of painter.frames(times, size)) {
        onFrame(frame, index + 1, times.length);
        yield [frame, index++];
    }
}
