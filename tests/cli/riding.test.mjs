// Animated files and videos: where their particles are, and what is refused.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import test from "node:test";
import { corpus, needsCorpus, put, readPly, refused, run, scratch } from "./motefx.mjs";
import { aboutZ, BEND, bendingBar, bendingDae, tube } from "./rigs.mjs";

const sets = (options) => options.split(" ").flatMap((option) => ["--set", option]);
const minus = (a, b) => a.map((value, k) => value - b[k]);
const dot = (a, b) => a.reduce((sum, value, k) => sum + value * b[k], 0);
const distance = (a, b) => Math.hypot(...minus(a, b));

function particlesAt(folder, shape, time, options, count = 400) {
    run(["hold", shape, "-n", count, "--at", time, ...sets(`fit=none loop=false ${options}`), "-o", join(folder, "out.ply")]);
    return readPly(join(folder, "out.ply"));
}

const placesAt = (...args) => particlesAt(...args).map(({ position }) => position);

/** The corners of the triangle that a place is on, with their weights. */
function siteOf({ positions, indices }, place) {
    let best;
    for (let i = 0; i < indices.length; i += 3) {
        const [a, b, c] = indices.slice(i, i + 3).map((index) => positions[index]);
        const [ab, ac, ap] = [minus(b, a), minus(c, a), minus(place, a)];
        const area = dot(ab, ab) * dot(ac, ac) - dot(ab, ac) ** 2;
        const u = (dot(ap, ab) * dot(ac, ac) - dot(ap, ac) * dot(ab, ac)) / area;
        const v = (dot(ap, ac) * dot(ab, ab) - dot(ap, ab) * dot(ab, ac)) / area;
        const off = distance(ap, ab.map((value, k) => u * value + v * ac[k])) - Math.min(u, v, 1 - u - v, 0);
        if (!best || off < best.off) best = { off, corners: [[a, 1 - u - v], [b, u], [c, v]] };
    }
    return best.corners;
}

function posed([x, y, z], { degrees = 0, swell = 0, along = 0 }) {
    [x, z] = [x * (1 + swell * y), z * (1 + swell * y)];
    const [bent, sine, cosine] = [Math.min(Math.max(y - 0.5, 0), 1), Math.sin(degrees * Math.PI / 180), Math.cos(degrees * Math.PI / 180)];
    return [x + bent * (cosine * x - sine * (y - 1) - x) + along, y + bent * (sine * x + cosine * (y - 1) + 1 - y), z];
}

/** `poses` maps times to how the bar then stands. It is straight at time 0. */
function assertRides(folder, file, poses, options = "", size = { rings: 4, sides: 6 }) {
    const mesh = tube(size.rings, size.sides);
    const sites = placesAt(folder, file, 0, `animate=true ${options} pose_time=0`).map((place) => siteOf(mesh, place));
    for (const [time, pose] of Object.entries(poses)) {
        const wanted = sites.map((corners) => [0, 1, 2].map((k) => corners.reduce((sum, [at, weight]) => sum + weight * posed(at, pose)[k], 0)));
        const worst = Math.max(...placesAt(folder, file, time, `animate=true ${options}`.trim()).map((place, i) => distance(place, wanted[i])));
        assert.ok(worst < 0.01, `at ${time} s, a particle is ${worst} from its spot on a bar that is 2 long`);
    }
}

const bar = (folder, ...args) => put(folder, "bar.gltf", JSON.stringify(bendingBar(...args)));
const ZERO = [0, 0, 0];

await test("each particle stays on its spot of a skin, coarse or fine", (t) => {
    const folder = scratch(t);
    for (const size of [{ rings: 4, sides: 6 }, { rings: 160, sides: 40 }]) {
        assertRides(folder, bar(folder, undefined, size), { 0.337: { degrees: 30.33 }, 1: { degrees: 90 }, 3.5: { degrees: 45 } }, "seed=1", size);
    }
});

