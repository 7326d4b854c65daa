// The core, with no particles. It is quick, so it checks each edit before that is accepted.
import { Core } from "../../src/core.js";
import { asFailure } from "../../src/error.js";
import { moduleNamed } from "../../src/modules.js";
import { writeJson } from "../../src/worker/values.js";
import type { Project, Value } from "../model/project.js";
import { settingsOf } from "../model/settings.js";

export interface PlannedStep {
    /** In the scene's seconds. */
    start: number;
    end: number;
    /** Seconds, as written, that its quickest particle takes. */
    shortest: number;
    effect: string;
    reversed: boolean;
    fromShape: boolean;
    toShape: boolean;
    /** The item that it was made from, or -1. */
    inTimeline: number;
    inShapes: number;
}

export interface PlannedLayer {
    steps: PlannedStep[];
    delay: number;
    /** Of the timeline, in its own seconds, `pace` of which pass in one of the scene's. */
    length: number;
    pace: number;
}

export interface Plan {
    period: number;
    loops: boolean;
    layers: PlannedLayer[];
    /** The scene file. */
    json: string;
    /** For a running scene to take. */
    parcels: ArrayBuffer[];
}

export const NO_PLAN: Plan = { period: 1, loops: true, layers: [], json: "", parcels: [] };

const MOST_PROGRAMS_KEPT = 200;

const hexOf = (rgb: number[]) => `#${rgb.map((part) => Math.round(255 * Math.min(Math.max(part, 0), 1)).toString(16).padStart(2, "0")).join("")}`;

export class Planner {
    readonly #core = new Core(moduleNamed);
    readonly #compiler = new Core(() => moduleNamed("compiler"));
    readonly #programs = new Map<string, ArrayBuffer>();

    async start(): Promise<this> {
        const core = this.#core;
        await Promise.all([core.start(), this.#compiler.start()]);
        core.imports.json = (at, size) => {
            try {
                return writeJson(core, core.text(at, size));
            } catch (error) {
                core.fail(asFailure(error));
                return 0;
            }
        };
        return this;
    }

    /** A mistake is thrown as "name:line: cause". */
    compile(name: string, text: string): ArrayBuffer {
        const known = this.#programs.get(text);
        if (known) return known;
        this.#compiler.must("give_program", name, text, new TextEncoder().encode(text).length);
        const program = this.#compiler.parcels.pop()!;
        if (this.#programs.size > MOST_PROGRAMS_KEPT) this.#programs.clear();
        this.#programs.set(text, program);
        return program;
    }

    /** Questions are then about this project. If it is refused, they are still about the one before. */
    plan({ scene, assets }: Pick<Project, "scene" | "assets">): Plan {
        if (!scene.layers.length) return NO_PLAN;
        const core = this.#core;
        core.must("start");
        for (const [path, value] of settingsOf(scene)) {
            if (value === undefined) core.must("add_place", path);
            else core.must("put_here", path, value);
        }
        this.planScript(assets);
        // A page's default is transparent, and the command's is not.
        core.must("put_here", "background", this.valueAt("background"));
        return this.planScript(assets);
    }

    /** Reads a scene file of any version, and gives it back in today's form. `planScript` may follow. */
    read(text: string): Record<string, unknown> {
        this.#core.must("start");
        this.#core.must("read_scene", text);
        return JSON.parse(this.#printed()) as Record<string, unknown>;
    }

    planScript(assets: Project["assets"]): Plan {
        const core = this.#core;
        for (const [name, { text }] of Object.entries(assets)) {
            if (text === undefined) continue;
            core.parcels = [this.compile(name, text)];
            core.must("take_program", name);
        }
        core.must("plan");
        core.parcels = [];
        core.must("give_script");
        const layers = Array.from({ length: core.call("body_count") }, (_, body) => this.#layer(body));
        return { period: core.call("period"), loops: !!core.call("loops"), layers, json: this.#printed(), parcels: core.parcels };
    }

    #printed(): string {
        const at = this.#core.must("print_script");
        const text = this.#core.text(at);
        this.#core.call("release", at);
        return text;
    }

    #layer(body: number): PlannedLayer {
        const core = this.#core;
        const steps = Array.from({ length: core.call("step_count", body) }, (_, step) => {
            const ask = (fact: string) => core.call(`step_${fact}`, body, step);
            return {
                start: ask("start"), end: ask("end"), shortest: ask("shortest"), effect: core.text(ask("effect")), reversed: !!ask("is_reversed"),
                fromShape: !!ask("leaves_shape"), toShape: !!ask("reaches_shape"), inTimeline: ask("in_timeline"), inShapes: ask("in_shapes"),
            };
        });
        return { steps, delay: core.call("body_delay", body), length: core.call("body_length", body), pace: core.call("body_pace", body) };
    }

    /** What was set there, or else around it, by the preset, by the effect or by default. */
    valueAt(path: string): string {
        return this.#core.text(this.#core.must("value_at", path));
    }

    isKeyable(key: string): boolean {
        return !!this.#core.call("is_keyable", key);
    }

    /** Of an option that has keys. NaN stands for auto. A colour is its share, then each stop's red, green and blue times that. */
    channelsAt(body: number, key: string, time: number): number[] {
        const at = this.#core.call("keyed_value", body, key, time);
        return at ? Array.from(this.#core.floats(at + 4, this.#core.floats(at, 1)[0])) : [NaN];
    }

    colorsAt(body: number, key: string, time: number): Value {
        const [share, ...parts] = this.channelsAt(body, key, time);
        const stops = Array.from({ length: parts.length / 3 }, (_, i) => hexOf(parts.slice(3 * i, 3 * i + 3).map((part) => part / share)));
        return !(share > 0.001) ? "model" : new Set(stops).size === 1 ? stops[0] : stops;
    }

    /** In seconds, however it was written. */
    keyTime(list: number | "scene" | "camera", index: number): number {
        return this.#core.call("key_time", list === "scene" ? -1 : list === "camera" ? -2 : list, index);
    }
}
