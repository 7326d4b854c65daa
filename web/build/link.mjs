// Links the objects that CMake compiled: node link.mjs OUT WASM_LD WASM_OPT LIBC OBJECT...
//
// motefx.wasm has what two GLB files need. The rest is in side modules, which follow WebAssembly's dynamic
// linking convention and are fetched on the first call into them. Every module is linked from the same
// objects, less the definitions that another module has, and the linker drops what is then unused.
import { execFile } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { promisify } from "node:util";

/** `glue` names files of web/wasm, and `entries` the core's functions that move out. */
const SIDES = {
    motion: { glue: ["change", "halve"], entries: ["mote_move_batch_portable", "mote_derive_pose"] },
    cpu: { glue: ["cpu"], entries: [] },
    baked: { glue: ["baked"], entries: [] },
    shapes: {
        glue: ["scene_file"],
        entries: [
            "mote_builtin_make", "mote_picture_shape", "mote_spread_points", "mote_fill_volume", "mote_drop_hidden_pieces", "mote_body_load_sprite",
            "mote_gltf_pose",
        ],
    },
    formats: { glue: [], entries: ["mote_find_format", "mote_decode_meshopt", "mote_reader_trace_lines", "mote_gltf_draco_accessor"] },
};
const CORE_GLUE = ["heap", "scene", "webgl", "options", "prepare"];
/** An exported page has one module, which plays a baked scene. */
const PAGE_GLUE = ["heap", "scene", "webgl", "options", "baked", "cpu", "halve"];
const SIDE_FLAGS = ["-shared", "--experimental-pic", "--no-export-dynamic"];
const FEATURES = ["simd", "bulk-memory", "nontrapping-float-to-int", "sign-ext", "mutable-globals"];

const [out, linker, optimizer, libc, ...allObjects] = process.argv.slice(2);
const objects = allObjects.filter((object) => object.endsWith(".o"));
/** Some objects have a twin for the exported page: see terse.h. */
const pageObjects = objects.map((object) => allObjects.includes(`${object}.page`) ? `${object}.page` : object);
const run = promisify(execFile);
const fileOf = (name) => join(out, `${name}.wasm`);
const compiled = (name) => new WebAssembly.Module(readFileSync(fileOf(name)));

/** Renames the object's own definitions of these symbols, so that other objects import them instead.
 * wasm-ld 14 crashes when --wrap is asked to do this. */
function without(symbols, object, folder) {
    const bytes = readFileSync(object);
    const symbolTable = bytes.lastIndexOf("\x07linking");
    let changed = false;
    for (const symbol of symbols) {
        const at = bytes.indexOf(String.fromCharCode(symbol.length) + symbol, symbolTable);
        const isUndefinedData = bytes[at - 2] === 1 && bytes[at - 1] & 0x10;
        if (at >= 0 && !isUndefinedData) changed = bytes.write("gone", at + 1) > 0;
    }
    if (!changed) return object;
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, basename(object)), bytes);
    return join(folder, basename(object));
}

async function link(name, glue, flags, { imported = [], exported = [] }) {
    const isWanted = (object) => [undefined, ...glue].includes(/web_wasm_(\w+)\.c\.o$/.exec(object)?.[1]);
    const inputs = (name === "page" ? pageObjects : objects).filter(isWanted).map((object) => without(imported, object, join(out, name)));
    const exports = exported.map((symbol) => `--export=${symbol}`);
    await run(linker, ["--no-entry", "--allow-undefined", "-O2", ...inputs, ...flags, ...exports, "-o", fileOf(name)]);
}

function linkCore(name, glue, symbols) {
    const layout = ["--export=__stack_pointer", "--global-base=1024", "-z", "stack-size=1048576", `--max-memory=${2 ** 31}`];
    return link(name, glue, [...layout, "--export-table", "--growable-table", `-Map=${fileOf(name)}.map`, libc], symbols);
}

const importsOf = (name) => WebAssembly.Module.imports(compiled(name))
    .filter((entry) => entry.module !== "page" && !/^(memory$|__)/.test(entry.name))
    .map((entry) => entry.name);

