// Pictures that keep changing, and so are shown to the scene again for each frame.
import type { Change } from "./change.js";

export interface LiveStage {
    newId: () => number;
    hasLive: (id: number) => boolean;
    change: (change: Change) => void;
    isLoading: () => boolean;
}

/** Each player's, by the target of its events. */
export const liveStages = new WeakMap<EventTarget, LiveStage>();

let lastId = 0;

/** For a mesh or a picture. */
export const newLiveId = (): number => ++lastId;
