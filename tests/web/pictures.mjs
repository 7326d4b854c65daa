// Opening a <mote-scene>, and measuring what it draws.
import assert from "node:assert/strict";

export const RENDERERS = ["points", "cpu"];

/** In the page: `scene` is the element, `frames(n)` waits, and `pixels()` is its settled picture. */
export const HELPERS = `<script type="module" src="/dist/motefx.js"></script><script>
const frames = async (count) => { while (count--) await new Promise(requestAnimationFrame); };
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const next = (type, target = scene) => new Promise((resolve) => target.addEventListener(type, resolve, { once: true }));

let drawn = 0;
let latest;
function noteFrame(canvas) {
    drawn++;
    latest = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d", { willReadFrequently: true });
    latest.drawImage(canvas, 0, 0);
}
const { drawArrays } = WebGL2RenderingContext.prototype;
WebGL2RenderingContext.prototype.drawArrays = function (...args) {
    drawArrays.apply(this, args);
    if (!this.getParameter(this.FRAMEBUFFER_BINDING)) noteFrame(this.canvas);
};
if (window.GPUCanvasContext) {
    let shown;
    const { getCurrentTexture } = GPUCanvasContext.prototype, { submit } = GPUQueue.prototype;
    GPUCanvasContext.prototype.getCurrentTexture = function () {
        shown = this.canvas;
        return getCurrentTexture.call(this);
    };
    GPUQueue.prototype.submit = function (commands) {
        submit.call(this, commands);
        if (shown) noteFrame(shown);
        shown = undefined;
    };
}
const { putImageData } = CanvasRenderingContext2D.prototype;
CanvasRenderingContext2D.prototype.putImageData = function (...args) {
    putImageData.apply(this, args);
    noteFrame(this.canvas);
};

/** Two frames, since one may have been on its way before the last change. */
async function pixels() {
    let failure;
    scene.addEventListener("error", (event) => failure = event.error);
    for (const goal = drawn + 2; drawn < goal; await frames(1)) {
        if (failure) throw failure;
        scene.lookFrom(0, 0);
    }
    const { width, height, data } = latest.getImageData(0, 0, latest.canvas.width, latest.canvas.height);
    return { width, height, data };
}
</script>`;

/** A page that must end with no uncaught error. */
export async function openPage(t, site, body, settings) {
    const page = await site.open(body, settings);
    t.after(async () => {
        await page.close();
        assert.deepEqual(page.problems, []);
    });
    return page;
}

export async function openScene(t, site, attributes, { prefix = "", suffix = "", ...settings } = {}) {
    const page = await openPage(t, site, `${HELPERS}${prefix}<mote-scene id="scene" ${attributes} count="4k" adaptive="false"></mote-scene>${suffix}`, settings);
    await page.evaluate("scene.ready");
    return page;
}

export const pictureOf = (page) => page.evaluate("pixels()");

/** The mean difference of premultiplied values, 0 to 255. */
export function difference(a, b) {
    assert.equal(a.data.length, b.data.length);
    const value = ({ data }, i) => i % 4 === 3 ? data[i] : data[i] * data[i | 3] / 255;
    return a.data.reduce((sum, _, i) => sum + Math.abs(value(a, i) - value(b, i)), 0) / a.data.length;
}

/** In dB, likewise. */
export function psnr(a, b) {
    assert.equal(a.data.length, b.data.length);
    const value = ({ data }, i) => i % 4 === 3 ? data[i] : data[i] * data[i | 3] / 255;
    return 10 * Math.log10(255 * 255 * a.data.length / a.data.reduce((sum, _, i) => sum + (value(a, i) - value(b, i)) ** 2, 0));
}

/** Of the covered area: its share of the picture, its middle and its spread, from 0 to 1, and its mean colour. */
export function measure({ width, height, data }) {
    const sums = { weight: 0, x: 0, y: 0, xx: 0, color: [0, 0, 0] };
    for (let i = 0; i < width * height; i++) {
        const [weight, x, y] = [data[4 * i + 3] / 255, (i % width + 0.5) / width, (Math.floor(i / width) + 0.5) / height];
        sums.weight += weight;
        sums.x += weight * x;
        sums.y += weight * y;
        sums.xx += weight * x * x;
        for (let k = 0; k < 3; k++) sums.color[k] += weight * data[4 * i + k];
    }
    const mean = (sum) => sum / sums.weight;
    const x = mean(sums.x);
    return { cover: sums.weight / (width * height), x, y: mean(sums.y), spread: Math.sqrt(mean(sums.xx) - x * x), color: sums.color.map(mean) };
}

export function assertNear(value, wanted, tolerance) {
    assert.ok(Math.abs(value - wanted) <= tolerance, `${value} is not within ${tolerance} of ${wanted}`);
}

export function assertBelow(value, limit) {
    assert.ok(value < limit, `${value} is not below ${limit}`);
}

export function assertMostly(picture, channel) {
    const { cover, color } = measure(picture);
    assertBelow(0.02, cover);
    assertBelow(Math.min(...color) + 30, Math.max(...color));
    assert.equal(color.indexOf(Math.max(...color)), ["red", "green", "blue"].indexOf(channel), `the colour is ${color}`);
}
