// <mote-scene>: attributes and properties become options, and the methods are its player's.
import { changesBetween, isSame, OPTION_OF, reflect, splitOptions, splitShapes } from "./attributes.js";
import { Player } from "./player.js";
import { Screen } from "./screen.js";
import { Shadow } from "./shadow.js";
import { startTrigger } from "./trigger.js";
import type { Effect, MoteEvents, MoveOptions, Options, SceneOptions, Shape, State } from "./types.js";

/** The element's own attributes that are plain text. Each is also a property, as is each option's. */
const REFLECTED = ["alt", "poster", "loading", "play-on", "trigger", "renderer", "interactive", "adaptive"];
/** A lazy element loads once it is within this of the window. */
const NEAR = "50%";

// On a server there is no HTMLElement, and the class is never used.
const Base = (globalThis as Partial<typeof globalThis>).HTMLElement ?? Object as unknown as typeof HTMLElement;

/* eslint-disable @typescript-eslint/no-unsafe-declaration-merging -- it only narrows an inherited method */
export interface MoteScene {
    addEventListener<Type extends keyof MoteEvents>(type: Type, listener: (event: MoteEvents[Type]) => void, options?: boolean | AddEventListenerOptions): void;
    addEventListener(...args: Parameters<HTMLElement["addEventListener"]>): void;
}

export class MoteScene extends Base {
    /** @internal */
    static get observedAttributes(): string[] {
        return ["shapes", "src", "options", "paused", "progress", "aria-label", ...REFLECTED, ...OPTION_OF.keys()];
    }

