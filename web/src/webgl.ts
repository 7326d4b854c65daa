// webgl.js, which only a page that draws through WebGL fetches. Browsers keep only 8 to 16 contexts a page, so later
// elements share one and copy their pictures out.
import { resize, type Surface } from "./drawer.js";
import type { Trouble } from "./surfaces.js";
import { WebGlDrawer } from "./webgl-drawer.js";

export { WebGlDrawer };

/** The rest are left for the page's other uses. */
const MOST_OWNED = 4;

interface Context {
    gl: WebGL2RenderingContext;
    /** Before drawing a picture of this size at the context's bottom left. */
    begin: (width: number, height: number) => void;
    /** After it has been drawn. */
    present: () => void;
    close: () => void;
}

let owned = 0;
let sharers = 0;
let shared: WebGL2RenderingContext | null = null;

const contextOf = (canvas: HTMLCanvasElement) => canvas.getContext("webgl2", { antialias: false, depth: false });
const release = (gl: WebGL2RenderingContext) => gl.getExtension("WEBGL_lose_context")?.loseContext();

function ownContext(canvas: HTMLCanvasElement): Context | undefined {
    const gl = contextOf(canvas);
    if (!gl) return;
    owned++;
    return {
        gl,
        begin: (width, height) => resize(canvas, width, height),
        present: () => undefined,
        close() {
            owned--;
            release(gl);
        },
    };
}

function sharedContext(canvas: HTMLCanvasElement): Context | undefined {
    const gl = shared ??= contextOf(document.createElement("canvas"));
    if (!gl) return;
    sharers++;
    return {
        gl,
        begin(width, height) {
            resize(canvas, width, height);
            resize(gl.canvas, Math.max(gl.canvas.width, width), Math.max(gl.canvas.height, height));
            gl.bindFramebuffer(gl.FRAMEBUFFER, null);
            gl.colorMask(true, true, true, true);
            gl.clearColor(0, 0, 0, 0);
            gl.clear(gl.COLOR_BUFFER_BIT);
        },
        present() {
            const context = Object.assign(canvas.getContext("2d")!, { globalCompositeOperation: "copy" });
            context.drawImage(gl.canvas, 0, canvas.height - gl.canvas.height);
        },
        close() {
            if (--sharers) return;
            shared = null;
            release(gl);
        },
    };
}

/** Undefined where there is no WebGL 2. */
export function openSurface(canvas: HTMLCanvasElement, trouble: Trouble): Surface | undefined {
    const context = owned < MOST_OWNED ? ownContext(canvas) : sharedContext(canvas);
    if (!context) return;
    const { gl } = context;
    const life = new AbortController();
    let drawer: WebGlDrawer | undefined;
    gl.canvas.addEventListener("webglcontextlost", (event) => event.preventDefault(), life);
    gl.canvas.addEventListener("webglcontextrestored", () => {
        drawer = undefined;
        trouble();
    }, life);
    return {
        part: "webgl",
        mostPixels: Infinity,
        drawer: (core) => gl.isContextLost() ? undefined : drawer ??= new WebGlDrawer(core, gl),
        begin: context.begin,
        present: context.present,
        close() {
            life.abort();
            drawer?.stop();
            context.close();
        },
    };
}