await test("keys are stepped, and curved, and morph targets move under the skin", (t) => {
    const folder = scratch(t);
    assertRides(folder, bar(folder, { Step: [[...BEND, "STEP"]] }), { 0.997: {}, 1: { degrees: 90 }, 1.996: { degrees: 90 } }, "seed=1");
    const curve = [1, "translation", [0, 1], [ZERO, ZERO, [3, 0, 0], ZERO, [1, 0, 0], ZERO], "CUBICSPLINE"];
    assertRides(folder, bar(folder, { Curve: [curve] }), { 0.5: { along: 0.875 }, 5: { along: 1 } }, "seed=1");
    assertRides(folder, bar(folder, { Swell: [BEND, [0, "weights", [0, 1, 2], [0, 1, 0]]] }), { 0.75: { degrees: 67.5, swell: 0.75 } }, "seed=1");
});

await test("a clip has a speed, an offset and a range, and blends into the next", (t) => {
    const folder = scratch(t);
    const file = bar(folder, { Bend: [BEND], Back: [[2, "rotation", [0, 1], [aboutZ(-60), aboutZ(-60)]]] });
    assertRides(folder, file, { 0.25: { degrees: 45 } }, "clip.speed=2");
    assertRides(folder, file, { 0.3: { degrees: 27 }, 0.9: { degrees: 45 } }, "clip.range=0,0.5");
    assertRides(folder, file, { 3: { degrees: 90 }, 4.3: { degrees: -16.5 }, 5: { degrees: -60 } }, "animation=bend*2,1 clip.blend=0.6");
    assert.deepEqual(placesAt(folder, file, 0, "animate=true pose_time=0.5"), placesAt(folder, file, 0.5, "animate=true"));
});

await test("a stride's root motion is followed, kept or removed", (t) => {
    const folder = scratch(t);
    const file = bar(folder, { Stride: [BEND, [1, "translation", [0, 2], [ZERO, [3, 0, 0]]]] });
    for (const root of ["auto", "follow", "remove"]) assertRides(folder, file, { 3: { degrees: 90 } }, `clip.root=${root}`);
    const [start, later] = [0, 6].map((time) => placesAt(folder, file, time, "animate=true clip.root=keep"));
    assert.ok(start.every((place, i) => distance(minus(later[i], place), [9, 0, 0]) < 0.01));
});

await test("a DAE's skin rides too", (t) => {
    const folder = scratch(t);
    assertRides(folder, put(folder, "bar.dae", bendingDae()), { 0.5: { degrees: 45 }, 1: { degrees: 90 } }, "seed=1");
});

await test("real rigs are within 1% of the posed mesh", needsCorpus, (t) => {
    const folder = scratch(t);
    for (const [name, clip, time] of [["gltf/Fox.glb", "Run", 0.41], ["gltf/CesiumMan.glb", 0, 1.27], ["gltf/RobotExpressive.glb", "Dance", 2.03], ["fbx/kenney_character.fbx", 0, 0.3]]) {
        const still = placesAt(folder, join(corpus, name), 0, `animation=${clip} pose_time=${time}`, 150_000);
        const size = Math.max(...[0, 1, 2].map((k) => still.reduce((most, at) => Math.max(most, at[k]), -Infinity) - still.reduce((least, at) => Math.min(least, at[k]), Infinity)));
        const cellOf = (place, shift = ZERO) => place.map((value, k) => Math.floor(value / size * 100) + shift[k]).join();
        const cells = new Map();
        for (const place of still) (cells.get(cellOf(place)) ?? cells.set(cellOf(place), []).get(cellOf(place))).push(place);
        const around = Array.from({ length: 27 }, (_, i) => [i % 3 - 1, Math.floor(i / 3) % 3 - 1, Math.floor(i / 9) - 1]);
        for (const place of placesAt(folder, join(corpus, name), time, `animate=true animation=${clip}`, 1500)) {
            assert.ok(around.some((shift) => cells.get(cellOf(place, shift))?.some((other) => distance(place, other) < size / 100)), name);
        }
    }
});

