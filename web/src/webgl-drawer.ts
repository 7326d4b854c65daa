// The OpenGL ES calls of src/render/gl/api.h, on WebGL 2.
import type { Core, Functions } from "./core.js";
import { Drawer } from "./drawer.js";
import { failure } from "./error.js";

interface Program extends WebGLProgram {
    /** Until it is ready. */
    fence?: WebGLSync | null;
    /** Likewise, since a deleted shader has no log. */
    shaders: WebGLShader[];
    settings: (() => void)[];
    locations: Record<string, WebGLUniformLocation | null>;
}

/** These only move numbers. */
const PLAIN = "ActiveTexture BlendFuncSeparate ClearColor ColorMask DepthFunc DepthMask Disable Enable EnableVertexAttribArray RenderbufferStorageMultisample TexParameteri VertexAttribDivisor VertexAttribIPointer VertexAttribPointer Viewport";
const COMPLETION_STATUS = 0x91b1;
/** Where a driver cannot say that a program is linked, asking waits for it. A frame stops asking after this. */
const LONGEST_WAIT_MS = 10;

export class WebGlDrawer extends Drawer {
    /** Where the finished picture goes. */
    framebuffer: WebGLFramebuffer | null = null;
    corner = [0, 0];

    readonly #gl: WebGL2RenderingContext;
    readonly #parallel: boolean;
    /** These two are of the frame in hand. */
    #began = 0;
    #hasLinked = false;

