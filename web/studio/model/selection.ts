// What the panels are showing. Each index is kept within what the project has, since undo may remove things.
import { computed, signal } from "@preact/signals";
import { plan, project } from "./store.js";

export const TABS = ["Style", "Motion", "Look", "Camera", "Scene", "Sound"] as const;
/** On a phone, the shapes and the timeline are tabs too. */
export type Tab = (typeof TABS)[number] | "Shapes" | "Timeline";

export const tab = signal<Tab>("Style");
export const chosen = signal<{ layer: number; shape?: number; step: number }>({ layer: 0, step: 0 });
export const chosenKey = signal<{ option: string; index: number } | undefined>(undefined);
export const editedEffect = signal<string | undefined>(undefined);
export const showsHome = signal(false);
export const showsExport = signal(false);

const within = (index: number, count: number) => Math.max(Math.min(index, count - 1), 0);

export const layerIndex = computed(() => within(chosen.value.layer, project.value.scene.layers.length));
export const stepIndex = computed(() => within(chosen.value.step, plan.value.layers.at(layerIndex.value)?.steps.length ?? 0));

export function choose(layer: number, part: { shape?: number; step?: number } = {}): void {
    chosen.value = { ...layer === layerIndex.peek() ? chosen.peek() : { step: 0 }, layer, ...part };
    chosenKey.value = undefined;
}
