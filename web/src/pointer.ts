/** Follows the pointer over the whole window, so that particles also feel it behind other content. */
export class Pointer {
    #last?: { clientX: number; clientY: number };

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
    }

    /** From 0 to 1 across the element, wherever that has scrolled to; NaN outside it. */
    over(element: Element): [x: number, y: number] {
        if (this.#last) {
            const box = element.getBoundingClientRect();
            const x = (this.#last.clientX - box.x) / box.width;
            const y = (this.#last.clientY - box.y) / box.height;
            if (x >= 0 && x <= 1 && y >= 0 && y <= 1) return [x, y];
        }
        return [NaN, NaN];
    }
}
