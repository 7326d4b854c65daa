// The play-on attribute: scrolling, coming into view, hovering or clicking steers the timeline.
import { failure } from "./error.js";
import type { Player } from "./player.js";

/** It is in view once this much of it shows, or it covers this much of the window. */
const IN_VIEW = 0.5;

interface Wiring {
    player: Player;
    element: Element;
    /** What the `trigger` attribute names now; empty without one. */
    named: () => Element[];
    signal: AbortSignal;
}

/** Each sets up its listeners, and returns the time at which a new scene should stand. */
type Mode = (wiring: Wiring) => () => number;

function scrollerOf(element: Element): Element {
    for (let parent = element.parentElement; parent && parent !== document.documentElement; parent = parent.parentElement) {
        if (parent.scrollHeight > parent.clientHeight && /auto|scroll/.test(getComputedStyle(parent).overflowY) && isScrollport(parent)) return parent;
    }
    return document.scrollingElement!;
}

/** The body's overflow belongs to the window, unless the root has one of its own. */
const isScrollport = (element: Element) => element !== document.body || getComputedStyle(document.documentElement).overflowY !== "visible";

/** Where scrolling stands among the timeline's stops: 1.5 is halfway from the second to the third. */
function scrolledPlace(element: Element, sections: Element[], stopCount: number): number {
    const scroller = scrollerOf(sections[0] ?? element);
    const { scrollTop, clientHeight: view } = scroller;
    const furthest = scroller.scrollHeight - view;
    const origin = scroller === document.scrollingElement ? 0 : scroller.getBoundingClientRect().top + scroller.clientTop;
    const boxes = sections.map((section) => section.getBoundingClientRect());
    let marks = boxes.map(({ top, height }) => scrollTop + top - origin + (height - view) / 2);
    if (boxes.length === 1) {
        // While a tall section fills the window, or a short one is wholly in it; and for at least half a window.
        const reach = Math.max(Math.abs(boxes[0].height - view), view / 2) / 2;
        marks = [marks[0] - reach, marks[0] + reach];
    }
    marks = boxes.length ? marks.map((mark) => Math.min(Math.max(mark, 0), furthest)) : [0, furthest];
    const next = marks.findIndex((mark) => mark > scrollTop + 0.5);
    const place = next < 0 ? marks.length - 1 : next && next - 1 + Math.max(scrollTop - marks[next - 1], 0) / (marks[next] - marks[next - 1]);
    return boxes.length > 1 ? place : furthest > 0 ? place * (stopCount - 1) : stopCount - 1;
}

const scroll: Mode = ({ player, element, named, signal }) => {
    function time(): number {
        const place = scrolledPlace(element, named(), player.timeline.stops.length);
        return player.timeline.timeAtStop(player.clock.prefersStill ? Math.round(place) : place);
    }
    const follow = () => player.core && time() !== player.time && player.steer({ time: time(), follows: true });
    addEventListener("scroll", follow, { signal, capture: true, passive: true });
    addEventListener("resize", follow, { signal });
    const growth = new ResizeObserver(follow);
    growth.observe(document.documentElement);
    signal.addEventListener("abort", () => growth.disconnect());
    return time;
};

const view: Mode = ({ player, element, named, signal }) => {
    const observer = new IntersectionObserver((entries) => {
        const shows = ({ intersectionRatio, intersectionRect }: IntersectionObserverEntry) => intersectionRatio >= IN_VIEW || intersectionRect.height >= IN_VIEW * innerHeight;
        if (!entries.some(shows)) return;
        observer.disconnect();
        player.steer({ time: player.timeline.end });
    }, { threshold: Array.from({ length: 26 }, (_, i) => IN_VIEW * i / 25) });
    signal.addEventListener("abort", () => observer.disconnect());
    return () => {
        observer.disconnect();
        observer.observe(named()[0] ?? element);
        return player.clock.prefersStill ? player.timeline.end : player.timeline.start;
    };
};

const hover: Mode = ({ player, element, named, signal }) => {
    const targets = () => named().length ? named() : [element];
    const timeFor = (isOn: boolean) => isOn ? player.timeline.end : player.timeline.start;
    const isFocused = () => targets().some((target) => target.matches(":focus-visible") || !!target.querySelector(":focus-visible"));
    let isOver = targets().some((target) => target.matches(":hover"));
    let wasOn = false;
    function follow(event: Event): void {
        if (event instanceof PointerEvent) isOver = event.type === "pointerover" && targets().some((target) => event.composedPath().includes(target));
        const isOn = isOver || (event.type !== "focusout" && isFocused());
        if (isOn !== wasOn && player.core) player.steer({ time: timeFor(wasOn = isOn) });
    }
    for (const type of ["pointerover", "pointerout", "focusin", "focusout"]) addEventListener(type, follow, { signal, capture: true });
    return () => timeFor(wasOn = isOver || isFocused());
};

const click: Mode = ({ player, element, named, signal }) => {
    addEventListener("click", (event) => {
        const isOurs = (named().length ? named() : [element]).some((target) => event.composedPath().includes(target));
        const move = isOurs && player.timeline.moveAfter(player.clock.goal ?? player.time);
        if (move) player.steer({ time: move[1], hurriesUntil: move[0] });
    }, { signal, capture: true });
    return () => player.timeline.formed || player.timeline.start;
};

const MODES = new Map(Object.entries({ scroll, view, hover, click }));

/** Steers `player` until `signal` aborts. `selector` is the trigger attribute. */
export function startTrigger(player: Player, element: Element, mode: string, selector: string | null, signal: AbortSignal): void {
    const wire = MODES.get(mode.trim().toLowerCase());
    if (!wire) throw failure("argument", `play-on: expected scroll, view, hover or click, not "${mode}"`);
    const named = () => selector ? [...(element.getRootNode() as ParentNode).querySelectorAll(selector)] : [];
    try {
        named();
    } catch {
        throw failure("argument", `trigger: "${selector}" is not a CSS selector`);
    }
    const firstTime = wire({ player, element, named, signal });
    function begin(): void {
        if (selector && !named().length) player.report(failure("argument", `trigger: nothing in the page matches "${selector}"`));
        player.seek(firstTime());
    }
    player.clock.triggered = true;
    signal.addEventListener("abort", () => player.clock.triggered = false);
    element.addEventListener("ready", begin, { signal, capture: true });
    if (player.core) begin();
}
