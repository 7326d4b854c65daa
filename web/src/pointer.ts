/** From 0 to 1 across an element, and whether it was pressed there since the last frame. */
export type PointerState = [x: number, y: number, pressed: boolean];

export const AWAY: PointerState = [NaN, NaN, false];

/** A click that nothing has drawn by then is forgotten. */
const FRESH_MS = 500;

interface Place {
    clientX: number;
    clientY: number;
}

function within(element: Element, place?: Place): [x: number, y: number] | undefined {
    if (!place) return;
    const box = element.getBoundingClientRect();
    const x = (place.clientX - box.x) / box.width;
    const y = (place.clientY - box.y) / box.height;
    if (x >= 0 && x <= 1 && y >= 0 && y <= 1) return [x, y];
}

/** Follows the pointer over the whole window, so that particles also feel it behind other content. */
export class Pointer {
    #last?: Place;
    #click?: MouseEvent;

    /** `moved` is called for each change, until `signal` aborts. */
    constructor(moved: () => void, signal: AbortSignal) {
        const on = (type: string, listener: (event: PointerEvent & TouchEvent) => void) => {
            addEventListener(type, (event) => {
                listener(event as never);
                moved();
            }, { signal, passive: true, capture: true });
        };
        on("pointermove", (event) => this.#last = event);
        on("pointerout", (event) => event.relatedTarget ?? (this.#last = undefined));
        // A finger that scrolls the page sends no more pointer events.
        for (const type of ["touchstart", "touchmove", "touchend", "touchcancel"]) on(type, (event) => this.#last = event.touches[0]);
        on("scroll", () => this.#last);
        // One made by a key has no place.
        on("click", (event) => this.#click = event.detail ? event : undefined);
    }

    #clickIn(element: Element): [x: number, y: number] | undefined {
        return this.#click && performance.now() - this.#click.timeStamp < FRESH_MS ? within(element, this.#click) : undefined;
    }

    isOver(element: Element): boolean {
        return !!(this.#clickIn(element) ?? within(element, this.#last));
    }

    /** Measured wherever the element has scrolled to. */
    read(element: Element): PointerState {
        const clicked = this.#clickIn(element);
        const place = clicked ?? within(element, this.#last);
        this.#click = undefined;
        return place ? [...place, !!clicked] : AWAY;
    }
}
