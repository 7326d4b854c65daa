// Values that web/build/studio.mjs fills in.

interface OptionRow {
    key: string;
    type: "NUMBER" | "WHOLE" | "RANGE" | "VECTOR" | "FLAG" | "CHOICE" | "EFFECT" | "COLOR" | "COLORS" | "TEXT" | "FILE";
    scope: string;
    invalidates: string;
    section: string;
    low: number;
    high: number;
    choices: string[];
    initial: string;
    help: string;
}

declare const OPTION_TABLE: OptionRow[];
declare const EFFECT_TABLE: { name: string; help: string }[];
/** Each is gallery/NAME.json, with gallery/NAME.jpg. */
declare const GALLERY: { name: string; files: string[] }[];
/** Each is in gallery/. */
declare const EXAMPLE_EFFECTS: string[];
/** Likewise. The first is for new text. */
declare const STUDIO_FONTS: string[];
/** What the element needs beside it. */
declare const RUNTIME_FILES: string[];

declare module "*.css";
