// Builds the npm package into dist/: CMake makes the modules and scripts, and this adds the decoders, the types
// and the studio.
import { execFileSync } from "node:child_process";
import { copyFileSync, cpSync, existsSync, readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import { buildStudio } from "./studio.mjs";

process.chdir(fileURLToPath(new URL("../..", import.meta.url)));
const { resolve } = createRequire(import.meta.url);
const run = (program, ...args) => execFileSync(program, args, { stdio: ["ignore", 2, 2] });

// The native build has the same targets, so where it exists nothing is compiled twice.
const folder = existsSync("build/build.ninja") ? "build" : "build-web";
if (folder === "build-web") run("cmake", "-G", "Ninja", "-B", folder, "-DMOTEFX_NATIVE=OFF", "-DMOTEFX_TESTS=OFF", "-DMOTEFX_WEB=ON", "--log-level=WARNING");
run("cmake", "--build", folder, "--target", "motefx_web", "motefx_studio");

rmSync("dist", { recursive: true, force: true });
cpSync(`${folder}/web/dist`, "dist", { recursive: true });

const licenceOf = (name) => `${name}: ${readFileSync(`node_modules/${name}/LICENSE`, "utf8")}`;
const notices = {
    draco: "Includes the Draco decoder, copyright The Draco Authors, under the Apache License 2.0: http://www.apache.org/licenses/LICENSE-2.0",
    unpack: `Includes ${licenceOf("fflate")}\nand ${licenceOf("fzstd")}`,
};
for (const [name, notice] of Object.entries(notices)) {
    buildSync({
        entryPoints: [`web/src/${name}.ts`], outfile: `dist/${name}.js`, bundle: true, minify: true, format: "esm", target: "es2022",
        external: ["fs", "path", "node:*"], banner: { js: `/*! ${notice} */` },
    });
}
copyFileSync(resolve("draco3d/draco_decoder.wasm"), "dist/draco.wasm");

run(process.execPath, "web/build/options.mjs");
run(process.execPath, resolve("typescript/bin/tsc"), "-p", "web/build/types.json");
buildStudio(`${folder}/web`);
