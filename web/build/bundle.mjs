// Bundles the scripts: node bundle.mjs FOLDER ESBUILD [ZOPFLI]. FOLDER/wasm holds the linked modules;
// FOLDER/dist gets the package's files, and FOLDER/page.js the script of an exported page.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { deflateRawSync } from "node:zlib";
import { atTopLevel } from "./options.mjs";

const [folder, esbuild, zopfli] = process.argv.slice(2);
const dist = join(folder, "dist");
const sources = fileURLToPath(new URL("../src", import.meta.url));
const sides = JSON.parse(readFileSync(join(folder, "wasm/modules.json"), "utf8"));
const wasm = (name) => join(folder, "wasm", `${name}.wasm`);

function bundle(entry, values, ...flags) {
    // Through a file, since a command line has no room for the modules.
    const injected = join(folder, "built.js");
    const { BAKED_ONLY, ...rest } = values;
    writeFileSync(injected, Object.entries(rest).map(([name, value]) => `export const ${name} = ${JSON.stringify(value)};`).join("\n"));
    const common = ["--bundle", "--minify", "--format=esm", "--target=es2022", "--log-level=warning", "--tsconfig=" + join(sources, "../build/esbuild.json")];
    return execFileSync(esbuild, [join(sources, entry), ...common, `--inject:${injected}`, `--define:BAKED_ONLY=${BAKED_ONLY}`, ...flags], { encoding: "utf8" });
}

function valuesFor(bakedOnly) {
    const values = { BAKED_ONLY: bakedOnly, SIDE_MODULES: sides };
    // `part` is an attribute of every element already.
    const keys = bakedOnly ? ["background"] : atTopLevel.map(({ key }) => key).filter((key) => key !== "part");
    return { ...values, ATTRIBUTE_OPTIONS: keys.join(" "), WORKER_SOURCE: bundle("worker/main.ts", values, "--format=iife") };
}

rmSync(dist, { recursive: true, force: true });
mkdirSync(dist);
const values = valuesFor(false);
const apart = ["--external:three", "--external:./drawing.js"];
writeFileSync(join(dist, "motefx.js"), bundle("index.ts", values, ...apart));
writeFileSync(join(dist, "three.js"), bundle("three.ts", values, ...apart));
writeFileSync(join(dist, "drawing.js"), bundle("drawing.ts", values));
for (const name of ["motefx", ...Object.keys(sides)]) copyFileSync(wasm(name), join(dist, `${name}.wasm`));

const packed = zopfli ? execFileSync(zopfli, ["-c", "--deflate", wasm("page")]) : deflateRawSync(readFileSync(wasm("page")), { level: 9 });
// First and not amid the script, so that a server's gzip seldom has to find one code for both.
writeFileSync(join(folder, "page.js"), `const PACKED_MODULE="${packed.toString("base64")}";${bundle("page.ts", valuesFor(true), ...apart)}`);
