// The shaders' text for a page, where the names within a function need not be readable. A function is one line.
import { readFileSync } from "node:fs";

const LANGUAGES = {
    glsl: { isFunction: /^\w+ \w+\(.*\}$/, local: /\b(?:float|u?int|bool|[iu]?vec\d|[A-Z][a-z]\w*) (\w+)(?=[=,;)])/g },
    wgsl: { isFunction: /^fn \w+_\(/, local: /(?:var |[(,])(\w+_)(?=[=:](?!=))/g },
};
const LETTERS = [..."abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOQRSTVWXYZ"];

function withShortLocals(line, local) {
    const locals = new Set(Array.from(line.matchAll(local), ([, name]) => name));
    // Not a member's name, nor a function's.
    const word = /(?<![.\w])\w+\b(?!\()/g;
    const others = new Set(line.match(word).filter((name) => !locals.has(name)));
    const free = LETTERS.filter((letter) => !others.has(letter));
    if (locals.size > free.length || /sampler|2D/.test(line)) return line;
    const short = new Map([...locals].map((name, i) => [name, free[i]]));
    return line.replace(word, (name) => short.get(name) ?? name);
}

const withShortNumbers = (line) => line.replace(/\b(\d+\.)0\b/g, "$1").replace(/\b0(\.\d)/g, "$1");

/** `language` is glsl or wgsl. */
export function shadersFor(language, generated) {
    const { isFunction, local } = LANGUAGES[language];
    return readFileSync(`${generated}/shaders.${language}`, "utf8").replace(/[^\n\0]+/g, (line) => isFunction.test(line) ? withShortNumbers(withShortLocals(line, local)) : line);
}
