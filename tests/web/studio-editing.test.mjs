// The studio's controls, timeline and editor.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { options } from "../../web/build/options.mjs";
import { corpus, needsCorpus, put } from "../cli/motefx.mjs";
import { decoded, difference, rendered, SMALL, startStudio } from "./studio.mjs";

const site = await startStudio();
const TWO = { loop: false, shapes: ["shape:cube", "shape:torus"], lead: 1, duration: 2, hold: 1 };
const TINY = { width: 160, height: 90 };

const pixelsASecond = async ({ page }) => {
    const marks = await page.locator(".mark").evaluateAll((all) => all.map((mark) => [mark.getBoundingClientRect().x, parseFloat(mark.textContent)]));
    return (marks[1][0] - marks[0][0]) / marks[1][1];
};

/** Runs in the page. It leaves alone what opens a dialog, draws text, empties the project or takes long. */
async function editAtRandom(seed) {
    const random = () => (seed = (1664525 * seed + 1013904223) % 2 ** 32) / 2 ** 32;
    const oneOf = (list) => list[Math.floor(random() * list.length)];
    const avoided = /^(Play|Export|First|Project|New|Open|Save|Copy|Replace|Remove$|Undo$|A logo|A folder|Text|Add a tagline|Add music|Choose)|Particles|picture|Most in|Length/;
    for (let i = 0; i < 200; i++) {
        const area = oneOf([".tabs", ".inspector", ".inspector", ".inspector", ".inspector", ".shapes, .editor h2", ".timeline", ".transport"]);
        const part = oneOf([...document.querySelectorAll(`:is(${area}) :is(button, summary, select, [type=range], [type=radio], [type=checkbox])`)]
            .filter((found) => !avoided.test(found.ariaLabel ?? found.textContent)));
        if (part?.type === "range") Object.assign(part, { value: 200 * random() }).dispatchEvent(new Event("input"));
        else if (part?.options) Object.assign(part, { value: oneOf(part.options).value }).dispatchEvent(new Event("change"));
        else part?.click();
        const key = oneOf(["ArrowRight", "ArrowRight", "ArrowLeft", "Delete", "z"]);
        if (random() < 0.3 && i > 40) part?.dispatchEvent(new KeyboardEvent("keydown", { key, shiftKey: random() < 0.5, ctrlKey: key === "z", bubbles: true, cancelable: true }));
        await new Promise((resolve) => setTimeout(resolve, 20 * random()));
    }
}

await test("controls show the true state: a style keeps the colour, and the count follows the scene", async (t) => {
    const studio = await site.open(t, { shape: "shape:cube", color: "#ff0000", static: true });
    const slider = () => studio.control("Particles").getByRole("slider").inputValue();
    const shown = () => studio.control("Particles").getByRole("textbox").inputValue();
    assert.deepEqual([await shown(), await slider()], ["2k", "0"]);
    await studio.type("Particles", "4,000");
    assert.deepEqual([await shown(), await slider()], ["4k", "18"]);
    await studio.button("Sand").click();
    await studio.button("Background #17120e").waitFor();
    await studio.button("Look").click();
    await studio.control("Material").getByRole("radio", { name: "Glow" }).check();
    await studio.button("Colour #ff0000").waitFor();
    await studio.untilShown(([red, green]) => red > 1.5 * green);
    await studio.button("Reset Particles").click();
    assert.equal(await shown(), "1M");
});

await test("a refused value is not kept, and its error goes when it is mended", async (t) => {
    const studio = await site.open(t, TWO);
    await studio.type("Particles", "lots");
    assert.match(String(await studio.errors()), /^Particles/);
    assert.equal(await studio.control("Particles").getByRole("textbox").inputValue(), "2k");
    assert.equal((await studio.scene()).count, 2000);
    await studio.type("Particles", "3k");
    assert.deepEqual(await studio.errors(), []);

    await studio.settled();
    await studio.pick(async () => {
        await studio.page.getByRole("searchbox").fill("particle picture");
        await studio.button("Particle picture").click();
    }, { name: "dot.png", mimeType: "image/png", buffer: Buffer.from("no picture") });
    assert.match(String(await studio.errors()), /^Particle picturedot\.png: /);
    assert.equal(await studio.button("Particle picture").textContent(), "Choose…");
});

