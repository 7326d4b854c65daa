// <mote-scene>: attributes become options, and the methods are its player's.
import { Player } from "./player.js";
import { Screen } from "./screen.js";
import type { Effect, MoteEvents, MoveOptions, Options, Shape } from "./types.js";

const STYLE = ":host{display:block;position:relative;aspect-ratio:16/9}:host([hidden]){display:none}"
    + "canvas{position:absolute;inset:0;width:100%;height:100%}";

const optionOf = new Map(ATTRIBUTE_OPTIONS.split(" ").map((key) => [key.replace(/[._]/g, "-"), key]));

/** Between spaces or commas; quotes keep words together. */
function splitShapes(list: string): string[] {
    return Array.from(
        list.matchAll(/[\s,]*(?:(text:)?(["'])(.*?)\2|(text:\S*|\S*[^\s,]))/gs),
        ([, prefix = "", , quoted, bare = prefix + quoted]) => bare,
    );
}

/** "key=value; key=value" */
function splitOptions(list: string | null): string[][] {
    return Array.from((list ?? "").matchAll(/([^\s;=]+)\s*=?\s*([^;]*)/g), ([, key, value]) => [key, value.trim()]);
}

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
        return ["shapes", "src", "options", "paused", "progress", "renderer", ...optionOf.keys()];
    }

    readonly #root = this.attachShadow({ mode: "open" });
    readonly #player: Player = new Player(this, () => this.#screen = new Screen(this, this.#root, this.#player), (shape) => shape);
    #screen?: Screen;
    #changes?: Record<string, unknown>;

    constructor() {
        super();
        const sheet = new CSSStyleSheet();
        sheet.replaceSync(STYLE);
        this.#root.adoptedStyleSheets = [sheet];
    }

    /** @internal */
    attributeChangedCallback(name: string, old: string | null, value: string | null): void {
        if (old === value) return;
        if (name === "paused") return value === null ? this.play() : this.pause();
        if (name === "progress") return void (this.progress = Number(value) || 0);
        const changes = this.#changes ??= {};
        if (name === "renderer") this.destroy();
        else if (name === "shapes") changes.shapes = splitShapes(value ?? "");
        else if (name !== "options") changes[optionOf.get(name) ?? name] = value === "" && name !== "src" ? "true" : value ?? undefined;
        else {
            for (const [key] of splitOptions(old)) changes[key] = undefined;
            for (const [key, text] of splitOptions(value)) changes[key] = text;
        }
        this.#applySoon();
    }

    /** @internal */
    connectedCallback(): void {
        if (!this.#player.core) this.#changes ??= {};
        this.#applySoon();
    }

    /** @internal An element that is only being moved is back before this looks. */
    disconnectedCallback(): void {
        queueMicrotask(() => this.isConnected || this.destroy());
    }

    #applySoon(): void {
        queueMicrotask(() => this.isConnected && this.#live);
    }

    /** The player, told of any attributes that have changed. */
    get #live(): Player {
        const changes = this.#changes;
        this.#changes = undefined;
        if (changes) void this.#player.set(changes as Options);
        return this.#player;
    }

    /** Resolves when the latest scene asked for is ready. */
    get ready(): Promise<void> {
        return this.#live.ready;
    }

    /** Which renderer `auto` chose; undefined until it has. */
    get activeRenderer(): "points" | "cpu" | undefined {
        return this.#screen?.renderer;
    }

    /** Replaces the scene and all its options. The old one plays until the new one is ready. */
    load(options: Options): Promise<void> {
        this.#changes = undefined;
        return this.#player.load(options);
    }

    /** Changes options, at once where the particles stay the same. Undefined restores the default. */
    set(options: Options): Promise<void> {
        return this.#live.set(options);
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

    /** Plays even where the user prefers reduced motion. */
    play(): void {
        this.#player.play();
    }

    pause(): void {
        this.#player.pause();
    }

    seek(seconds: number): void {
        this.#live.seek(seconds);
    }

    /** Turns the camera from where the scene has it, in degrees. An `approach` of 1 halves its distance. */
    lookFrom(turn: number, tilt: number, approach?: number): void {
        this.#player.lookFrom(turn, tilt, approach);
    }

    /** Frees the memory, the workers and the graphics context, as removing the element does. */
    destroy(): void {
        this.#player.destroy();
    }

    get paused(): boolean {
        return this.#player.paused;
    }

    set paused(paused: boolean) {
        if (paused) this.pause();
        else this.play();
    }

    /** Seconds. It goes on growing as the scene loops. */
    get time(): number {
        return this.#player.time;
    }

    /** Seconds in one loop. Setting it sets the attribute. */
    get period(): number {
        return this.#player.period;
    }

    set period(seconds: number | string) {
        this.setAttribute("period", String(seconds));
    }

    /** Particles in the first body, as now drawn. Setting it sets the attribute. */
    get count(): number {
        return this.#player.count;
    }

    set count(count: number | string) {
        this.setAttribute("count", String(count));
    }

    /** 0 as the first move starts and 1 at the last shape, or likewise for a move asked for since. Setting it pauses. */
    get progress(): number {
        return this.#player.progress;
    }

    set progress(fraction: number) {
        this.#player.progress = fraction;
    }
}

if (Base !== Object as unknown && !customElements.get("mote-scene")) customElements.define("mote-scene", MoteScene);

declare global {
    interface HTMLElementTagNameMap {
        "mote-scene": MoteScene;
    }
}
