// An instance of the C core. Parts of its module are split off, and are linked in when first needed.
import { errorKinds, failure, type MoteError } from "./error.js";

export type Functions = Record<string, (...args: number[]) => unknown>;
export type Argument = number | boolean | string;
export type ModuleSource = (name: string) => Promise<WebAssembly.Module>;

type Exports = Functions & { memory: WebAssembly.Memory; __stack_pointer: WebAssembly.Global };

/** The namespace of the imports that stand in for a part's functions: see web/build/link.mjs. */
const PART_PREFIX = "part.";

/** Does work that calls C, again each time that it had to stop for a part of the module. */
export async function patiently<T>(work: () => T): Promise<T> {
    for (;;) {
        try {
            return work();
        } catch (thrown) {
            if (!(thrown instanceof Promise)) throw thrown;
            await thrown;
        }
    }
}

export class Core {
    /** What C can call. More may be added at any time before it does. */
    readonly imports: Functions = {
        give: (at, size) => this.parcels.push(this.bytes(at, size).slice().buffer),
        take: (at) => this.bytes(at).set(new Uint8Array(this.parcels.shift()!)),
        next_size: () => this.parcels[0].byteLength,
        require: (part) => this.#require(this.text(part)),
    };

    /** The queue that page_give adds to and page_take empties. */
    parcels: ArrayBuffer[] = [];

    readonly #source: ModuleSource;
    /** The parts that are not linked yet, each with its attempt if there is one. */
    readonly #absent = new Map<string, Promise<void> | undefined>();
    #exports!: Exports;

    constructor(source: ModuleSource) {
        this.#source = source;
    }

    async start(): Promise<this> {
        const module = await this.#source("motefx");
        const imports: Record<string, Functions> = {};
        for (const { module: space, name } of WebAssembly.Module.imports(module)) {
            const part = space.startsWith(PART_PREFIX) && space.slice(PART_PREFIX.length);
            if (part) this.#absent.set(part, undefined);
            (imports[space] ??= {})[name] = part ? () => this.#require(part) : (...args) => this.imports[name](...args);
        }
        this.#exports = (await WebAssembly.instantiate(module, imports)).exports as Exports;
        this.must("start");
        return this;
    }

    has(part: string): boolean {
        return !this.#absent.has(part);
    }

    /** Links a part, which puts its functions in the table in place of those that stood in for them. */
    async need(part: string): Promise<void> {
        if (!this.#absent.has(part)) return;
        const linking = this.#absent.get(part) ?? this.#source(part).then(async (module) => {
            await WebAssembly.instantiate(module, { primary: this.#exports });
            this.#absent.delete(part);
        }, (error: unknown) => {
            this.#absent.set(part, undefined);
            throw error;
        });
        this.#absent.set(part, linking);
        return linking;
    }

    /** C cannot wait, so its call is abandoned by throwing the promise of the part. The caller may try again. */
    #require(part: string): void {
        // eslint-disable-next-line @typescript-eslint/only-throw-error
        if (this.#absent.has(part)) throw this.need(part);
    }

    bytes(at: number, size?: number): Uint8Array<ArrayBuffer> {
        return new Uint8Array(this.#exports.memory.buffer, at, size);
    }

    words(at: number, count: number): Uint32Array {
        return new Uint32Array(this.#exports.memory.buffer, at, count);
    }

    floats(at: number, count: number): Float32Array {
        return new Float32Array(this.#exports.memory.buffer, at, count);
    }

    text(at: number, size = this.bytes(at).indexOf(0)): string {
        return new TextDecoder().decode(this.bytes(at, size));
    }

    /** A copy in C's memory, followed by a zero. */
    copy(data: string | ArrayBufferView): number {
        const view = typeof data === "string" ? new TextEncoder().encode(data) : data;
        const at = this.must("allocate", view.byteLength + 1);
        this.bytes(at).set(new Uint8Array(view.buffer, view.byteOffset, view.byteLength));
        return at;
    }

    call(name: string, ...args: Argument[]): number {
        if (!(name in this.#exports)) throw failure("unsupported", "an exported page plays only the shapes that it was made with");
        const numbers = args.map((arg) => typeof arg === "string" ? this.copy(arg) : +arg);
        const stack = this.#exports.__stack_pointer;
        const top: unknown = stack.value;
        try {
            return this.#exports[name](...numbers) as number;
        } finally {
            stack.value = top;
            args.forEach((arg, i) => typeof arg === "string" && this.#exports.release(numbers[i]));
        }
    }

    /** For functions that give zero on failure. */
    must(name: string, ...args: Argument[]): number {
        const result = this.call(name, ...args);
        if (!result) throw failure(errorKinds[this.call("error_kind")], this.text(this.call("error_message")));
        return result;
    }

    /** Reports a failure to C, from a function that it called. */
    fail(error: MoteError): void {
        this.call("fail", errorKinds.indexOf(error.kind), error.message);
    }
}