await test("search finds a control for each option that is not a list or the timeline", async (t) => {
    const studio = await site.open(t, TWO);
    const elsewhere = /^(preset|effect|solo|lead|rest|hold|start|audio|keys\..*|react\..*)$/;
    for (const { key, help } of options.filter((option) => !/Shape|Animation/.test(option.section) && !elsewhere.test(option.key))) {
        await studio.page.getByRole("searchbox").fill(key);
        assert.ok(await studio.page.locator(".inspector .control").count(), `${key}: ${help}`);
    }
    await studio.page.getByRole("searchbox").fill("zebra");
    await studio.page.getByText("No control has those words").waitFor();
});

await test("arrow keys on the closed menu add nothing, and a double click removes one shape", async (t) => {
    const studio = await site.open(t, { shapes: ["shape:cube", "shape:torus", "shape:knot"] });
    await studio.button("Add a shape").focus();
    for (const key of ["ArrowDown", "ArrowDown", "ArrowUp"]) await studio.page.keyboard.press(key);
    await studio.button("Cube").first().click();
    await studio.button("Remove").dblclick();
    assert.deepEqual(await studio.shapes(), ["Torus", "Knot"]);
});

await test("shapes are reordered and turned one by one, and have thumbnails", async (t) => {
    const studio = await site.open(t, { shapes: ["shape:cube", "shape:torus", "shape:knot"] });
    await studio.drag(studio.page.locator(".grip").first(), 0, 80);
    assert.deepEqual(await studio.shapes(), ["Torus", "Cube", "Knot"]);
    await studio.button("Move later").click();
    await studio.button("Tip over").click();
    assert.deepEqual((await studio.scene()).bodies[0].shapes, [{ shape: "shape:torus" }, { shape: "shape:knot" }, { shape: "shape:cube", rotation: [-90, 0, 0] }]);
    await studio.page.locator(".thumbnail img").nth(2).waitFor();
});

await test("a model's animations are offered by name", needsCorpus, async (t) => {
    const studio = await site.open(t, { shape: "Fox.glb", static: true }, { "Fox.glb": readFileSync(join(corpus, "gltf/Fox.glb")) });
    await studio.button("Fox.glb").first().click();
    await studio.page.getByRole("combobox", { name: "Animation" }).selectOption("Run");
    await studio.settled();
    assert.deepEqual((await studio.scene()).bodies[0].shapes, [{ shape: "Fox.glb", animate: true, animation: "Run" }]);
    assert.ok(decoded(await studio.export("PNG still", "360p")).equals(rendered(await studio.save(), SMALL, "--at", 0)));
});

await test("steps are dragged and stretched, and one drag is one undo", async (t) => {
    const studio = await site.open(t, TWO);
    assert.deepEqual(await studio.steps(), ["Morph, 1.00 to 3.00 s"]);
    await studio.drag(studio.page.locator(".step"), await pixelsASecond(studio) / 2);
    assert.deepEqual(await studio.steps(), ["Morph, 1.50 to 3.50 s"]);
    await studio.drag(studio.page.locator(".edge").last(), await pixelsASecond(studio));
    await studio.menu("Add a step", "Explode");
    assert.deepEqual(await studio.steps(), ["Morph, 1.50 to 4.50 s", "Explode, 5.50 to 7.50 s"]);
    for (let i = 0; i < 2; i++) await studio.button("Undo").click();
    assert.deepEqual(await studio.steps(), ["Morph, 1.50 to 3.50 s"]);
    await studio.button("Redo").click();
    await studio.button("Redo").click();
    await studio.control("Duration").getByRole("textbox").fill("0,5 s");
    await studio.page.locator(".step").first().click();
    assert.deepEqual(await studio.steps(), ["Morph, 1.50 to 4.50 s", "Explode, 5.50 to 6.00 s"]);
    for (let i = 0; i < 3; i++) await studio.button("Undo").click();
    await studio.drag(studio.page.locator(".end"), await pixelsASecond(studio));
    assert.match(await studio.page.textContent(".clock"), /5\.50 s/);
});

await test("a timeline that a style made plays the same once it is written out", async (t) => {
    const studio = await site.open(t);
    for (const preset of ["default", "logo", "snap", "sand", "classic-morph"]) {
        for (const shapes of [["shape:knot"], ["shape:knot", { shape: "shape:cube", turbulence: 0.2 }, "shape:torus"]]) {
            await studio.drop({ "a.json": JSON.stringify({ preset, shapes, count: 1000, sampling: "surface" }) });
            const before = rendered(await studio.save(), TINY, "--fps", 1);
            await studio.page.locator(".step").first().focus();
            for (const key of ["Shift+ArrowRight", "Shift+ArrowLeft"]) await studio.page.keyboard.press(key);
            assert.ok((await studio.scene()).bodies[0].timeline.length);
            assert.ok(difference(rendered(await studio.save(), TINY, "--fps", 1), before) < 0.01, `${preset} with ${shapes.length}`);
        }
    }
});

