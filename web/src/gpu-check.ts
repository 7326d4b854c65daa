// Whether WebGL is worth using: it runs on a GPU, and gets a known result right.

/** Some Adreno drivers keep only 16 bits of a struct's members, and a particle is a struct. */
const SHARED_SOURCE = `#version 300 es
precision highp float;
precision highp int;
uniform uint word;
struct Probe { uint bits; float value; };
Probe stage(Probe p) { p.bits = p.bits * 3u; p.value += 1.0; return p; }
vec2 probed() {
    Probe p = stage(Probe(word, float(word >> 12)));
    return vec2(float(p.bits >> 24), mod(p.value, 256.0)) / 255.0;
}`;
const VERTEX = "flat out vec2 seen; void main() { seen = probed(); gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 1.0; }";
const FRAGMENT = "flat in vec2 seen; out vec4 color; void main() { color = vec4(seen, probed()); }";
const WORD = 0x2468ace1;

function computesCorrectly(gl: WebGL2RenderingContext): boolean {
    const program = gl.createProgram();
    for (const [kind, main] of [[gl.VERTEX_SHADER, VERTEX], [gl.FRAGMENT_SHADER, FRAGMENT]] as const) {
        const shader = gl.createShader(kind)!;
        gl.shaderSource(shader, `${SHARED_SOURCE}\n${main}`);
        gl.compileShader(shader);
        gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    gl.useProgram(program);
    gl.uniform1ui(gl.getUniformLocation(program, "word"), WORD);
    gl.drawArrays(gl.POINTS, 0, 1);
    const pixel = new Uint8Array(4);
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
    const expected = [(3 * WORD) >>> 24, ((WORD >> 12) + 1) % 256];
    return pixel.every((value, i) => value === expected[i % 2]);
}

/** Undefined if this kind of canvas has no WebGL at all. */
export function hasSoundGpu(canvas: OffscreenCanvas | HTMLCanvasElement): boolean | undefined {
    Object.assign(canvas, { width: 1, height: 1 });
    const open = (isFast: boolean) => (canvas as OffscreenCanvas).getContext("webgl2", { failIfMajorPerformanceCaveat: isFast, antialias: false });
    const fast = open(true);
    const gl = fast ?? open(false);
    if (!gl) return;
    const name: unknown = gl.getParameter(gl.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER);
    const drawsFloats = gl.getSupportedExtensions()?.some((extension) => /color_buffer_(half_)?float/.test(extension));
    const isSound = !!fast && !!drawsFloats && !/swiftshader|llvmpipe|software|basic render/i.test(String(name)) && computesCorrectly(gl);
    gl.getExtension("WEBGL_lose_context")?.loseContext();
    return isSound;
}
