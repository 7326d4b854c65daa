// The docs' examples run, their generated parts are current, and the tree is as they describe it.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import test from "node:test";
import { models } from "../web/fixtures.mjs";
import { program, root, run, scratch } from "./motefx.mjs";

const read = (path) => readFileSync(join(root, path), "utf8");
const inFolder = (folder, ending) => readdirSync(join(root, folder), { recursive: true }).filter((name) => ending.test(name)).map((name) => join(folder, name));
const pages = ["README.md", ...inFolder("docs", /\.md$/)];
const blocks = pages.flatMap((page) => [...read(page).matchAll(/^```(\w+)\n([^]*?)^```/gm)].map(([, language, text]) => ({ page, language, text })));

/** Shell examples that build or install. */
const builds = ({ text }) => /^(\.\/dev |cmake |cc |CC=|npm )/.test(text);
const shellBlocks = blocks.filter(({ language }) => language === "sh");

/** Stands in for motefx: the same command made small, and with a file in place of a window. */
const shrinker = `#!/bin/sh
case " $* " in
*" options "* | *" --print-scene "*) ;;
*" -o - "*) set -- "$@" -n 300 --frames 0:2 ;;
*" --frames "*) set -- "$@" -n 300 --resolution 32x18 ;;
*" -o "*) set -- "$@" --resolution 32x18 --fps 1; case " $* " in *".mote -"*) ;; *) set -- "$@" -n 300 ;; esac ;;
*) set -- "$@" -n 300 --resolution 32x18 -o window.png ;;
esac
exec "$MOTEFX" "$@"
`;

