// Runs the program as a user would. MOTEFX names the build under test.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const program = resolve(process.env.MOTEFX ?? join(root, "build/motefx"));
export const corpus = join(root, "../shared/corpus");
export const needsCorpus = { skip: !existsSync(corpus) && "../shared/corpus is absent" };

export function scratch(t) {
    const folder = mkdtempSync(join(tmpdir(), "motefx-"));
    t.after(() => rmSync(folder, { recursive: true, force: true }));
    return folder;
}

export function attempt(args, options = {}) {
    const result = spawnSync(program, args.map(String), { maxBuffer: 1 << 30, timeout: 120_000, ...options });
    return { status: result.status, stdout: result.stdout, stderr: String(result.stderr) };
}

export function run(args, options) {
    const result = attempt(args, options);
    assert.equal(result.status, 0, result.stderr);
    return result.stdout;
}

export function refused(args, status, cause, options) {
    const result = attempt(args, options);
    assert.equal(result.status, status, result.stderr);
    assert.match(result.stderr, /^motefx: [^\n]+\n$/);
    assert.match(result.stderr, cause);
}

/** Returns the file's path. */
export function put(folder, name, contents, options) {
    writeFileSync(join(folder, name), contents, options);
    return join(folder, name);
}

export function readPly(path) {
    const bytes = readFileSync(path);
    const start = bytes.indexOf("end_header\n") + "end_header\n".length;
    const count = Number(/element vertex (\d+)/.exec(bytes.subarray(0, start))[1]);
    assert.equal(bytes.length, start + 15 * count);
    return Array.from({ length: count }, (_, i) => {
        const at = start + 15 * i;
        return { position: [0, 4, 8].map((k) => bytes.readFloatLE(at + k)), color: [...bytes.subarray(at + 12, at + 15)] };
    });
}
