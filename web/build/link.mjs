// Links the objects that CMake compiled: node link.mjs page|package|compiler|studio OUT WASM_LD WASM_OPT WASM_SPLIT LIBC OBJECT...
// An exported page gets page.wasm, and the package motefx.wasm, each less the parts that wasm-split takes from it.
// Both have compiler.wasm beside them, for users' effects. studio.wasm is whole, and has exports of its own.
import { execFile } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { PARTS } from "./parts.mjs";

/** An exported page plays a baked scene, so it leaves out the exports that lead to reading and sampling. */
const NOT_IN_PAGE = /web\/wasm\/(prepare|values|scene_file)\.c\.o$/;
const ONLY_IN_COMPILER = /(src\/motion\/program|web\/wasm\/compiler)\.c\.o$/;
const ONLY_IN_STUDIO = /web\/wasm\/studio\.c\.o$/;
const OTHER_GLUE = /web\/wasm\/(?!(compiler|state)\.)\w+\.c\.o$/;

const [product, out, linker, optimizer, splitter, libc, ...everyObject] = process.argv.slice(2);
const objects = everyObject.filter((object) => !(product === "compiler" ? OTHER_GLUE : ONLY_IN_COMPILER).test(object))
    .filter((object) => product === "studio" || !ONLY_IN_STUDIO.test(object));
const run = promisify(execFile);
const fileOf = (name) => join(out, `${name}.wasm`);

async function link(name, inputs) {
    const layout = ["--export=__stack_pointer", "--stack-first", "-z", "stack-size=1048576", `--max-memory=${2 ** 31}`, "--growable-table"];
    await run(linker, ["--no-entry", "--import-undefined", ...layout, `-Map=${fileOf(name)}.map`, ...inputs, libc, "-o", fileOf(name)]);
    const imports = WebAssembly.Module.imports(new WebAssembly.Module(readFileSync(fileOf(name))));
    const missing = imports.filter((entry) => entry.module !== "page" && !/^gl[A-Z]/.test(entry.name));
    if (missing.length) throw new Error(`nothing in WebAssembly defines ${missing.map((entry) => entry.name).join(", ")}`);
    return imports.length;
}

/** Set MOTEFX_WEB_NAMES to keep the functions' names, for stack traces and profiles. */
const optimize = (name) => run(optimizer, [
    fileOf(name), "-o", fileOf(name), "-Oz", "--strip-producers", "--strip-target-features", process.env.MOTEFX_WEB_NAMES ? "-g" : "--strip-debug",
]);

/** Each function that the module defines: Binaryen's name for it, and "FILE:FUNCTION" from the linker's map. */
async function functionsOf(name, importCount) {
    const [, code] = readFileSync(`${fileOf(name)}.map`, "utf8").split(/ (?:CODE|DATA)$/m);
    const origins = Array.from(code.matchAll(/^ +- +\w+ +\w+ +(?:.*\/objects\/)?(.*?)(?:\.o)?:\((.*)\)$/gm), ([, file, symbol]) => `${file}:${symbol}`);
    const { stdout } = await run(optimizer, [fileOf(name), "--print-function-map", "--quiet"]);
    const names = Array.from(stdout.matchAll(/^\d+:(.*)$/gm), ([, found]) => found).slice(importCount);
    if (names.length !== origins.length) throw new Error(`the linker's map has ${origins.length} functions, and the module ${names.length}`);
    return names.map((found, i) => ({ name: found, origin: origins[i] }));
}

/** `files` names the file of each part to take. */
async function split(name, functions, files) {
    const partOf = ({ origin }) => Object.keys(PARTS).find((part) => PARTS[part].test(origin));
    for (const [part, file] of Object.entries(files)) {
        const list = join(out, `${file}.txt`);
        writeFileSync(list, functions.filter((entry) => partOf(entry) === part).map((entry) => entry.name).join("\n"));
        await run(splitter, [
            fileOf(name), "-o1", fileOf(name), "-o2", fileOf(file), "-g",
            `--split-funcs=@${list}`, `--placeholder-namespace=part.${part}`, `--export-prefix=${part}.`,
        ]);
    }
    await Promise.all([name, ...Object.values(files)].map(optimize));
}

mkdirSync(out, { recursive: true });
if (product === "compiler" || product === "studio") {
    await link(product, objects);
    await optimize(product);
} else if (product === "page") {
    await split("page", await functionsOf("page", await link("page", objects.filter((object) => !NOT_IN_PAGE.test(object)))), { source: "page-source", riding: "page-riding", webgpu: "page-webgpu" });
} else {
    await split("motefx", await functionsOf("motefx", await link("motefx", objects)), Object.fromEntries(Object.keys(PARTS).map((part) => [part, part])));
}