    readonly #shadow = new Shadow(this, () => this.#restyle());
    readonly #states = (this.attachInternals() as Partial<ElementInternals>).states;
    readonly #player: Player = new Player({
        events: this,
        openDisplay: () => this.#screen = new Screen({ host: this, parent: this.#shadow.picture, drawn: () => this.#restyle(), restart: () => this.#restart(), grows: true }, this.#player),
        toShape: (shape) => shape,
        wanted: () => this.#untilWanted(),
        restyle: () => this.#restyle(),
    });

    #screen?: Screen;
    /** Not yet given to the player. */
    #changes?: Record<string, unknown>;
    #shapes: Shape[] = [];
    #src: Options["src"];
    #options: SceneOptions = {};
    #trigger?: AbortController;
    #wasDestroyed = false;
    #isWanted = false;
    #stopWaiting?: () => void;

    constructor() {
        super();
        this.addEventListener("progress", (event) => event.target === this && this.#shadow.showLoaded(event.lengthComputable ? event.loaded / event.total : 0));
    }

    /** @internal */
    attributeChangedCallback(name: string, old: string | null, value: string | null): void {
        if (old === value) return;
        if (name === "paused") this.paused = value !== null;
        else if (name === "progress") this.progress = value === null ? undefined : Number(value) || 0;
        else if (name === "shapes") this.shapes = value;
        else if (name === "src") this.src = value;
        else if (name === "options") this.options = value;
        else if (name === "renderer") this.#restart();
        else if (name === "play-on" || name === "trigger") this.#followTrigger();
        else if (name === "loading" && !this.#isLazy) this.#stopWaiting?.();
        else if (OPTION_OF.has(name)) this.#changeSoon({ [OPTION_OF.get(name)!]: value === "" ? "true" : value ?? undefined });
        this.#restyle();
    }

    /** @internal */
    connectedCallback(): void {
        // A property that was set before the element was defined hides the class's own.
        const own = this as unknown as Record<string, unknown>;
        for (const [name, value] of Object.entries(own)) {
            if (name in MoteScene.prototype && Reflect.deleteProperty(own, name)) Reflect.set(own, name, value);
        }
        this.#changeSoon(this.#player.state === "empty" ? {} : undefined);
        if (!this.#trigger) this.#followTrigger();
        this.#restyle();
    }

    /** @internal An element that is only being moved is back before this looks. */
    disconnectedCallback(): void {
        queueMicrotask(() => {
            if (this.isConnected) return;
            this.#followTrigger();
            this.#stopWaiting?.();
            this.#player.destroy();
        });
    }

    #changeSoon(changes?: Record<string, unknown>): void {
        if (changes) this.#changes = { ...this.#changes, ...changes };
        queueMicrotask(() => this.isConnected && this.#told);
    }

    #restart(): void {
        this.#player.destroy();
        this.#changeSoon({});
    }

    /** The player, told of any attributes that have changed. */
    get #told(): Player {
        const changes = this.#changes;
        this.#changes = undefined;
        if (changes) {
            this.#wasDestroyed = false;
            void this.#player.set(changes as Options);
        }
        return this.#player;
    }

    /** The same, for a call that needs the scene: so it is loaded even if it is lazy, or was destroyed. */
    get #live(): Player {
        this.#isWanted = true;
        this.#stopWaiting?.();
        this.#revive();
        return this.#told;
    }

    #revive(): void {
        if (this.#wasDestroyed && this.isConnected && this.#player.state === "empty") this.#changeSoon({});
    }

    get #isLazy(): boolean {
        return this.getAttribute("loading")?.toLowerCase() === "lazy";
    }

    async #untilWanted(): Promise<void> {
        this.#shadow.showLoaded(0);
        if (!this.#isLazy || this.#isWanted) return;
        this.#stopWaiting?.();
        await new Promise<void>((resolve) => {
            const observer = new IntersectionObserver((entries) => {
                if (!entries.some((entry) => entry.isIntersecting)) return;
                this.#isWanted = true;
                this.#stopWaiting!();
            }, { root: this.ownerDocument, rootMargin: NEAR });
            observer.observe(this);
            this.#stopWaiting = () => {
                observer.disconnect();
                resolve();
            };
        });
    }

    #followTrigger(): void {
        this.#trigger?.abort();
        const mode = this.isConnected && this.getAttribute("play-on");
        const trigger = this.#trigger = mode ? new AbortController() : undefined;
        if (!mode || !trigger) return;
        // Once the other attributes and the page's listeners are in place.
        queueMicrotask(() => {
            try {
                if (!trigger.signal.aborted) startTrigger(this.#player, this, mode, this.getAttribute("trigger"), trigger.signal);
            } catch (error) {
                this.#player.report(error);
            }
        });
    }

    #restyle(): void {
        const hasDrawn = !!this.#screen?.hasDrawn;
        this.#shadow.showStandIns(!hasDrawn, this.getAttribute("poster"), this.#isLazy);
        this.#shadow.name(this.getAttribute("alt") ?? this.getAttribute("aria-label") ?? this.#describe());
        try {
            this.#states?.clear();
            for (const state of [this.state, hasDrawn && "drawn", this.paused && "paused"]) if (state) this.#states?.add(state);
        } catch { /* Chromium before 125 takes only names that begin with two hyphens. */ }
    }

    /** The words that it shows, or else what its children say. */
    #describe(): string {
        const words = this.#shapes.filter((shape) => typeof shape === "string" && shape.startsWith("text:")) as string[];
        return words.map((shape) => shape.slice(5).replaceAll("\\n", " ")).join(", ")
            || this.querySelector("img")?.alt || this.textContent.trim() || "Animated particles";
    }

    /** The attribute's text, or an array of any shapes. */
    get shapes(): Shape[] {
        return this.#shapes;
    }

    set shapes(given: string | Shape[] | null | undefined) {
        const shapes = typeof given === "string" ? splitShapes(given) : [...given ?? []];
        if (!isSame(shapes, this.#shapes)) this.#changeSoon({ shapes: this.#shapes = shapes });
    }

    /** A scene file or a baked .mote: its address, the file, or the parsed JSON. */
    get src(): Options["src"] {
        return this.#src;
    }

    set src(given: Options["src"] | null) {
        if (!isSame(given ?? undefined, this.#src)) this.#changeSoon({ src: this.#src = given ?? undefined });
    }

    /** The attribute's text, or an object of options. Those that the last one had are taken back. */
    get options(): SceneOptions {
        return this.#options;
    }

    set options(given: string | SceneOptions | null | undefined) {
        const options = typeof given === "string" ? splitOptions(given) : { ...given };
        const changes = changesBetween(this.#options, options);
        this.#options = options;
        if (Object.keys(changes).length) this.#changeSoon(changes);
    }

    /** Resolves when the latest scene asked for is ready. */
    get ready(): Promise<void> {
        return this.#told.ready;
    }

    /** For CSS, it is also :state(loading) and so on. */
    get state(): State {
        return this.#player.state;
    }

    /** Which renderer `auto` chose; undefined until it has. */
    get activeRenderer(): "compute" | "points" | "cpu" | undefined {
        return this.#screen?.renderer;
    }

    /** Replaces the scene and all its options. The old one plays until the new one is ready. */
    load(options: Options): Promise<void> {
        this.#changes = this.#src = undefined;
        this.#shapes = [];
        this.#options = {};
        this.#remember(options);
        return this.#player.load(options);
    }

    /** Changes options, at once where the particles stay the same. Undefined restores the default. */
    set(options: Options): Promise<void> {
        this.#remember(options);
        return this.#told.set(options);
    }

    #remember(options: Options): void {
        if (options.shapes) this.#shapes = [...options.shapes];
        if ("src" in options) this.#src = options.src;
    }

    /** Sends the particles, from wherever they are, to a new shape. True on arrival; false if interrupted. */
    morphTo(shape: Shape, options?: MoveOptions): Promise<boolean> {
        return this.#live.morphTo(shape, options);
    }

    /** Plays an effect from wherever the particles are. True at its end; false if interrupted. */
    run(effect: Effect, options?: MoveOptions): Promise<boolean> {
        return this.#live.run(effect, options);
    }

    crumble(options?: MoveOptions): Promise<boolean> {
        return this.#live.crumble(options);
    }

    rebuild(options?: MoveOptions): Promise<boolean> {
        return this.#live.rebuild(options);
    }

    /** Where every particle is now, as x, y, z: each body in turn, followed by its clones. */
    positions(into?: Float32Array): Promise<Float32Array> {
        return this.#live.positions(into);
    }

    /** Plays even where the user prefers reduced motion. A scene that has ended starts again. */
    play(): void {
        this.#revive();
        this.#player.play();
    }

    /** Stops everything, a move that was asked for included. */
    pause(): void {
        this.#player.pause();
    }

    seek(seconds: number): void {
        this.#revive();
        this.#told.seek(seconds);
    }

    /** Turns the camera from where the scene has it, in degrees. An `approach` of 1 halves its distance. */
    lookFrom(turn: number, tilt: number, approach?: number): void {
        this.#player.lookFrom(turn, tilt, approach);
    }

    /**
     * Frees the memory, the workers and the graphics context, as removing the element does. If it stays in
     * the page, it starts again when next used; or at once if it had yet to draw, as under React's StrictMode.
     */
    destroy(): void {
        const hadDrawn = this.#screen?.hasDrawn;
        this.#wasDestroyed = true;
        this.#player.destroy();
        if (!hadDrawn) this.#revive();
    }

    get paused(): boolean {
        return this.#player.paused;
    }

    set paused(paused: boolean | undefined) {
        this.#player.paused = !!paused;
    }

    /** Seconds. It goes on growing as the scene loops. */
    get time(): number {
        return this.#player.time;
    }

    /** Seconds in one loop. Setting it sets the attribute. */
    get period(): number {
        return this.#player.period;
    }

    set period(seconds: number | string | undefined) {
        reflect(this, "period", seconds);
    }

    /** Particles in the first body, as now drawn. Setting it sets the attribute. */
    get count(): number {
        return this.#player.count;
    }

    set count(count: number | string | undefined) {
        reflect(this, "count", count);
    }

    /** The value of `progress` at each place of rest, from 0 to 1. */
    get stops(): number[] {
        return this.#player.stops;
    }

    /**
     * 0 as the first move starts and 1 at the last shape, or likewise for a move asked for since.
     * Setting it stops the timeline there, while the particles stay alive; undefined lets it go on.
     */
    get progress(): number {
        return this.#player.progress;
    }

    set progress(fraction: number | null | undefined) {
        this.#revive();
        // A fraction of a page that cannot scroll is 0 / 0.
        this.#player.progress = fraction === null || fraction === undefined ? undefined : Number(fraction) || 0;
    }
}

// React and Vue set a property where there is one. Otherwise they would take `false` to mean no attribute.
for (const name of [...REFLECTED, ...OPTION_OF.keys()].filter((attribute) => !(attribute in MoteScene.prototype))) {
    Object.defineProperty(MoteScene.prototype, name, {
        configurable: true,
        get(this: Element) {
            return this.getAttribute(name);
        },
        set(this: Element, value: unknown) {
            reflect(this, name, value);
        },
    });
}

// Every element has a method of this name, which stays readable.
Object.defineProperty(MoteScene.prototype, "animate", {
    configurable: true,
    get: () => (Base.prototype as Partial<Element>).animate,
    set(this: Element, value: unknown) {
        reflect(this, "animate", value);
    },
});

if (Base !== Object as unknown && !customElements.get("mote-scene")) customElements.define("mote-scene", MoteScene);

declare global {
    interface HTMLElementTagNameMap {
        "mote-scene": MoteScene;
    }
}
