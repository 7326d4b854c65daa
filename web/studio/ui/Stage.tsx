// The picture, in its frame. Dragging looks round it.
import { Camera, LoaderCircle, RotateCcw } from "lucide-preact";
import { host, isPreparing, isReduced, view } from "../engine/preview.js";
import { FRAMES } from "../model/project.js";
import { project } from "../model/store.js";
import { keepView } from "../model/view.js";
import { clamp, drag } from "./drag.js";
import { IconButton } from "./widgets.js";

const DEGREES_A_PIXEL = 0.3;
const KEYS: Partial<Record<string, [number, number, number]>> = {
    ArrowLeft: [5, 0, 0], ArrowRight: [-5, 0, 0], ArrowUp: [0, -5, 0], ArrowDown: [0, 5, 0], "+": [0, 0, 0.1], "=": [0, 0, 0.1], "-": [0, 0, -0.1],
};

function look([turn, tilt, approach]: number[], from = view.value): void {
    view.value = [from[0] + turn, clamp(from[1] + tilt, -75, 75), clamp(from[2] + approach, -3, 3)];
}

function onPointerDown(press: PointerEvent): void {
    const from = view.value;
    drag(press, { move: (dx, dy) => look([-dx * DEGREES_A_PIXEL, dy * DEGREES_A_PIXEL, 0], from) });
}

/** Pinching a touchpad comes as the wheel with the control key. */
function onWheel(event: WheelEvent): void {
    event.preventDefault();
    look([0, 0, clamp(-event.deltaY * (event.ctrlKey ? 0.01 : 0.001), -0.2, 0.2)]);
}

function onKeyDown(event: KeyboardEvent): void {
    const change = KEYS[event.key];
    if (!change || event.ctrlKey || event.metaKey || !document.body.matches(".by-keyboard")) return;
    event.preventDefault();
    look(change);
}

function Status() {
    if (view.value.some(Boolean)) {
        return (
            <div class="pill">
                <button onClick={keepView}>
                    <Camera size={14} />
                    Keep this view
                </button>
                <IconButton icon={RotateCcw} label="Back to the camera" onClick={() => view.value = [0, 0, 0]} />
            </div>
        );
    }
    if (!isPreparing.value) return isReduced.value ? <div class="aside">Lighter preview. Exports have every particle.</div> : null;
    return (
        <div class="pill preparing" role="status">
            <LoaderCircle class="spinning" size={14} />
            Making particles…
        </div>
    );
}

export function Stage() {
    return (
        <section class="stage" aria-busy={isPreparing.value}>
            <div
                class="frame"
                style={{ "--aspect": FRAMES[project.value.frame] }}
                tabIndex={0}
                role="img"
                aria-label="The picture. Arrow keys look round it, and plus and minus zoom"
                ref={(frame) => void (frame && host.parentElement !== frame && frame.append(host))}
                {...{ onPointerDown, onWheel, onKeyDown }}
            />
            <Status />
        </section>
    );
}
