// Builds the npm package into dist/: CMake makes the modules and scripts, and this adds Draco and the types.
import { execFileSync } from "node:child_process";
import { copyFileSync, cpSync, existsSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

process.chdir(fileURLToPath(new URL("../..", import.meta.url)));
const { resolve } = createRequire(import.meta.url);
const run = (program, ...args) => execFileSync(program, args, { stdio: ["ignore", 2, 2] });

// The native build has the same targets, so where it exists nothing is compiled twice.
const folder = existsSync("build/build.ninja") ? "build" : "build-web";
if (folder === "build-web") run("cmake", "-G", "Ninja", "-B", folder, "-DMOTEFX_NATIVE=OFF", "-DMOTEFX_TESTS=OFF", "-DMOTEFX_WEB=ON", "--log-level=WARNING");
run("cmake", "--build", folder, "--target", "motefx_web");

rmSync("dist", { recursive: true, force: true });
cpSync(`${folder}/web/dist`, "dist", { recursive: true });

const notice = "/*! Includes the Draco decoder, copyright The Draco Authors, under the Apache License 2.0: http://www.apache.org/licenses/LICENSE-2.0 */";
buildSync({
    entryPoints: ["web/src/draco.ts"], outfile: "dist/draco.js", bundle: true, minify: true, format: "esm", target: "es2022",
    external: ["fs", "path", "node:*"], banner: { js: notice },
});
copyFileSync(resolve("draco3d/draco_decoder.wasm"), "dist/draco.wasm");

run(process.execPath, "web/build/options.mjs");
run(process.execPath, resolve("typescript/bin/tsc"), "-p", "web/build/types.json");
