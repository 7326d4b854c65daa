// Follows a pointer from its press to its release.

/** Pixels that it must move before a press is a drag. */
const SLACK = 3;

export interface Drag {
    move: (dx: number, dy: number, event: PointerEvent) => void;
    end?: (hasMoved: boolean) => void;
}

/** On the window, since the pressed element may be replaced meanwhile. */
export function drag(press: PointerEvent, { move, end }: Drag): void {
    if (press.button) return;
    press.stopPropagation();
    const listening = new AbortController();
    let hasMoved = false;
    addEventListener("pointermove", (event) => {
        const [dx, dy] = [event.clientX - press.clientX, event.clientY - press.clientY];
        if (event.pointerId === press.pointerId && (hasMoved ||= Math.hypot(dx, dy) > SLACK)) move(dx, dy, event);
    }, listening);
    for (const type of ["pointerup", "pointercancel"]) {
        addEventListener(type, () => {
            listening.abort();
            end?.(hasMoved);
        }, listening);
    }
}

export const clamp = (value: number, low: number, high: number): number => Math.min(Math.max(value, low), high);
