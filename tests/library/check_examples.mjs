// Checks the raw frames that examples/c/pixels.c and opengl.c wrote to the two files named.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

const [video, still] = process.argv.slice(2).map((path) => readFileSync(path));

const size = 4 * 640 * 360, frames = 180;
assert.equal(video.length, size * frames);
const frame = (index) => video.subarray(index * size, (index + 1) * size);
function change(a, b) {
    let sum = 0;
    for (let i = 0; i < size; i += 7) sum += Math.abs(a[i] - b[i]);
    return sum;
}
const steps = Array.from({ length: frames - 1 }, (_, i) => change(frame(i), frame(i + 1)));
const whole = change(frame(0), frame(frames - 1));
assert.ok(whole > 300_000, "the last shape is not the first");
for (let i = 1; i + 1 < steps.length; i++)
    assert.ok(steps[i] < 1.6 * Math.max(steps[i - 1], steps[i + 1]), `frame ${i + 1} jumps`);

// A cube fills most of its outline's box, and the figure that it replaced does not.
const lit = [];
for (let i = 0; i < size; i += 4) if (Math.max(...frame(frames - 1).subarray(i, i + 3)) > 70) lit.push(i / 4);
assert.ok(lit.length > 25_000, `only ${lit.length} pixels are lit`);

// Down the middle, the knot is in front of the grey pillar in some rows, and behind it in others.
assert.equal(still.length, 4 * 960 * 540);
const rgb = (x, y) => [...still.subarray(4 * (960 * y + x), 4 * (960 * y + x) + 3)];
const isColored = (x, y) => Math.max(...rgb(x, y)) - Math.min(...rgb(x, y)) > 20;
let before = 0, behind = 0;
for (let y = 0; y < 540; y++) {
    const edge = Array.from({ length: 60 }, (_, i) => 430 + i).find((x) => Math.min(...rgb(x, 2)) > 40);
    before += isColored(edge - 2, y) && isColored(edge + 1, y);
    behind += isColored(edge - 2, y) && !isColored(edge + 1, y);
}
assert.ok(before > 20 && behind > 20, `${before} rows are before the pillar, and ${behind} behind it`);
