// The current project and its history. An edit that the core refuses changes nothing.
import { batch, computed, signal } from "@preact/signals";
import { produce } from "immer";
import { NO_PLAN, type Plan, Planner } from "../engine/planner.js";
import { dismiss, refuse } from "./notices.js";
import { emptyProject, fileReferences, type Project } from "./project.js";

/** `plan` is that of the project before the change. */
export type Recipe = (draft: Project, plan: Plan) => void;

const MOST_UNDONE = 300;
/** Changes to one subject that follow this closely are undone together. */
const MERGED_MS = 700;

export const planner = new Planner();

const current = signal({ project: emptyProject(), plan: NO_PLAN });
const past = signal<Project[]>([]);
const future = signal<Project[]>([]);
let last = { subject: "", at: 0 };

export const project = computed(() => current.value.project);
export const plan = computed(() => current.value.plan);
export const canUndo = computed(() => past.value.length > 0);
export const canRedo = computed(() => future.value.length > 0);

/** An effect is the user's own writing, so it stays even while no step plays it. */
function withoutUnusedFiles(next: Project): Project {
    const used = new Set(fileReferences(next.scene).map(({ name }) => name));
    return produce(next, ({ assets }) => {
        for (const name of Object.keys(assets)) if (!used.has(name) && next.assets[name].text === undefined) delete assets[name];
    });
}

function accept(subject: string, changed: Project, merges: boolean): boolean {
    const before = project.peek();
    const next = withoutUnusedFiles(changed);
    try {
        const planned = planner.plan(next);
        batch(() => {
            dismiss(subject);
            if (next === before) return;
            if (!merges) past.value = [...past.value.slice(-MOST_UNDONE), before];
            future.value = [];
            current.value = { project: next, plan: planned };
            last = { subject, at: performance.now() };
        });
        return true;
    } catch (error) {
        refuse(subject, error);
        return false;
    }
}

function changedBy(recipe: Recipe, from: { project: Project; plan: Plan }): Project {
    return produce(from.project, (draft) => {
        recipe(draft, from.plan);
        delete draft.isUntouched;
    });
}

/** `subject` names it in a refusal. With `flows`, as for a slider or typing, a run of changes is one step to undo. */
export function edit(subject: string, recipe: Recipe, flows = false): boolean {
    const merges = flows && last.subject === subject && performance.now() - last.at < MERGED_MS;
    return accept(subject, changedBy(recipe, current.peek()), merges);
}

/** For a drag: each call changes the project as it was at the start, and they are all one step to undo. */
export function gesture(subject: string): (recipe: Recipe) => void {
    const start = current.peek();
    const before = past.peek();
    return (recipe) => accept(subject, changedBy(recipe, start), past.peek() !== before);
}

export const replaceProject = (subject: string, next: Project): boolean => accept(subject, next, false);

function jump(to: Project, earlier: Project[], later: Project[]): void {
    const planned = planner.plan(to);
    last = { subject: "", at: 0 };
    batch(() => {
        current.value = { project: to, plan: planned };
        past.value = earlier;
        future.value = later;
    });
}

export const restore = (saved: Project): void => jump(saved, [], []);

export function undo(): void {
    if (canUndo.value) jump(past.value.at(-1)!, past.value.slice(0, -1), [project.value, ...future.value]);
}

export function redo(): void {
    if (canRedo.value) jump(future.value[0], [...past.value, project.value], future.value.slice(1));
}

/** Some edits fail only when the particles are made. They are taken back, as far as the project that last worked. */
export function retreat(working: Project | undefined, cause: unknown): void {
    refuse(last.subject || project.peek().name, cause);
    const index = working ? past.peek().lastIndexOf(working) : past.peek().length - 1;
    if (working || index >= 0) jump(working ?? past.peek()[index], past.peek().slice(0, index < 0 ? undefined : index), []);
}
