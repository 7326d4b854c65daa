// Shortens the embedded GLSL for the web: node shaders.mjs IN.h OUT.h
// It spells out the prelude's simplest macros, and gives what the text declares the shortest names.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

const TOKEN = /0x\w+|\d+\.?\d*(?:e[-+]?\d+)?\w*|[A-Za-z_]\w*/g;
const LETTERS = "eioncdfhjklmuvABCDEFGHIJKLMNOPQRSTUVWXYZ";
const LOCAL_LETTERS = "abgrstqwxyz";
/** GLSL's own words, among those that can look declared or be chosen as short names. */
const RESERVED = /^(sampler2D|i[fn]|do|[xyzw]+|[rgba]+|[stpq]+)$/;

function readShaders(file) {
    return readFileSync(file, "utf8").split(/^#define MOTE_GLSL_/m).slice(1).map((entry) => [
        /\w+/.exec(entry)[0],
        Array.from(entry.matchAll(/"(.*)"/g), ([, line]) => line.replaceAll("\\n", "\n")).join(""),
    ]);
}

/** Every word in the renderers' C strings and flag lists, since C writes those into shaders or asks for them. */
function wordsKnownToC() {
    const files = ["gl", "points"].flatMap((name) => {
        const folder = new URL(`../../src/render/${name}/`, import.meta.url);
        return readdirSync(folder).filter((file) => /\.[ch]$/.test(file)).map((file) => readFileSync(new URL(file, folder), "utf8"));
    });
    const strings = files.join("").replaceAll("\\n", " ").match(/"[^"\n]*"|\bX\(\w+\)/g);
    return new Set(strings.filter((text) => /#|^\S+$/.test(text) && !/\.h"$/.test(text)).join(" ").match(/\w+/g));
}

/** Macros that stand for one word or none. */
const PLAIN_MACRO = /^#define (FN|UNROLLED|[a-z]\w*) ?(\w*)\n/gm;
const withoutDesktopParts = (text) => text.replace(/^#if __VERSION__>=400\n[^#]*#else\n([^]*?)#endif\n/gm, "$1");

function tightened(text, macros) {
    return text
        .replace(PLAIN_MACRO, "")
        .replace(/^#define STRUCT.*\n/m, "")
        .replace(TOKEN, (word) => macros.get(word) ?? word)
        .replace(/\bSTRUCT\((\w+)\)/g, "struct $1")
        .replace(/^[^#].*/gm, (line) => line.replace(/(?<=[^\w+-]) | (?=[^\w+-])|(?<=[-+]) (?![-+])|(?<![-+]) (?=[-+])/g, "").trim())
        .replace(/(?<![\w.])(\d+)\.(\d+)(e-?\d+)?f?\b/g, (_, whole, part, power = "") => `${Number(whole) || (Number(part) ? "" : 0)}.${part.replace(/0+$/, "")}${power}`);
}

/** Gives every function's variables the same few names, in the same order, which compresses well. */
function withCommonLocals(text) {
    const FUNCTION = /\b\w+ \w+\([^(){};]*\)\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}/g;
    const DECLARED = /\b(?:bool|float|u?int|[iu]?vec[234]|Image|End) (\w+)(?=[=,;)])/g;
    return text.replace(FUNCTION, (body) => {
        const locals = [...new Set(Array.from(body.matchAll(DECLARED), ([, name]) => name))];
        const nameFor = (i) => LOCAL_LETTERS[i % LOCAL_LETTERS.length] + (Math.floor(i / LOCAL_LETTERS.length) || "");
        return body.replace(/(?<![.\w])[A-Za-z_]\w*(?![(\w])/g, (word) => locals.includes(word) ? nameFor(locals.indexOf(word)) : word);
    });
}

/** A name that is called but never defined is GLSL's own, even if some variable also has it. */
function declaredIn(text) {
    const found = (pattern) => Array.from(text.matchAll(pattern), ([, name]) => name);
    const structs = found(/\bstruct (\w+)/g);
    const type = `\\b(?:void|bool|float|u?int|[iu]?vec[234]|sampler2D|Image|${structs.join("|")}) `;
    const callable = new Set([...found(new RegExp(`${type}(\\w+)\\(`, "g")), ...found(/#define (\w+)/g)]);
    const builtIn = new Set(found(/(\w+)\(/g).filter((name) => !callable.has(name)));
    const variables = [...found(new RegExp(`${type}(\\w+)`, "g")), ...found(/\b(?:UINT|FLOAT|VEC3)\((\w+)\)/g)];
    return new Set([...structs, ...callable, ...variables.filter((name) => !builtIn.has(name))]);
}

function shortNames(text, kept) {
    const declared = declaredIn(text);
    const uses = new Map();
    for (const word of text.match(TOKEN)) uses.set(word, (uses.get(word) ?? 0) + 1);
    const renames = (word) => declared.has(word) && !kept.has(word) && !RESERVED.test(word) && !/^(main$|stage_)/.test(word);
    const spare = ["", ...LETTERS].flatMap((first) => [...LETTERS].map((last) => first + last))
        .filter((name) => !RESERVED.test(name) && !kept.has(name) && (!uses.has(name) || renames(name)));
    // Rare names keep their order, so that neighbours share a first letter.
    const rank = (word) => uses.get(word) > 8 ? uses.get(word) : 0;
    const commonestFirst = [...uses.keys()].filter(renames).sort((a, b) => rank(b) - rank(a));
    return new Map(commonestFirst.map((word, i) => [word, spare[i]]));
}

const forCompute = /^(SUMS|DEPOSIT|COMPUTE)/;
const sources = readShaders(process.argv[2]).filter(([name]) => !forCompute.test(name)).map(([name, text]) => [name, withoutDesktopParts(text)]);
const macros = new Map(sources.flatMap(([, text]) => Array.from(text.matchAll(PLAIN_MACRO), ([, name, word]) => [name, word])));
const shaders = sources.map(([name, text]) => [name, withCommonLocals(tightened(text, macros))]);
const names = shortNames(shaders.map(([, text]) => text).join("\n"), wordsKnownToC());
const renamed = (text) => text.replace(TOKEN, (word) => names.get(word) ?? word);
mkdirSync(dirname(process.argv[3]), { recursive: true });
writeFileSync(process.argv[3], shaders.map(([name, text]) => `#define MOTE_GLSL_${name} ${JSON.stringify(renamed(text))}\n`).join(""));