function workshop(t) {
    const folder = scratch(t);
    mkdirSync(join(folder, "bin"));
    writeFileSync(join(folder, "bin/motefx"), shrinker, { mode: 0o755 });
    cpSync(join(root, "examples"), join(folder, "examples"), { recursive: true });
    cpSync(join(root, "examples/star.svg"), join(folder, "logo.svg"));
    writeFileSync(join(folder, "fox.glb"), Object.values(models())[0]);
    writeFileSync(join(folder, "statue.obj"), "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    writeFileSync(join(folder, "shot.json"), '{"shape": "shape:cube"}');
    return folder;
}

test("every shell example that uses the program runs", (t) => {
    for (const { page, text } of shellBlocks.filter((block) => !builds(block))) {
        const cwd = workshop(t);
        const env = { ...process.env, MOTEFX: program, PATH: `${join(cwd, "bin")}:${process.env.PATH}`, SLURM_ARRAY_TASK_ID: "3" };
        const result = spawnSync("bash", ["-euo", "pipefail", "-c", text.replaceAll("build/motefx", "motefx")], { cwd, env });
        assert.equal(result.status, 0, `${page}:\n${text}${result.stderr}`);
    }
});

test("every shell example that builds runs, in a fresh copy", { skip: !process.env.MOTEFX_TEST_ALL && "too slow; ./dev test all runs it" }, async (t) => {
    const home = scratch(t), cwd = join(home, "motefx");
    const files = String(spawnSync("git", ["ls-files", "-z"], { cwd: root }).stdout).split("\0").filter(Boolean);
    for (const file of files) cpSync(join(root, file), join(cwd, file));
    cpSync(join(root, "examples/c/evaluate.c"), join(cwd, "evaluate.c"));
    mkdirSync(join(home, "bin"));
    // Installing a package is only rehearsed.
    writeFileSync(join(home, "bin/sudo"), '#!/bin/sh\nexec "$@" --simulate\n', { mode: 0o755 });
    const env = { ...process.env, HOME: home, PATH: `${join(home, "bin")}:${process.env.PATH}`, PKG_CONFIG_PATH: join(home, ".local/lib/pkgconfig") };
    for (const { page, text } of shellBlocks.filter(builds)) {
        await t.test(`${page}: ${text.split("\n")[0]}`, () => {
            // `./dev test` is what runs this.
            const script = text.replace(/^\.\/dev test\b.*/m, "").replace(/-max_total_time=\d+/, "-max_total_time=3");
            const result = spawnSync("bash", ["-euo", "pipefail", "-c", script], { cwd, env, maxBuffer: 1 << 28 });
            assert.equal(result.status, 0, `${text}${String(result.stdout).slice(-2000)}${String(result.stderr).slice(-2000)}`);
        });
    }
    for (const video of ["crumble", "morph"]) assert.ok(readFileSync(join(cwd, `out/${video}.mp4`)).length > 100_000, video);
});

test("every scene in the docs and in examples/ plays, and fits the schema", async (t) => {
    const { default: Ajv } = await import("ajv");
    const fits = new Ajv().compile(JSON.parse(read("schema/scene.json")));
    const cwd = workshop(t);
    const files = [...inFolder("examples", /\.json$/), "tests/scene/version-1.json"];
    for (const text of [...files.map(read), ...blocks.filter(({ language }) => language === "json").map((block) => block.text)]) {
        writeFileSync(join(cwd, "examples/next.json"), text);
        const picture = run(["play", "examples/next.json", "-n", 500, "--resolution", "48x27", "--at", 2, "-o", "-"], { cwd });
        assert.ok(picture.filter((value, i) => value !== picture[i % 4]).length > 50, text);
        assert.ok(fits(JSON.parse(text)), JSON.stringify(fits.errors));
        assert.ok(fits(JSON.parse(run(["play", "examples/next.json", "--print-scene"], { cwd }))), JSON.stringify(fits.errors));
    }
    for (const wrong of [{ blom: 1 }, { bodies: [{ bloom: 1 }] }, { look: "matt" }, { camera: { fov: 999 } }, { timeline: ["melt"] }]) assert.ok(!fits(wrong));
    for (const file of inFolder("examples", /\.json$/)) assert.ok(read("docs/gallery.md").includes(file), file);
});

test("the library page quotes an example that is built", () => {
    const squeezed = (text) => text.replace(/\s/g, "");
    for (const { text } of blocks.filter(({ page, language }) => page === "docs/library.md" && language === "c"))
        assert.ok(squeezed(read("examples/c/evaluate.c")).includes(squeezed(text)));
});

test("the generated pages are current; ./dev docs remakes them", () => {
    assert.equal(read("docs/options.md"), String(run(["reference", "markdown"])));
    assert.equal(read("schema/scene.json"), String(run(["reference", "schema"])));
});

test("links lead somewhere, and the README lists every page", () => {
    for (const page of pages) {
        for (const [, target] of read(page).matchAll(/\]\((?!https?:|#)([^)#]+)/g)) assert.ok(existsSync(join(root, dirname(page), target)), `${page}: ${target}`);
        assert.ok(page === "README.md" || read("README.md").includes(`(${page})`), page);
    }
});

test("folders match the architecture page, and include only those above them", () => {
    const order = [...read("docs/architecture.md").matchAll(/^\| `src\/(\w+)\/`/gm)].map(([, name]) => name);
    assert.deepEqual(readdirSync(join(root, "src")).sort(), [...order].sort());
    for (const file of inFolder("src", /\.(c|h|cpp|def)$/))
        for (const [, folder] of read(file).matchAll(/^#include "(\w+)\//gm))
            assert.ok(order.indexOf(folder) <= order.indexOf(file.split("/")[1]), `${file} includes ${folder}`);
});

test("the core and GL libraries reach the system only through src/os", () => {
    const standard = /^(motefx\/.*|GL\/.*|.*intrin\.h|wasm_simd128\.h|(std\w+|string|math|float|limits|ctype|assert|inttypes)\.h)$/;
    for (const file of inFolder("src", /\.[ch]$/).filter((name) => !/^src\/(os|write|native|cli)\//.test(name)))
        for (const [, header] of read(file).matchAll(/^#include <(.*)>/gm)) assert.match(header, standard, file);
});

test("no files of src/sample include each other in a circle", () => {
    const moduleOf = (path) => /(\w+)\.[ch]$/.exec(path)[1];
    const needs = new Map();
    for (const file of inFolder("src/sample", /\.[ch]$/)) {
        const others = Array.from(read(file).matchAll(/^#include "(sample\/.*)"/gm), ([, header]) => moduleOf(header));
        needs.set(moduleOf(file), [...needs.get(moduleOf(file)) ?? [], ...others.filter((other) => other !== moduleOf(file))]);
    }
    const visit = (path) => needs.get(path.at(-1)).forEach((next) => {
        assert.ok(!path.includes(next), [...path, next].join(" > "));
        visit([...path, next]);
    });
    for (const name of needs.keys()) visit([name]);
});
