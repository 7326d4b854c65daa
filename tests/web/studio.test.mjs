// The studio's main path, and its files. The tests in studio-*.test.mjs run under `npm test all`.
import assert from "node:assert/strict";
import test from "node:test";
import { BLUE, glb, ORANGE, torus } from "./fixtures.mjs";
import { assertSameFrames, decoded, rendered, SHORT_SHOT, SMALL, startStudio } from "./studio.mjs";

const site = await startStudio();
const [ring, ball] = [glb(torus(16), ORANGE), glb(torus(16, 0), BLUE)];

await test("a shot outlasts a reload, and its MP4 has the frames that the command draws from its project", async (t) => {
    const studio = await site.open(t, SHORT_SHOT, { "ring.glb": ring });
    await studio.page.getByRole("searchbox").fill("background");
    await studio.button(/^Background #/).click();
    await studio.page.getByLabel("Hex code").fill("204060");
    await studio.page.keyboard.press("Enter");
    await studio.untilShown(([, , blue]) => blue > 60);
    await studio.reload();
    await studio.untilShown(([, , blue]) => blue > 60);
    const video = await studio.export("MP4", "360p", "24");
    t.diagnostic(`the largest difference is ${assertSameFrames(decoded(video), rendered(await studio.save(), SMALL, "--fps", 24), SMALL, 4)}`);
});

await test("a refused file changes nothing, and each error stays until its own file is mended", async (t) => {
    const studio = await site.open(t, { shape: "shape:cube" });
    await studio.drop({ "first.glb": ring.subarray(0, 200) });
    await studio.drop({ "second.blend": "BLENDER-v300", "ball.glb": ball });
    assert.deepEqual(await studio.shapes(), ["Cube", "ball.glb"]);
    const [first, second, ...others] = await studio.errors();
    assert.match(first, /^first\.glb/);
    assert.match(second, /^second\.blend.*export it as GLB or PNG$/);
    assert.deepEqual(others, []);
    await studio.drop({ "first.glb": ring });
    assert.deepEqual(await studio.errors(), [second]);
    await studio.page.keyboard.press("Control+z");
    assert.deepEqual(await studio.shapes(), ["Cube", "ball.glb"]);
    await studio.page.keyboard.press("Control+Shift+z");
    assert.deepEqual(await studio.shapes(), ["Cube", "ball.glb", "first.glb"]);
});

await site.close();
