// Bundles the scripts: node bundle.mjs page|package FOLDER ESBUILD. FOLDER/wasm holds the linked modules;
// FOLDER/page.js gets the script of an exported page, and FOLDER/dist the package's files.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { deflateRawSync } from "node:zlib";
import { atTopLevel } from "./options.mjs";
import { PARTS } from "./parts.mjs";
import { shadersFor } from "./shaders.mjs";

const [product, folder, esbuild] = process.argv.slice(2);
const sources = fileURLToPath(new URL("../src", import.meta.url));
const wasm = (name) => join(folder, "wasm", `${name}.wasm`);

function bundle(entry, values, ...flags) {
    // Through a file, since a command line has no room for a module.
    const injected = join(folder, `${product}-values.js`);
    writeFileSync(injected, Object.entries(values).map(([name, value]) => `export const ${name} = ${JSON.stringify(value)};`).join("\n"));
    const common = ["--bundle", "--minify", "--format=esm", "--target=es2022", "--log-level=warning", "--tsconfig=" + join(sources, "../build/esbuild.json")];
    const apart = ["--packages=external", "--external:./drawing.js", "--external:./films.js", "--external:./webgpu.js", ...product === "page" ? [] : ["--external:./webgl.js"]];
    return execFileSync(esbuild, [join(sources, entry), ...common, ...apart, `--inject:${injected}`, ...flags], { encoding: "utf8" });
}

const values = {
    GLSL_BUNDLES: shadersFor("glsl", join(folder, "../generated")),
    WGSL_BUNDLES: shadersFor("wgsl", join(folder, "../generated")),
    // `part` is an attribute of every element already.
    ATTRIBUTE_OPTIONS: atTopLevel.map(({ key }) => key).filter((key) => key !== "part").join(" "),
    WORKER_SOURCE: bundle("worker/main.ts", {}, "--format=iife"),
};

if (product === "page") {
    const PACKED_MODULE = deflateRawSync(readFileSync(wasm("page")), { level: 9 }).toString("base64");
    writeFileSync(join(folder, "page.js"), bundle("page.ts", { ...values, PACKED_MODULE }));
    writeFileSync(join(folder, "page-webgpu.js"), bundle("webgpu.ts", values));
} else {
    const dist = join(folder, "dist");
    rmSync(dist, { recursive: true, force: true });
    mkdirSync(dist);
    for (const name of ["motefx", "compiler", ...Object.keys(PARTS)]) copyFileSync(wasm(name), join(dist, `${name}.wasm`));
    const entries = { motefx: "motefx.ts", three: "three.ts", drawing: "drawing.ts", films: "films.ts", webgl: "webgl.ts", webgpu: "webgpu.ts" };
    for (const [name, entry] of Object.entries(entries)) writeFileSync(join(dist, `${name}.js`), bundle(entry, values));
    for (const name of ["react", "fiber"]) {
        const flags = ["--external:./motefx.js", "--external:./three.js", `--banner:js="use client";`];
        writeFileSync(join(dist, `${name}.js`), bundle(`${name}.ts`, values, ...flags));
    }
    const layout = await import(`data:text/javascript,${encodeURIComponent(bundle("layout.ts", {}))}`);
    writeFileSync(join(dist, "motefx.css"), `${layout.WAITING_STYLE}\n`);
}
