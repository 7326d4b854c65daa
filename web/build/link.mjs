// Links the objects that CMake compiled: node link.mjs OUT WASM_LD WASM_OPT LIBC OBJECT...
// Side modules follow WebAssembly's dynamic linking convention, and share the core's memory and table.
import { execFile } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { promisify } from "node:util";

const [out, linker, optimizer, libc, ...objects] = process.argv.slice(2);
const run = promisify(execFile);
const moduleOf = (object) => basename(dirname(object));
const objectsOf = (...modules) => objects.filter((object) => modules.includes(moduleOf(object)));
const sides = [...new Set(objects.map(moduleOf))].filter((name) => name !== "player" && name !== "sampler");
const features = ["simd", "bulk-memory", "nontrapping-float-to-int", "sign-ext", "mutable-globals"];

async function link(name, inputs, flags, exported) {
    const file = join(out, `${name}.wasm`);
    const exports = [...exported].map((symbol) => `--export-if-defined=${symbol}`);
    await run(linker, ["--no-entry", "--allow-undefined", "--lto-O2", "-O2", ...flags, ...exports, ...inputs, "-o", file]);
    return file;
}

function read(file) {
    const module = new WebAssembly.Module(readFileSync(file));
    const names = (entries) => entries.filter((entry) => entry.module !== "page").map((entry) => entry.name);
    return { module, imports: names(WebAssembly.Module.imports(module)), exports: names(WebAssembly.Module.exports(module)) };
}

const optimize = (file, ...flags) => run(optimizer, [
    file, "-o", file, "-Oz", "--strip-producers", "--strip-target-features",
    ...(process.env.MOTEFX_WEB_NAMES ? ["-g"] : ["--strip-debug"]),
    ...features.map((feature) => `--enable-${feature}`), ...flags,
]);

const linkSide = (name, exported, ...flags) => link(name, objectsOf(name), ["-shared", "--experimental-pic", ...flags], exported);

function linkCore(name, modules, exported) {
    const layout = ["--export-table", "--growable-table", "--export=__stack_pointer", "--global-base=1024"];
    const memory = ["-z", "stack-size=1048576", `--max-memory=${2 ** 31}`];
    return link(name, [...objectsOf(...modules), libc], [...layout, ...memory], exported);
}

// From the dylink section: bytes of data, and slots in the table.
function roomFor(module) {
    const bytes = [...new Uint8Array(WebAssembly.Module.customSections(module, "dylink.0")[0])].slice(2);
    const next = () => {
        const byte = bytes.shift();
        return byte < 128 ? byte : (byte - 128) + 128 * next();
    };
    const [data, , slots] = [next(), next(), next()];
    return [data, slots];
}

mkdirSync(out, { recursive: true });

// Each module exports only what another imports. A quick first link of the sides finds what they do.
const drafts = await Promise.all(sides.map((name) => linkSide(name, [], "--export-all", "--lto-O0")));
const needsOf = (names) => names.flatMap((name) => read(drafts[sides.indexOf(name)]).imports);
const [core, player] = await Promise.all([
    linkCore("motefx", ["player", "sampler"], needsOf(sides)),
    linkCore("player", ["player"], needsOf(["motion", "cpu", "baked", "sprite"]).filter((name) => name !== "mote_shape_pose")),
]);
const sideFiles = await Promise.all(sides.map((name) => linkSide(name, [...needsOf(sides), ...read(core).imports])));
const linked = Object.fromEntries(sides.map((name, i) => [name, read(sideFiles[i])]));
await Promise.all([
    ...[core, player].map((file) => optimize(file, "--low-memory-unused", "--zero-filled-memory")),
    ...sideFiles.map((file) => optimize(file)),
]);

const table = Object.fromEntries(sides.map((name) => [
    name,
    [...roomFor(linked[name].module), ...linked[name].exports.filter((symbol) => !symbol.startsWith("__"))],
]));
writeFileSync(join(out, "modules.json"), JSON.stringify(table));