await test("keys are made at the playhead, and have curves", async (t) => {
    const studio = await site.open(t, TWO);
    await studio.button("Camera").click();
    await studio.button("Add a key for Zoom").click();
    await studio.page.keyboard.press("Shift+ArrowRight");
    await studio.page.keyboard.press("Shift+ArrowRight");
    await studio.type("Zoom", "4");
    await studio.button("Zoom key at 2.00 s").click();
    await studio.page.getByLabel("Way in").selectOption("linear");
    await studio.button("Close").click();
    await studio.page.keyboard.press("Shift+ArrowLeft");
    assert.equal(await studio.control("Zoom").getByRole("textbox").inputValue(), "2");
    await studio.drag(studio.button("Zoom key at 2.00 s"), await pixelsASecond(studio));
    await studio.button("Zoom key at 3.00 s").click();
    await studio.drag(studio.page.locator(".curve circle").first(), 30, -20);
    const [first, second] = (await studio.scene()).keys;
    assert.deepEqual([first, second.time, second.camera], [{ time: 0, camera: { zoom: 1 } }, 3, { zoom: 4 }]);
    assert.match(second.easing, /^cubic-bezier\(0\.[3-9]\d*, 0\.[3-9]\d*, 0\.75, 0\.75\)$/);
});

await test("a sound shows its waveform, its tempo is found, and steps snap to it", async (t) => {
    const studio = await site.open(t, TWO);
    const clicks = "aevalsrc='sin(2*PI*90*t)*exp(-14*mod(t+0.425,0.625))+0.02*random(0)':d=10";
    await studio.drop({ "drum.wav": execFileSync("ffmpeg", ["-v", "error", "-f", "lavfi", "-i", clicks, "-f", "wav", "-"]) });
    await studio.page.locator(".sound .lane path[d^=M]").waitFor();
    const { bpm, audio_start } = await studio.scene();
    assert.equal(bpm, 96);
    assert.ok(Math.abs(audio_start - 0.2) < 0.02, audio_start);
    await studio.drag(studio.page.locator(".step"), 0.85 * await pixelsASecond(studio));
    assert.deepEqual(await studio.steps(), ["Morph, 1.88 to 3.88 s"]);
    await studio.menu("Make something pulse", "Scale");
    await studio.settled();
    assert.deepEqual((await studio.scene()).bodies[0].react, [{ to: "bass", scale: 1.06 }]);
    await studio.button("Remove the sound").click();
    assert.deepEqual([await studio.errors(), await studio.page.locator(".sound").count()], [[], 0]);
});

await test("the view that is kept is the view that was seen", async (t) => {
    const studio = await site.open(t, { shape: "shape:figure", static: true, count: "20k" });
    const pixels = async () => {
        await studio.page.waitForTimeout(1000);
        return Buffer.from(await studio.page.locator(".picture canvas:first-child").evaluate((canvas) => [...canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data]));
    };
    const before = await pixels();
    await studio.drag(studio.page.locator(".frame"), 150, 60);
    await studio.page.mouse.wheel(0, -200);
    const turned = await pixels();
    await studio.button("Keep this view").click();
    const [moved, kept] = [difference(before, turned), difference(await pixels(), turned)];
    assert.ok(kept < moved / 10, `${kept} against ${moved}`);
});

await test("an effect's mistake is shown on its line, and outlasts a reload, while the last good text plays", async (t) => {
    const studio = await site.open(t, { ...TWO, loop: true, lead: 0 });
    const write = async (text) => {
        await studio.page.getByLabel("Effect code").click();
        await studio.page.keyboard.press("Control+a");
        await studio.page.keyboard.insertText(text);
    };
    await studio.button("Motion").click();
    await studio.menu("Write your own effect", "Leap");
    await studio.type("Lift", "0.2");
    await studio.page.keyboard.press("Escape");
    await studio.page.keyboard.press("Shift+ArrowRight");
    await write("void move(inout Particle p) {}\nvoid shade(inout Particle p) { p.color = vec3(0, 1, 0); }");
    await studio.untilShown(([red, green]) => green > 2 * red);
    await write("void move(inout Particle p)\n{\n    p.positon.y = 1.0;\n}");
    await studio.page.getByText(/^Line 3: .*positon/).waitFor();
    assert.match(await studio.page.textContent(".cm-lintRange-error"), /^\s*p\.positon/);
    await studio.untilShown(([red, green]) => green > 2 * red);
    await studio.reload();
    await studio.button("Motion").click();
    await studio.button("Edit its code").click();
    await studio.page.getByText(/^Line 3/).waitFor();
    assert.deepEqual(await studio.errors(), []);
});