await test("info lists the clips", (t) => {
    const file = bar(scratch(t), { 'A "bend"': [BEND] });
    assert.deepEqual(JSON.parse(run(["info", file, "--json"])).clips, [{ name: 'A "bend"', seconds: 2 }]);
    assert.match(String(run(["info", "shape:figure"])), /clips +0 +1\.100 s {2}Walk\n +1 +0\.700 s {2}Run\n/);
});

await test("a model with no clips stays still, whichever is named", (t) => {
    const folder = scratch(t);
    const still = put(folder, "still.gltf", JSON.stringify({ ...bendingBar(), animations: undefined }));
    assert.deepEqual(placesAt(folder, still, 1, "animate=true animation=Bend"), placesAt(folder, still, 0, "seed=0"));
});

await test("a damaged or oversized animation is refused with its cause", (t) => {
    const folder = scratch(t);
    const cases = [
        [[{ A: [[2, "rotation", [0, 2, 1], BEND[3]]] }], /out of order/],
        [[{ A: [[2, "rotation", [0, 1, 2], [aboutZ(0)]]] }], /too few keys/],
        [[{ A: [[2, "translation", [0, 1], [ZERO, [NaN, 0, 0]]]] }], /not finite/],
        [[{ A: [[7, "translation", [0], [ZERO]]] }], /bar\.gltf/],
        [[{ A: [[2, "translation", [0, 1e9], [ZERO, ZERO]]] }], /more than 600 s; choose a part of it with clip\.range/],
        [[undefined, { joint: 5 }], /joint that does not exist/],
        [[], /no animation "Jump"; names to choose from: Bend/, "animation=Bend,Jump"],
        [[], /nothing lies from 3 to 4 s/, "clip.range=3,4"],
        [[], /rules out sampling=volume/, "sampling=volume"],
    ];
    for (const [args, cause, option] of cases) {
        refused(["hold", bar(folder, ...args), "-n", 100, "--at", 0, ...sets(`animate=true ${option ?? "seed=1"}`), "-o", join(folder, "out.ply")], option && !/volume/.test(option) ? 2 : 1, cause);
    }
});

await test("a video colours its particles frame by frame", (t) => {
    const folder = scratch(t);
    const file = join(folder, "clip.mkv");
    const picture = "color=s=64x32:r=30:d=2,format=gbrp,geq=r='255*gte(T,1)*lt(X,32)':g='255*lt(Y,16)':b=0";
    assert.equal(spawnSync("ffmpeg", ["-v", "error", "-f", "lavfi", "-i", picture, "-c:v", "ffv1", file]).status, 0);
    for (const [time, options, red] of [[0.9, "seed=1", 0], [1.1, "seed=1", 255], [0.1, "clip.range=1,2", 255], [0.6, "clip.speed=2", 255]]) {
        for (const { position: [x, y], color } of particlesAt(folder, file, time, options)) {
            if (Math.abs(x - 32) > 1 && Math.abs(y - 16) > 1) assert.deepEqual(color, [x < 32 ? red : 0, y > 16 ? 255 : 0, 0]);
        }
    }
    const moving = join(folder, "moving.mkv");
    assert.equal(spawnSync("ffmpeg", ["-v", "error", "-f", "lavfi", "-i", "testsrc2=s=63x33:d=1", "-pix_fmt", "bgra", "-c:v", "ffv1", moving]).status, 0);
    run(["hold", moving, "-n", 400, ...sets("fit=none loop=false clip.speed=0.5"), "-o", join(folder, "baked.mote")]);
    for (const time of [0, 0.7, 1.9]) {
        run(["play", join(folder, "baked.mote"), "--at", time, "-o", join(folder, "baked.ply")]);
        const baked = readPly(join(folder, "baked.ply"));
        // Three levels are lost in baking, and a few where a particle's place is rounded at an edge.
        for (const [i, { color }] of particlesAt(folder, moving, time, "clip.speed=0.5").entries()) assert.ok(distance(color, baked[i].color) < 9, `${time} s`);
    }
    refused(["hold", put(folder, "bad.mp4", "nothing"), "--at", 0, "-o", join(folder, "out.ply")], 1, /bad\.mp4: it has no video/);
});