    /** Make another after the context has been lost. */
    constructor(core: Core, gl: WebGL2RenderingContext) {
        super(core);
        this.#gl = gl;
        this.#parallel = !!gl.getExtension("KHR_parallel_shader_compile");
        const floats = gl.getExtension("EXT_color_buffer_float");
        gl.getExtension("EXT_color_buffer_half_float");
        Object.assign(core.imports, this.#calls());
        const [, largestPoint] = gl.getParameter(gl.ALIASED_POINT_SIZE_RANGE) as Float32Array | null ?? [1, 1];
        core.must("start_gl", core.copy(GLSL_BUNDLES), !!(floats && gl.getExtension("EXT_float_blend")), largestPoint, gl.getParameter(gl.MAX_TEXTURE_SIZE) as number | null ?? 4096);
    }

    stop(): void {
        this.core.call("stop_gl");
    }

    protected render(): void {
        this.#began = performance.now();
        this.#hasLinked = false;
        this.core.must("draw_gl", ...this.corner, this.layer);
    }

    #isReady(program: Program): boolean {
        const gl = this.#gl;
        if (!program.fence) return true;
        const isLate = !this.#parallel && performance.now() - this.#began > LONGEST_WAIT_MS && this.#hasLinked;
        if (!this.waits && (isLate || gl.getSyncParameter(program.fence, gl.SYNC_STATUS) !== gl.SIGNALED
            || (this.#parallel && !gl.getProgramParameter(program, COMPLETION_STATUS)))) return false;
        if (!gl.getProgramParameter(program, gl.LINK_STATUS) && !gl.isContextLost()) {
            const log = program.shaders.map((shader) => gl.getShaderInfoLog(shader)).find(Boolean) ?? gl.getProgramInfoLog(program);
            throw failure("graphics", `the graphics driver refused a shader: ${log?.trim()}`);
        }
        this.#hasLinked = true;
        gl.deleteSync(program.fence);
        program.fence = null;
        for (const shader of program.shaders.splice(0)) gl.deleteShader(shader);
        return true;
    }

    #calls(): Functions {
        const { core } = this;
        const gl = this.#gl;
        const byName = gl as unknown as Record<string, (...args: unknown[]) => unknown>;
        const objects = new Map<number, unknown>();
        let named = 0;
        let current: Program;

        const add = (object: unknown) => objects.set(++named, object) && named;
        const get = (name: number) => (objects.get(name) ?? null) as Program;
        const remove = (kind: string, name: number) => {
            byName[`delete${kind}`](get(name));
            objects.delete(name);
        };
        const locate = (name: number) => current.locations[name] ??= gl.getUniformLocation(current, objects.get(name) as string);
        const forward = (name: string) => byName[name[0].toLowerCase() + name.slice(1)].bind(gl);

        const calls: Functions = {
            glAttachShader: (program, shader) => {
                gl.attachShader(get(program), get(shader));
                get(program).shaders.push(get(shader));
            },
            glBindBufferBase: (target, index, buffer) => gl.bindBufferBase(target, index, get(buffer)),
            glBufferData: (target, size, at, usage) => at ? gl.bufferData(target, core.bytes(at, size), usage) : gl.bufferData(target, size, usage),
            glBufferSubData: (target, offset, size, at) => gl.bufferSubData(target, offset, core.bytes(at, size)),
            // The extensions promise it, and asking would wait for the GPU.
            glCheckFramebufferStatus: () => gl.FRAMEBUFFER_COMPLETE,
            glCompileShader: (shader) => gl.compileShader(get(shader)),
            glCreateProgram: () => add(Object.assign(gl.createProgram(), { shaders: [], settings: [], locations: {} })),
            glCreateShader: (kind) => add(gl.createShader(kind)),
            glDeleteProgram: (program) => {
                for (const shader of (get(program) as Program | null)?.shaders ?? []) gl.deleteShader(shader);
                remove("Program", program);
            },
            glDeleteShader: (shader) => objects.delete(shader),
            glFramebufferRenderbuffer: (target, slot, kind, buffer) => gl.framebufferRenderbuffer(target, slot, kind, get(buffer)),
            glFramebufferTexture2D: (target, slot, kind, texture, level) => gl.framebufferTexture2D(target, slot, kind, get(texture), level),
            glGetProgramiv: (_, __, out) => core.words(out, 1)[0] = 1,
            glGetUniformLocation: (_, name) => add(core.text(name)),
            glLinkProgram: (program) => {
                gl.linkProgram(get(program));
                get(program).fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
                gl.flush();
            },
            glShaderSource: (shader, count, parts) => gl.shaderSource(get(shader), Array.from(core.words(parts, count), (at) => core.text(at)).join("")),
            glTexImage2D: (target, level, stored, width, height, border, format, type, at) =>
                gl.texImage2D(target, level, stored, width, height, border, format, type, at ? core[type === gl.FLOAT ? "floats" : type === gl.UNSIGNED_INT ? "words" : "bytes"](at, 4 * width * height) : null),
            glTexSubImage2D: (target, level, x, y, width, height, format, type, at) =>
                gl.texSubImage2D(target, level, x, y, width, height, format, type, core.words(at, 4 * width * height)),
            glUniform1i: (name, value) => {
                const set = () => gl.uniform1i(locate(name), value);
                if (this.held) current.settings.push(set);
                else set();
            },
            glUseProgram: (program) => {
                current = get(program);
                if (!this.#isReady(current)) this.holdForShader();
                if (this.held) return;
                gl.useProgram(current);
                for (const set of current.settings.splice(0)) set();
            },
        };
        for (const name of PLAIN.split(" ")) calls[`gl${name}`] = forward(name);
        for (const name of ["BlitFramebuffer", "Clear", "DrawArrays", "DrawArraysInstanced", "DrawElementsInstanced"]) calls[`gl${name}`] = (...args) => this.held || forward(name)(...args);
        for (const kind of ["Buffer", "Framebuffer", "Renderbuffer", "Texture", "VertexArray"]) {
            calls[`glGen${kind}s`] = (_, out) => core.words(out, 1)[0] = add(byName[`create${kind}`]());
            calls[`glDelete${kind}s`] = (count, at) => core.words(at, count).forEach((name) => remove(kind, name));
            calls[`glBind${kind}`] = (...args) => {
                const object = objects.get(args.pop()!) ?? (kind === "Framebuffer" ? this.framebuffer : null);
                byName[`bind${kind}`](...args, object);
            };
        }
        return calls;
    }
}
