// Builds the studio into dist-studio/, as static files that need nothing else. Its libraries are bundled here, so
// none is a dependency of the package. Run by itself, after a first whole build, it only bundles again.
import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { deflateRawSync } from "node:zlib";
import { buildSync } from "esbuild";
import { effects, options } from "./options.mjs";

const OUT = "dist-studio";
const FONTS = {
    "Inter Bold.ttf": "inter/700Bold/Inter_700Bold.ttf",
    "Inter.ttf": "inter/400Regular/Inter_400Regular.ttf",
    "Playfair Display.ttf": "playfair-display/700Bold/PlayfairDisplay_700Bold.ttf",
    "Bebas Neue.ttf": "bebas-neue/400Regular/BebasNeue_400Regular.ttf",
    "Pacifico.ttf": "pacifico/400Regular/Pacifico_400Regular.ttf",
};
const fontPath = (name) => `node_modules/@expo-google-fonts/${FONTS[name]}`;
const packed = (file) => deflateRawSync(readFileSync(file), { level: 9 }).toString("base64");

/** To the size of a card, from the left of those that are wider. */
function shrinkPictures(names) {
    const inputs = names.flatMap((name) => ["-i", `docs/images/${name}`]);
    const outputs = names.flatMap((name, i) => ["-map", `${i}`, "-vf", "scale=-2:315,crop='min(iw,560)':ih:0:0", "-q:v", "4", `${OUT}/gallery/${name}`]);
    execFileSync("ffmpeg", ["-v", "error", ...inputs, ...outputs]);
}

function copyGallery() {
    mkdirSync(`${OUT}/gallery`);
    const copy = (folder, name) => copyFileSync(`${folder}/${name}`, `${OUT}/gallery/${name}`);
    const examples = readdirSync("examples");
    const media = examples.filter((name) => /\.(svg|ogg)$/.test(name));
    const scenes = examples.filter((name) => name.endsWith(".json")).map((name) => name.slice(0, -5)).filter((name) => existsSync(`docs/images/${name}.jpg`));
    const presets = readdirSync("docs/images").filter((name) => name.startsWith("preset-"));
    for (const name of [...media, ...scenes.map((scene) => `${scene}.json`)]) copy("examples", name);
    for (const name of presets) copy("docs/images", name);
    shrinkPictures(scenes.map((scene) => `${scene}.jpg`));
    const ownEffects = readdirSync("examples/effects");
    for (const name of ownEffects) copy("examples/effects", name);
    for (const name of Object.keys(FONTS)) copyFileSync(fontPath(name), `${OUT}/gallery/${name}`);
    const filesOf = (scene) => media.filter((name) => readFileSync(`examples/${scene}.json`, "utf8").includes(`"${name}"`));
    return { GALLERY: scenes.map((name) => ({ name, files: filesOf(name) })), EXAMPLE_EFFECTS: ownEffects, STUDIO_FONTS: Object.keys(FONTS) };
}

/** It passes over visibility and instances' own transforms, so web/studio/intake/fbx.ts needs what it has parsed. */
function openFbxLoader(web) {
    const source = readFileSync("node_modules/three/examples/jsm/loaders/FBXLoader.js", "utf8").replaceAll("from '../", "from 'three/addons/");
    writeFileSync(`${web}/fbx-loader.js`, `${source}\nexport { connections, fbxTree, generateTransform, getEulerOrder };\n`);
    return resolve(web, "fbx-loader.js");
}

function licencesOf(inputs) {
    const folders = new Set(inputs.flatMap((path) => /^([^:]*\/)?node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
    return [...folders].sort().map((folder) => {
        const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
        const texts = readdirSync(folder).filter((file) => /^licen[cs]e/i.test(file)).map((file) => readFileSync(`${folder}/${file}`, "utf8"));
        return `${name} ${version} (${license}), whose source is the npm package of that name\n\n${texts.join("\n")}`;
    }).join(`\n${"-".repeat(80)}\n`);
}

/** `web` is the build's folder of that name. */
export function buildStudio(web) {
    rmSync(OUT, { recursive: true, force: true });
    mkdirSync(OUT);
    const RUNTIME_FILES = readdirSync("dist").filter((name) => /\.(js|wasm)$/.test(name) && !/^(three|react|fiber)\./.test(name));
    for (const name of RUNTIME_FILES) copyFileSync(`dist/${name}`, `${OUT}/${name}`);
    copyFileSync(`${web}/wasm/studio.wasm`, `${OUT}/studio.wasm`);
    for (const name of ["index.html", "icon.svg"]) copyFileSync(`web/studio/${name}`, `${OUT}/${name}`);
    writeFileSync(`${OUT}/page.json`, JSON.stringify({
        script: readFileSync(`${web}/page.js`, "utf8"), compiler: packed(`${web}/wasm/compiler.wasm`), sourceDrawing: packed(`${web}/wasm/page-source.wasm`),
        riding: packed(`${web}/wasm/page-riding.wasm`), webgpu: packed(`${web}/wasm/page-webgpu.wasm`), webgpuScript: packed(`${web}/page-webgpu.js`),
    }));

    const common = { bundle: true, minify: true, target: "es2022", tsconfig: "web/studio/tsconfig.json", logLevel: "warning" };
    const WORKER_SOURCE = buildSync({ ...common, entryPoints: ["web/src/worker/main.ts"], format: "iife", write: false }).outputFiles[0].text;
    const values = { ...copyGallery(), OPTION_TABLE: options, EFFECT_TABLE: effects, RUNTIME_FILES, WORKER_SOURCE };
    const { metafile } = buildSync({
        ...common, entryPoints: { studio: "web/studio/main.tsx" }, outdir: OUT, format: "esm", splitting: true, metafile: true, loader: { ".woff2": "file" },
        external: ["./webgl.js", "./webgpu.js"], alias: { "fbx-loader": openFbxLoader(web) }, nodePaths: ["node_modules"],
        define: Object.fromEntries(Object.entries(values).map(([name, value]) => [name, JSON.stringify(value)])),
    });
    writeFileSync(`${OUT}/licences.txt`, licencesOf([...Object.keys(metafile.inputs), ...Object.keys(FONTS).map(fontPath)]));
}

if (process.argv[1] === fileURLToPath(import.meta.url)) buildStudio("build/web");
