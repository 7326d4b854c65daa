// motefx/react/fiber: the three.js object as a react-three-fiber component.
import { type ThreeElements, useThree } from "@react-three/fiber";
import { createElement, forwardRef, type ForwardRefExoticComponent, type RefAttributes, useEffect, useImperativeHandle, useRef, useState } from "react";
import { changesBetween } from "./attributes.js";
import { type EventProps, useEvents } from "./react-events.js";
import { Motes as MotesObject, type ThreeShape } from "./three.js";
import type { Options, SceneOptions } from "./types.js";

export type { MotesObject };

export type MotesProps = EventProps & Omit<ThreeElements["object3D"], "ref" | "args" | keyof EventProps> & {
    shapes?: ThreeShape[];
    src?: Options["src"];
    options?: SceneOptions;
    paused?: boolean;
    progress?: number;
    interactive?: boolean;
    threshold?: number;
};

export const Motes: ForwardRefExoticComponent<MotesProps & RefAttributes<MotesObject>> = forwardRef(function Motes(props, ref) {
    const [motes] = useState(() => new MotesObject());
    useImperativeHandle(ref, () => motes, [motes]);
    const { shapes = [], src, options, paused, progress, ...rest } = useEvents(useRef(motes.events), props);
    const invalidate = useThree((state) => state.invalidate);
    const given = useRef({});

    useEffect(() => {
        const listening = new AbortController();
        motes.events.addEventListener("change", () => invalidate(), listening);
        return () => listening.abort();
    }, [motes, invalidate]);
    // StrictMode mounts it again after this, and everything is then given afresh.
    useEffect(() => () => {
        motes.dispose();
        given.current = {};
    }, [motes]);
    useEffect(() => {
        const wanted = { ...options, shapes, src };
        const changes = changesBetween(given.current, wanted);
        given.current = wanted;
        if (Object.keys(changes).length) void motes.player.set(changes as Options<ThreeShape>);
    });
    useEffect(() => {
        motes.player.paused = !!paused;
    }, [motes, paused]);
    useEffect(() => {
        motes.player.progress = progress;
    }, [motes, progress]);

    return createElement("primitive", { ...rest, object: motes });
});
