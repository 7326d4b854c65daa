// The element's events as React's props: onReady, onArrive and so on.
import { type RefObject, useEffect, useRef } from "react";
import type { MoteEvents } from "./types.js";

export type EventProps = { [Type in keyof MoteEvents as `on${Capitalize<Type>}`]?: (event: MoteEvents[Type]) => void };

const TYPE_OF: Record<keyof EventProps, keyof MoteEvents> = {
    onProgress: "progress", onReady: "ready", onStart: "start", onArrive: "arrive", onEnded: "ended",
    onPlay: "play", onPause: "pause", onReduce: "reduce", onIncrease: "increase", onError: "error",
};

/** Listens for the events that `props` name, and returns the other props. */
export function useEvents<Props extends EventProps>(target: RefObject<EventTarget | null>, props: Props): Omit<Props, keyof EventProps> {
    const latest = useRef(props);
    useEffect(() => {
        latest.current = props;
    });
    useEffect(() => {
        const listening = new AbortController();
        for (const [name, type] of Object.entries(TYPE_OF)) {
            target.current?.addEventListener(type, (event) => latest.current[name as keyof EventProps]?.(event as never), listening);
        }
        return () => listening.abort();
    }, [target]);
    return Object.fromEntries(Object.entries(props).filter(([name]) => !(name in TYPE_OF))) as Omit<Props, keyof EventProps>;
}
