// What the studio makes of the files that it is given.
import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { strFromU8, zipSync } from "fflate";
import { corpus, needsCorpus, put, root, run, scratch } from "../cli/motefx.mjs";
import { BLUE, glb, ORANGE, png, torus } from "./fixtures.mjs";
import { difference, rendered, startStudio, unzipped } from "./studio.mjs";

const site = await startStudio();
const [ring, ball] = [glb(torus(16), ORANGE), glb(torus(16, 0), BLUE)];
const CUBE = { shape: "shape:cube" };
const TINY = { width: 160, height: 90 };

const OBJ = "mtllib card.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n";
const MTL = "newmtl a\nKd 1 1 1\nmap_Kd maps\\skin.png\n";
const PLY = "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\nend_header\n0 0 0\n1 0 0\n0 1 0\n";
const flat = (color) => png(4, 4, () => color);
const picture = png(16, 16, (x, y) => Math.hypot(x - 8, y - 8) < 6 ? BLUE : [0, 0, 0, 0]);

/** Whether the command draws that shape of the project more red than blue. */
function isRed(project, name) {
    const frame = rendered(project, TINY, "--at", 0, "--set", "static=true", "--set", `bodies.0.shapes.0=${project}/${name}`);
    return frame.reduce((sum, value, i) => sum + [value, 0, -value, 0][i % 4], 0) > 0;
}

await test("a logo starts a reveal, and takes the place of a style's sample", async (t) => {
    const studio = await site.open(t);
    await studio.drop({ "mark.png": picture });
    assert.deepEqual(await studio.steps(), ["Reveal, 0.00 to 4.00 s"]);
    await studio.button("First screen").click();
    await studio.button("Gather").click();
    await studio.button("Use your own").waitFor();
    await studio.drop({ "ring.glb": ring });
    assert.deepEqual(await studio.shapes(), ["ring.glb"]);
});

await test("a first file keeps the shapes that were added, and text keeps a scene file", async (t) => {
    const studio = await site.open(t, { ...CUBE, bloom: 3, timeline: ["crumble", "rebuild"] });
    await studio.menu("Add a shape", "Text");
    await studio.page.getByLabel("Words").waitFor();
    await studio.drop({ "ring.glb": ring });
    assert.deepEqual(await studio.shapes(), ["Cube", "Hello", "ring.glb"]);
    const { bloom, bodies } = await studio.scene();
    assert.equal(bloom, 3);
    assert.deepEqual(bodies[0].timeline.slice(0, 2), [{ effect: "crumble" }, { effect: "rebuild" }]);
    assert.equal(await studio.page.locator(".step", { hasText: "to ring.glb" }).count(), 1);
});

await test("two files of one name are two models, and the same file can be picked again", async (t) => {
    const studio = await site.open(t, CUBE);
    await studio.drop([["a.glb", ring], ["A.glb", ball]]);
    const path = put(studio.folder, "b.glb", ring);
    for (let i = 0; i < 2; i++) await studio.pick(() => studio.menu("Add a shape", /logo/), path);
    assert.deepEqual(await studio.shapes(), ["Cube", "a.glb", "A 2.glb", "b.glb", "b 2.glb"]);
    const project = await studio.save();
    assert.deepEqual([isRed(project, "a.glb"), isRed(project, "A 2.glb")], [true, false]);
});

await test("a picture beside an OBJ or a PLY is a shape, and a texture that comes later is not", async (t) => {
    const studio = await site.open(t, CUBE);
    await studio.drop({ "dots.ply": PLY, "one.png": picture });
    await studio.drop({ "card.obj": OBJ, "card.mtl": MTL, "two.png": picture });
    await studio.button(/^card\.zip/).click();
    await studio.page.getByText("It lacks skin.png").waitFor();
    await studio.reload();
    await studio.page.getByLabel("It lacks files").waitFor();
    await studio.drop({ "skin.png": flat(ORANGE) });
    assert.deepEqual(await studio.shapes(), ["Cube", "dots.ply", "one.png", "card.zip", "two.png"]);
    assert.equal(await studio.page.getByLabel("It lacks files").count(), 0);
    assert.ok(isRed(await studio.save(), "card.zip"));
});

await test("what was done to a file is said in the studio's own words", async (t) => {
    const studio = await site.open(t, CUBE);
    await studio.drop({ "part.stl": "solid a\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 1\nendloop\nendfacet\nendsolid a\n" });
    await studio.page.getByText("“Upright axis: Y” leaves it as stored").waitFor();
});

