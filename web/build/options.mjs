// Reads the C tables of options and effects. Run by itself, it writes their TypeScript types.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const source = (file) => readFileSync(new URL(`../../src/${file}`, import.meta.url), "utf8");

function rows(file, macro) {
    return Array.from(source(file).matchAll(new RegExp(`^${macro}\\(((?:"[^"]*"|[^")])*)\\)`, "gm")), ([, list]) =>
        list.match(/(?:"[^"]*"\s*)+|[^\s,]+/g).map((item) => item.trim().replace(/"\s*"|"/g, "")));
}

const effectsFolder = new URL("../../src/motion/effects/", import.meta.url);
export const effects = readdirSync(effectsFolder).map((file) =>
    ({ name: file.replace(".glsl", ""), help: /^#pragma help (.*)/m.exec(readFileSync(new URL(file, effectsFolder), "utf8"))[1] }));

const sectionOf = (key) => Array.from(source("script/options.def").split(new RegExp(`^OPTION\\(\\w+, "${key}"`, "m"))[0].matchAll(/^SECTION\("(.*)"/gm)).at(-1)[1];

export const options = rows("script/options.def", "OPTION").map(([, key, type, scope, invalidates, low, high, choices, initial, help]) =>
    ({ key, type, scope, invalidates, section: sectionOf(key), low: Number(low), high: Number(high), choices: choices.split("|").filter(Boolean), initial, help }))
    .filter(({ type }) => type !== "PARAMS");

options.find(({ key }) => key === "background").initial = "transparent"; // in a page: see web/wasm/options.c

export const atTopLevel = options.filter((option) => !option.scope.endsWith("_ONLY"));

function typeOf({ type, choices, initial }) {
    const words = [...choices, ...initial === "auto" && !choices.length ? ["auto"] : []].map((word) => `"${word}"`);
    const forms = {
        NUMBER: ["number"],
        WHOLE: ["number", "`${number}${\"k\" | \"M\"}`"],
        RANGE: ["number", "[low: number, high: number]"],
        VECTOR: ["[x: number, y: number, z: number]"],
        FLAG: ["boolean"],
        CHOICE: [],
        EFFECT: ["Effect"],
        COLOR: ["Color"],
        COLORS: ["Color", "Color[]"],
        TEXT: ["string"],
        FILE: ["string"],
    };
    return [...forms[type], ...words].join(" | ");
}

const members = (list) => list.map((option) =>
    `    /** ${option.help}.${option.initial && ` Default: ${option.initial}.`} */\n    "${option.key}"?: ${typeOf(option)};`).join("\n");

function writeTypes() {
    const folder = new URL("../src/generated/", import.meta.url);
    mkdirSync(folder, { recursive: true });
    writeFileSync(new URL("options.ts", folder), `// Made from src/script/options.def and src/motion/effects/.
type BuiltInEffect = ${effects.map(({ name }) => `"${name}"`).join(" | ")};

/** A built-in effect, or the address of your own. */
export type Effect = BuiltInEffect | \`\${string}.glsl\${string}\`;

/** Such as "#f80" or "white". */
export type Color = string & {};

export interface StepOptions {
    /** A uniform of your own effect. */
    [name: \`param.\${string}\`]: string | number | boolean | number[] | undefined;
${members(options.filter((option) => /STEP|ANY/.test(option.scope)).map((option) => ({ ...option, key: option.key.replace("shapes.", "") })))}
}

export interface NamedOptions {
${members(atTopLevel)}
}

export interface SceneOptions extends NamedOptions {
    /** One effect's option, such as "crumble.duration", or one place's, such as "bodies.0.color". */
    [path: \`\${BuiltInEffect | "bodies" | "shapes" | "timeline" | "clones" | "camera.keys" | "keys" | "react" | "param"}.\${string}\`]: string | number | boolean | number[] | string[] | undefined;
}
`);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) writeTypes();
