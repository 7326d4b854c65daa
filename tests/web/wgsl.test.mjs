// The stage language's WGSL, compiled and run by Chromium's WebGPU.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import test from "node:test";
import { program, put, scratch } from "../cli/motefx.mjs";
import { onlyChromium, startSite } from "./browser.mjs";

const site = await startSite({}, { hasWebGpu: true });
const build = dirname(program);

/** Runs `statements`, which fill `results`. `words` are the first uniform block's. */
async function compute(t, library, statements, words) {
    const hosted = library.replace(/^\/\/ From the host: (.* -> (.*))$/gm, "$1 { return $2(); }");
    const code = `${hosted}\n@group(1) @binding(0) var<storage, read_write> results: array<f32, 8>;\n@compute @workgroup_size(1) fn main() { ${statements} }`;
    const page = await site.open("");
    t.after(() => page.close());
    return page.evaluate(async ([code, words]) => {
        const [MAP_READ, COPY_SRC, COPY_DST, UNIFORM, STORAGE] = [1, 4, 8, 64, 128];
        const device = await (await navigator.gpu.requestAdapter()).requestDevice();
        const module = device.createShaderModule({ code });
        const errors = (await module.getCompilationInfo()).messages.filter(({ type }) => type === "error");
        if (errors.length) throw new Error(errors.map(({ lineNum, message }) => `${code.split("\n")[lineNum - 1]}: ${message}`).join("\n"));
        const pipeline = await device.createComputePipelineAsync({ layout: "auto", compute: { module } });
        const buffers = [[16384, UNIFORM | COPY_DST], [32, STORAGE | COPY_SRC], [32, MAP_READ | COPY_DST]].map(([size, usage]) => device.createBuffer({ size, usage }));
        device.queue.writeBuffer(buffers[0], 0, new Float32Array(words));
        const commands = device.createCommandEncoder(), pass = commands.beginComputePass();
        pass.setPipeline(pipeline);
        for (const group of [0, 1]) {
            pass.setBindGroup(group, device.createBindGroup({ layout: pipeline.getBindGroupLayout(group), entries: [{ binding: 0, resource: { buffer: buffers[group] } }] }));
        }
        pass.dispatchWorkgroups(1);
        pass.end();
        commands.copyBufferToBuffer(buffers[1], 0, buffers[2], 0, 32);
        device.queue.submit([commands.finish()]);
        await buffers[2].mapAsync(MAP_READ);
        return [...new Float32Array(buffers[2].getMappedRange())];
    }, [code, words]);
}

await test("every built-in stage compiles, and an effect runs", onlyChromium, async (t) => {
    const results = await compute(t, readFileSync(join(build, "generated/stages.wgsl"), "utf8"), `
        var p: Particle;
        p.from_ = vec3f(1, 2, 3);
        p.to_ = vec3f(5, 2, 1);
        p.blend_ = 0.25;
        shuffle_move_(&p);
        results = array(p.position_.x, p.position_.y, p.position_.z, sine_(0.75), 0, 0, 0, 0);`, []);
    assert.deepEqual(results.slice(0, 4), [2, 2, 2.5, -1]);
});

await test("every operation gives what it should, from a block laid out as std140", onlyChromium, async (t) => {
    const folder = scratch(t);
    mkdirSync(join(folder, "motion"));
    put(folder, "motion/all.glsl", `
        struct Inner { float x; };
        struct Values { float x; Inner inner; float y; vec3 v; bool flag; vec2 pair; };
        layout(std140) uniform Block { Values V; };
        vec4 smooth_ones(float x) { return vec4(sin(x) + cos(x), pow(x, 1.5), atan(V.y, x), inversesqrt(x) + sqrt(abs(-x))); }
        vec4 exact_ones(inout Values own, int i)
        {
            own.flag = V.flag && !(own.flag || V.y <= V.x);
            uint u = uint(i) * 3u - 1u;
            int whole = -i / 2 + (-i >> 1) + int((u << 2 | 1u ^ u & 6u) >> 1) + int(u < 5u) + int(i < 0) + int(u == 20u) + int(V.y);
            float rounded = floor(V.y) + round(V.y) + nearest(V.y) + mix(min(V.x, V.y), max(V.x, V.y), 0.5) + float(u) + float(V.x == 2.0);
            return vec4(whole, rounded, uintBitsToFloat(floatBitsToUint(V.pair.y) + 0x800000u), V.inner.x + V.v.z + min(V.x, 1.0 / 0.0));
        }`);
    execFileSync(join(build, "motefx_generate"), [folder, folder, "language:ALL:motion/all.glsl"]);
    const results = await compute(t, readFileSync(join(folder, "stages.wgsl"), "utf8"), `
        var own: Values;
        let a = smooth_ones_(V_.x_);
        let b = exact_ones_(&own, 7);
        results = array(a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w + f32(own.flag_));`, [2, 0, 0, 0, 10, 0, 0, 0, 2.5, 0, 0, 0, 0, 0, 100, 1, 0, 7]);
    const expected = [Math.sin(2) + Math.cos(2), 2 ** 1.5, Math.atan2(2.5, 2), 1.5 * Math.SQRT2, -3 - 4 + 42 + 1 + 2, 6 + 2.25 + 21, 14, 113];
    results.forEach((value, i) => assert.ok(Math.abs(value - expected[i]) < 2e-3, `${i}: ${value}, not ${expected[i]}`));
});

await site.close();