/** Takes one LEB128 number off the front. */
function takeNumber(bytes) {
    const byte = bytes.shift();
    return byte < 128 ? byte : (byte - 128) + 128 * takeNumber(bytes);
}

const encoded = (number) => number < 128 ? [number] : [128 + number % 128, ...encoded(number >> 7)];

/** From the dylink section: bytes of data, and slots in the table. */
function roomFor(name) {
    const bytes = [...new Uint8Array(WebAssembly.Module.customSections(compiled(name), "dylink.0")[0])].slice(2);
    const [data, , slots] = [takeNumber(bytes), takeNumber(bytes), takeNumber(bytes)];
    return [data, slots];
}

/** wasm-ld 14 fills in a side's data before the function addresses that go in it. Running the start function
 * again puts that right, so it is exported under the name by which later releases have the loader do the work. */
function exportStart(name) {
    const [EXPORTS, START, RELOCATE] = [7, 8, Buffer.from("__wasm_apply_data_relocs")];
    const bytes = [...readFileSync(fileOf(name))];
    const head = bytes.splice(0, 8);
    const sections = [];
    while (bytes.length) sections.push({ id: bytes.shift(), body: bytes.splice(0, takeNumber(bytes)) });
    const [exports, start] = [EXPORTS, START].map((id) => sections.find((section) => section.id === id));
    if (!start || Buffer.from(exports.body).includes(RELOCATE)) return;
    exports.body = [...encoded(takeNumber(exports.body) + 1), ...exports.body, RELOCATE.length, ...RELOCATE, 0, ...start.body];
    writeFileSync(fileOf(name), Buffer.from([...head, ...sections.flatMap(({ id, body }) => [id, ...encoded(body.length), ...body])]));
}

const optimize = (name, ...flags) => run(optimizer, [
    fileOf(name), "-o", fileOf(name), ...FEATURES.map((feature) => `--enable-${feature}`), "--strip-dwarf", "--traps-never-happen", "--low-memory-unused", ...flags,
    "-Oz", "-Oz", "--strip-producers", "--strip-target-features", process.env.MOTEFX_WEB_NAMES ? "-g" : "--strip-debug",
]);

mkdirSync(out, { recursive: true });
const movedOut = Object.values(SIDES).flatMap((side) => side.entries);
await linkCore("motefx", CORE_GLUE, { imported: movedOut });
const inCore = new Set(readFileSync(`${fileOf("motefx")}.map`, "utf8").match(/(?<= )mote_\w+$/gm));
await Promise.all(Object.entries(SIDES).map(([name, { glue, entries }]) => link(name, glue, SIDE_FLAGS, {
    imported: [...inCore, ...movedOut].filter((symbol) => !entries.includes(symbol)),
    exported: entries,
})));
const shared = Object.keys(SIDES).flatMap(importsOf).filter((symbol) => !movedOut.includes(symbol));
await Promise.all([linkCore("motefx", CORE_GLUE, { imported: movedOut, exported: shared }), linkCore("page", PAGE_GLUE, {})]);

const exportsOf = (name) => WebAssembly.Module.exports(compiled(name)).map((entry) => entry.name).filter((symbol) => !symbol.startsWith("__"));
const table = Object.fromEntries(Object.keys(SIDES).map((name) => [name, [...roomFor(name), ...exportsOf(name)]]));
const defined = new Set(["motefx", ...Object.keys(SIDES)].flatMap(exportsOf));
const undefinedSymbols = ["motefx", "page", ...Object.keys(SIDES)].flatMap(importsOf).filter((symbol) => !/^gl[A-Z]/.test(symbol) && !defined.has(symbol));
if (undefinedSymbols.length) throw new Error(`nothing defines ${undefinedSymbols.join(", ")}`);
await Promise.all([
    ...["motefx", "page"].map((name) => optimize(name, "--zero-filled-memory", "-Oz", "--flatten", "--rereloop", "-Oz", "--flatten", "--rereloop")),
    ...Object.keys(SIDES).map((name) => optimize(name, "--one-caller-inline-max-function-size=100").then(() => exportStart(name))),
]);
writeFileSync(join(out, "modules.json"), JSON.stringify(table));
