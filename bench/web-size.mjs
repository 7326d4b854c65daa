// The gzipped sizes that have budgets: node bench/web-size.mjs. It builds what it measures, and fails on a miss.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { root, run } from "../tests/cli/motefx.mjs";

const kilobytes = (path) => gzipSync(readFileSync(path), { level: 9 }).length / 1000;

function report(work, size, budget) {
    const verdict = !budget ? "" : size > budget ? `MISSED its budget of ${budget} kB` : `within its budget of ${budget} kB`;
    console.log(work.padEnd(36), `${size.toFixed(1)} kB`.padStart(9), verdict);
    if (size > budget) process.exitCode = 1;
}

execFileSync("cmake", ["--build", join(root, "build"), "--target", "motefx", "motefx_web"], { stdio: ["ignore", "ignore", "inherit"] });
const fetched = (...names) => names.reduce((sum, name) => sum + kilobytes(join(root, "build/web/dist", name)), 0);

// tests/web/shapes.test.mjs checks that a page fetches just these.
report("To morph two GLB files, by WebGPU", fetched("motefx.js", "motefx.wasm", "webgpu.js", "webgpu.wasm"), 140);
report("  by WebGL", fetched("motefx.js", "motefx.wasm", "webgl.js", "webgl.wasm"), 140);
report("  with no GPU", fetched("motefx.js", "motefx.wasm", "motion.wasm", "cpu.wasm"));

const folder = mkdtempSync(join(tmpdir(), "motefx-"));
run(["morph", "shape:knot", "shape:figure", "-n", 100, "-o", join(folder, "page.html")]);
report("An exported page of 100 particles", kilobytes(join(folder, "page.html")), 110);
rmSync(folder, { recursive: true });