await test("edits also reach a preview that WebGL draws", async (t) => {
    const studio = await site.open(t);
    await studio.page.evaluate(() => {
        const { getAttribute } = Element.prototype;
        Element.prototype.getAttribute = function (name) {
            return name === "renderer" ? "points" : getAttribute.call(this, name);
        };
    });
    await studio.drop({ "a.json": JSON.stringify({ ...TWO, count: 2000, background: "#000" }) });
    await studio.button(/^Background #/).click();
    await studio.button("#4ade9b").click();
    const canvas = studio.page.locator(".picture canvas:first-child");
    assert.ok(await canvas.evaluate((own) => !!own.getContext("webgl2")));
    const { x, y } = await canvas.boundingBox();
    const corner = async () => decoded(put(studio.folder, "corner.png", await studio.page.screenshot({ clip: { x: x + 20, y: y + 20, width: 2, height: 2 } })));
    for (let tries = 0; (await corner())[1] < 200; tries++) assert.ok(tries < 60, "the background stays as it was");
});

await test("a keyboard alone makes and exports a shot", async (t) => {
    const studio = await site.open(t, TWO);
    const { keyboard } = studio.page;
    async function tabTo(name) {
        for (let presses = 0; !await studio.page.evaluate((wanted) => (document.activeElement.ariaLabel ?? document.activeElement.textContent).startsWith(wanted), name); presses++) {
            assert.ok(presses < 80, `${name} cannot be reached`);
            await keyboard.press("Tab");
        }
    }
    await keyboard.press("Space");
    await studio.button("Pause").waitFor();
    await keyboard.press("Space");
    await tabTo("Add a shape");
    for (const key of ["Enter", "ArrowDown", "ArrowDown", "ArrowDown", "Enter"]) await keyboard.press(key, { delay: 200 });
    assert.deepEqual(await studio.shapes(), ["Cube", "Torus", "Figure"]);
    await tabTo("Particles");
    await keyboard.press("ArrowRight");
    assert.equal((await studio.scene()).count, 2100);
    await tabTo("Morph");
    await keyboard.press("ArrowRight");
    assert.equal((await studio.steps())[0], "Morph, 1.10 to 3.10 s");
    await keyboard.press("Control+e");
    await tabTo("PNG still");
    await keyboard.press("Enter");
    await tabTo("Export PNG");
    assert.match(await studio.download(() => keyboard.press("Enter")), /shot\.png$/);
});

await test("on a phone the picture stays in view, whichever panel is scrolled", async (t) => {
    const viewport = { width: 360, height: 700 };
    const studio = await site.open(t, TWO, {}, { viewport, isMobile: true, hasTouch: true });
    for (const name of ["Shapes", "Timeline", "Style", "Motion", "Look", "Camera", "Scene", "Sound"]) {
        await studio.page.locator(".tabs").getByRole("button", { name }).tap();
        await studio.page.locator(":is(.shapes, .inspector, .timeline) :is(button, summary):visible").last().scrollIntoViewIfNeeded();
        const { x, y, width, height } = await studio.page.locator(".frame").boundingBox();
        assert.ok(x >= 0 && y >= 0 && x + width <= viewport.width && y + height <= viewport.height && width > 300, name);
        assert.equal(await studio.page.evaluate((point) => document.elementFromPoint(...point).tagName, [x + width / 2, y + height / 3]), "CANVAS");
        assert.equal(await studio.page.evaluate("document.documentElement.scrollWidth"), viewport.width);
    }
});

await test("after random edits, the stage shows what the command draws from the project", async (t) => {
    for (const seed of process.env.MOTEFX_SEEDS?.split(",").map(Number) ?? [1, 2]) {
        const studio = await site.open(t, { ...TWO, loop: seed % 2 === 0 });
        await studio.page.evaluate(editAtRandom, seed);
        await studio.button("To the start").click();
        await studio.settled();
        const canvas = studio.page.locator(".picture canvas:first-child");
        for (let tries = 0, apart = Infinity; apart > 0; tries++) {
            assert.ok(tries < 20, `with seed ${seed} they differ by ${apart}`);
            const project = await studio.save();
            const { data, ...size } = await canvas.evaluate((own) => ({ width: own.width, height: own.height, data: [...own.getContext("2d").getImageData(0, 0, own.width, own.height).data] }));
            apart = Math.floor(difference(data, rendered(project, size, "--at", 0)) * 10) / 10;
        }
        await studio.page.close();
    }
});

await site.close();
