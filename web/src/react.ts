// motefx/react: the element as a component that also renders on a server, and JSX types for the bare tag.
import {
    createElement, type DetailedHTMLProps, forwardRef, type ForwardRefExoticComponent, Fragment, type HTMLAttributes, type RefAttributes, useEffect,
    useImperativeHandle, useRef,
} from "react";
import { changesBetween } from "./attributes.js";
import type { NamedOptions } from "./generated/options.js";
import { WAITING_STYLE } from "./layout.js";
import "./motefx.js";
import type { MoteScene as MoteSceneElement } from "./motefx.js";
import { type EventProps, useEvents } from "./react-events.js";
import type { MoteEvents, Options, SceneOptions, Shape } from "./types.js";

export type { MoteSceneElement };

type Replaced<Key, Mark extends string> = Key extends `${infer Head}${Mark}${infer Tail}` ? `${Head}-${Replaced<Tail, Mark> & string}` : Key;
type Hyphenated<Key> = Replaced<Replaced<Key, ".">, "_">;

export type MoteAttributes = { [Key in keyof NamedOptions as Hyphenated<Exclude<Key, "part">>]?: NamedOptions[Key] | `${number}` } & {
    shapes?: string | Shape[];
    src?: Options["src"];
    options?: string | SceneOptions;
    paused?: boolean;
    progress?: number;
    "play-on"?: "scroll" | "view" | "hover" | "click";
    /** A CSS selector for what is scrolled through, seen, hovered over or clicked. */
    trigger?: string;
    alt?: string;
    poster?: string;
    loading?: "eager" | "lazy";
    renderer?: "auto" | "points" | "cpu";
    interactive?: boolean;
    adaptive?: boolean;
};

type PlainAttributes = Omit<HTMLAttributes<MoteSceneElement>, keyof MoteAttributes | keyof EventProps>;

export type MoteSceneProps = MoteAttributes & EventProps & PlainAttributes;

type TagEvents = { [Type in keyof MoteEvents as `on${Type}`]?: (event: MoteEvents[Type]) => void };

export type MoteTagProps = MoteAttributes & TagEvents & DetailedHTMLProps<PlainAttributes, MoteSceneElement>;

declare module "react" {
    // eslint-disable-next-line @typescript-eslint/no-namespace -- where React looks for tags
    namespace JSX {
        interface IntrinsicElements {
            "mote-scene": MoteTagProps;
        }
    }
}

const OWN_ATTRIBUTES = new Set([...ATTRIBUTE_OPTIONS.replace(/[._]/g, "-").split(" "), "interactive", "adaptive"]);

export const MoteScene: ForwardRefExoticComponent<MoteSceneProps & RefAttributes<MoteSceneElement>> = forwardRef(function MoteScene(props, ref) {
    const element = useRef<MoteSceneElement>(null);
    useImperativeHandle(ref, () => element.current!, []);
    const { shapes, src, options, paused, className, ...rest } = useEvents(element, props);

    // A server leaves out whatever is not text, and hydration does not put it back. So options go as text...
    const attributes = Object.entries<unknown>(rest).map(([name, value]): [string, unknown] => [name, OWN_ATTRIBUTES.has(name) && value !== undefined ? String(value as string) : value]);
    // ...and what may not be text is set here.
    const given = useRef({});
    useEffect(() => {
        Object.assign(element.current!, changesBetween(given.current, { options, src, shapes }));
        given.current = { options, src, shapes };
    });

    return createElement(
        Fragment, null,
        createElement("style", { href: "motefx", precedence: "motefx", dangerouslySetInnerHTML: { __html: WAITING_STYLE } }),
        createElement("mote-scene", { ...Object.fromEntries(attributes), class: className, paused: paused || undefined, ref: element }),
    );
});
