// Keys that work anywhere. A control that has its own use for one keeps it.
import { isPlaying, now, seek } from "../engine/preview.js";
import { showsExport } from "../model/selection.js";
import { plan, project, redo, undo } from "../model/store.js";
import { saveProject } from "./Header.js";

const FRAME_SECONDS = 1 / 30;

function nudge(direction: number, { shiftKey }: KeyboardEvent): void {
    isPlaying.value = false;
    seek(now.value + direction * (shiftKey ? 1 : FRAME_SECONDS));
}

type Actions = Partial<Record<string, (event: KeyboardEvent) => unknown>>;

const WITH_CONTROL: Actions = {
    z: ({ shiftKey }) => shiftKey ? redo() : undo(),
    y: redo,
    s: () => project.value.scene.layers.length && saveProject(),
    e: () => showsExport.value = project.value.scene.layers.length > 0,
};

const ALONE: Actions = {
    " ": () => isPlaying.value = !isPlaying.value,
    arrowleft: (event) => nudge(-1, event),
    arrowright: (event) => nudge(1, event),
    home: () => seek(0),
    end: () => seek(plan.value.period),
    "/": () => document.querySelector<HTMLElement>("[type=search]")?.focus(),
};

function isTaken(key: string, withControl: boolean, target: Element): boolean {
    if (target.matches("textarea, [type=text], [type=search], [contenteditable]")) return !withControl || key === "z" || key === "y";
    if (withControl) return false;
    // After a click, the space bar is for playing. After the tab key, it presses the button.
    if (key === " ") return target.matches("select, .by-keyboard :is(button, summary, [type=checkbox], [type=radio])");
    return key !== "/" && target.matches("input, select, hex-color-picker");
}

export function listenForShortcuts(): void {
    const { classList } = document.body;
    addEventListener("pointerdown", () => classList.remove("by-keyboard"));
    addEventListener("keydown", (event) => {
        if (event.key === "Tab") classList.add("by-keyboard");
        const [key, withControl] = [event.key.toLowerCase(), event.ctrlKey || event.metaKey];
        const action = (withControl ? WITH_CONTROL : ALONE)[key];
        if (!action || event.defaultPrevented || event.altKey || showsExport.value || isTaken(key, withControl, event.target as Element)) return;
        if (!withControl && !document.querySelector(".workspace")) return;
        event.preventDefault();
        action(event);
    });
}
