// What can happen to a scene. The page and the worker that paints for it apply the same changes.
import type { Argument, Core } from "./core.js";

export type Change = [name: "take_scene" | "set" | "rescript" | "add_effect" | "retarget" | "show" | "halve" | "double" | "start_low" | "take_next_scene" | "use_next_scene", parcels: ArrayBuffer[], ...args: Argument[]];

/** The arguments of web_aim. */
export type View = [
    time: number, width: number, height: number, idle: number, turn: number, tilt: number, approach: number,
    pointerX: number, pointerY: number, clicked: boolean, now: number,
];

export function applyChange(core: Core, [name, parcels, ...args]: Change): void {
    core.parcels = [...parcels];
    core.must(name, ...args);
}