await test("in a folder or a zip, each model has its own textures", async (t) => {
    const studio = await site.open(t, CUBE);
    const kit = (color) => ({ "card.obj": OBJ, "card.mtl": MTL, "maps/skin.png": flat(color), "preview.png": picture, "card.ply": PLY, "licence.txt": "Free" });
    for (const [name, color] of Object.entries({ warm: ORANGE, cold: BLUE })) {
        mkdirSync(join(studio.folder, "kits", name, "maps"), { recursive: true });
        for (const [path, content] of Object.entries(kit(color))) put(join(studio.folder, "kits", name), path, content);
    }
    await studio.pick(() => studio.menu("Add a shape", "A folder"), join(studio.folder, "kits"));
    const session = await studio.page.context().newCDPSession(studio.page);
    const data = { items: [], files: [join(studio.folder, "kits/cold")], dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"]) await session.send("Input.dispatchDragEvent", { type, x: 400, y: 200, data });
    await studio.button("card 3.zip").waitFor();
    await studio.drop({ "kit.zip": zipSync(Object.fromEntries(Object.entries(kit(ORANGE)).map(([path, content]) => [path, Buffer.from(content)]))) });
    assert.deepEqual(await studio.shapes(), ["Cube", "card.zip", "card 2.zip", "card 3.zip", "card 4.zip"]);
    assert.deepEqual(await studio.errors(), []);
    const project = await studio.save();
    assert.notEqual(isRed(project, "card.zip"), isRed(project, "card 2.zip"));
    assert.deepEqual([isRed(project, "card 3.zip"), isRed(project, "card 4.zip")], [false, true]);
});

await test("an FBX's hidden objects, colliders and coarser levels of detail are left out", async (t) => {
    const fbx = (names) => [
        "; FBX 7.4.0 project file", "FBXHeaderExtension:  {", "\tFBXVersion: 7400", "}", "Objects:  {",
        ...names.flatMap((name, i) => [
            `\tModel: ${i + 1}, "Model::${name}", "Mesh" {`, "\t\tVersion: 232",
            "\t\tProperties70:  {", `\t\t\tP: "Visibility", "Visibility", "", "A",${name === "Hidden" ? 0 : 1}`, "\t\t}", "\t}",
            `\tGeometry: ${i + 101}, "Geometry::", "Mesh" {`, "\t\tVertices: *9 {", `\t\t\ta: ${2 * i},0,0,${2 * i + 1},0,0,${2 * i},1,0`, "\t\t}",
            "\t\tPolygonVertexIndex: *3 {", "\t\t\ta: 0,1,-3", "\t\t}", "\t}",
        ]),
        "}", "Connections:  {", ...names.flatMap((_, i) => [`\tC: "OO",${i + 1},0`, `\tC: "OO",${i + 101},${i + 1}`]), "}", "",
    ].join("\n");
    const studio = await site.open(t, CUBE);
    await studio.drop({ "rock.fbx": fbx(["Rock_LOD1", "Rock_LOD0", "UCX_Rock", "Hidden", "Moss"]) });
    const model = put(scratch(t), "rock.glb", unzipped(await studio.save())["rock.glb"]);
    assert.equal(JSON.parse(run(["info", model, "--json"])).triangles, 2);
});

await test("FBX is read as the command reads it, and only then is its loader fetched", needsCorpus, async (t) => {
    const studio = await site.open(t, { ...CUBE, static: true, count: "20k", color: "#fff", lighting: 0, camera: { azimuth: 20 } });
    const fetched = () => studio.page.evaluate(() => performance.getEntriesByType("resource").some(({ name }) => name.includes("fbx")));
    assert.equal(await fetched(), false);
    await studio.button("Cube").first().click();
    for (const name of ["blender_suzanne_transform.fbx", "kenney_character.fbx", "max_instances_zup.fbx", "maya_pivots_ascii.fbx"]) {
        await studio.pick(() => studio.button("Replace with a file").click(), join(corpus, "fbx", name));
        assert.deepEqual(await studio.shapes(), [name.replace("fbx", "glb")]);
        const project = await studio.save();
        const apart = difference(rendered(project, TINY, "--at", 0), rendered(project, TINY, "--at", 0, "--set", `bodies.0.shapes.0=${join(corpus, "fbx", name)}`));
        t.diagnostic(`${name}: ${apart}`);
        assert.ok(apart < 4, `${name} differs by ${apart}`);
    }
    assert.ok(await fetched());
    await studio.drop({ "bad.fbx": "not a model" });
    assert.match(String(await studio.errors()), /^bad\.fbxIt is damaged/);
});

await test("each example is the same scene after passing through the studio", async (t) => {
    const studio = await site.open(t);
    const examples = join(root, "examples");
    const media = Object.fromEntries(readdirSync(examples).filter((name) => /\.(svg|ogg)$/.test(name)).map((name) => [name, readFileSync(join(examples, name))]));
    for (const [name, content] of Object.entries(media)) put(studio.folder, name, content);
    for (const name of readdirSync(examples).filter((file) => file.endsWith(".json"))) {
        const text = String(run(["play", name, "-n", 1500, "--print-scene"], { cwd: examples }));
        await studio.drop({ [name]: text, ...media });
        assert.deepEqual(await studio.errors(), []);
        const frames = (scene) => rendered(scene, TINY, "--fps", 1);
        assert.ok(frames(await studio.save()).equals(frames(put(studio.folder, name, text))), name);
    }
});

await test("a project opens again whole", async (t) => {
    const effect = readFileSync(join(root, "examples/effects/leap.glsl"));
    const first = await site.open(t, { shapes: ["ring.glb", "shape:cube"], effect: "fx/leap.glsl", param: { lift: 1 } }, { "ring.glb": ring, "leap.glsl": effect });
    await first.page.getByRole("radio", { name: "9:16" }).check();
    const project = await first.save();
    const second = await site.open(t);
    await second.drop({ "renamed.motefx": readFileSync(project) });
    assert.deepEqual(unzipped(await second.save()), unzipped(project));
    assert.equal(JSON.parse(strFromU8(unzipped(project)["studio.json"])).frame, "9:16");
});

await test("opening another scene loses no work, even after a reload", async (t) => {
    const studio = await site.open(t, { shape: "ring.glb" }, { "ring.glb": ring });
    await studio.drop({ "other.json": JSON.stringify({ ...CUBE, count: 1000 }) });
    await studio.reload();
    await studio.button("First screen").click();
    await studio.button(/^shot/).click();
    await studio.untilShown(([red, , blue]) => red > blue);
    assert.deepEqual(await studio.shapes(), ["ring.glb"]);
    await studio.button("First screen").click();
    studio.page.on("dialog", (dialog) => dialog.accept());
    await studio.button("Delete other").click();
    await studio.page.getByText("Your earlier work").waitFor({ state: "detached" });
});

await test("a scene that lacks its files, or has a mistake, is refused by name", async (t) => {
    const studio = await site.open(t, CUBE);
    await studio.drop({ "a.json": JSON.stringify({ shapes: ["fox.glb", "logo.svg"] }) });
    await studio.drop({ "b.json": "\ufeff{ // a comment\r\n \"shape\": \"shape:knot\", \"colour\": \"red\", }" });
    const [lacking, mistaken] = await studio.errors();
    assert.match(lacking, /^a\.jsonIt needs fox\.glb, logo\.svg/);
    assert.match(mistaken, /^b\.json.*did you mean "color"/);
    assert.deepEqual(await studio.shapes(), ["Cube"]);
});

await test("a scene with no files fits in a link", async (t) => {
    const scene = { shapes: ["text:Ça \"va\" #1", "shape:cube"], effect: "leap.glsl" };
    const first = await site.open(t, scene, { "leap.glsl": readFileSync(join(root, "examples/effects/leap.glsl")) }, { permissions: ["clipboard-read", "clipboard-write"] });
    await first.menu("Add a shape", "Text");
    await first.page.getByLabel("Words").waitFor();
    await first.menu("Project", "Copy link");
    await first.page.getByText("Copied").waitFor();
    const address = await first.page.evaluate(() => navigator.clipboard.readText());
    const second = await site.open(t, undefined, {}, { address });
    assert.deepEqual(unzipped(await second.save()), unzipped(await first.save()));
    assert.doesNotMatch(second.page.url(), /#/);
    await second.page.goto(address.slice(0, -40));
    await second.page.getByText("It is cut off").waitFor();
    await first.drop({ "ring.glb": ring });
    await first.menu("Project", "Copy link");
    assert.match(String(await first.errors()), /cannot hold ring\.glb/);
});

await site.close();
