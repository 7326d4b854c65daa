// Every public test file through the program, against the table that comes with them.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { corpus, needsCorpus, readPly, run, scratch } from "./motefx.mjs";

test("sampled colours are within 8 of the table's", needsCorpus, (t) => {
    const out = join(scratch(t), "out.ply");
    const rows = readFileSync(join(corpus, "expected.tsv"), "utf8").trim().split("\n").slice(1).map((line) => line.split("\t"));
    assert.equal(rows.length, 45);
    for (const [name, triangles, ...rest] of rows) {
        const path = join(corpus, name);
        const info = JSON.parse(run(["info", path, "--json"]));
        assert.equal(info.triangles, Number(triangles), name);
        // The table has base colours only, and the phoenix glows.
        if (!rest[7] || name.includes("phoenix")) continue;
        // The table counts splats that do not show.
        run(["sample", path, "-n", 20000, "-o", out, ...(name.includes("splat") ? ["--set", "cleanup=none"] : [])]);
        const points = readPly(out);
        const errors = [0, 1, 2].map((k) => points.reduce((sum, { color }) => sum + color[k], 0) / points.length - rest[7 + k]);
        assert.ok(errors.every((error) => Math.abs(error) <= 8), `${name} is off by ${errors.join(" ")}`);
    }
});
