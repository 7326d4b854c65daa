// An instance of the C core, and the side modules that are linked into it when first needed.
import { errorKinds, failure, type MoteError } from "./error.js";

export type Functions = Record<string, (...args: number[]) => unknown>;
export type Argument = number | boolean | string;
export type ModuleSource = (name: string) => Promise<WebAssembly.Module>;

const MESSAGE_SIZE = 508;

export class Core {
    /** Everything that C can call or be called by, by name. */
    readonly functions: Functions = {
        give: (at, size) => this.parcels.push(this.bytes(at, size).slice().buffer),
        take: (at) => {
            const parcel = new Uint8Array(this.parcels[0] ?? 0);
            if (at && this.parcels.shift()) this.bytes(at).set(parcel);
            return parcel.length;
        },
    };

    /** The queue that page_give adds to and page_take empties. */
    parcels: ArrayBuffer[] = [];

    readonly #source: ModuleSource;
    readonly #linked: Partial<Record<string, Promise<void>>> = {};
    #exports!: { memory: WebAssembly.Memory; __stack_pointer: WebAssembly.Global; __indirect_function_table: WebAssembly.Table };
    #error = 0;

    constructor(source: ModuleSource) {
        this.#source = source;
    }

    async start(): Promise<this> {
        this.#exports = await this.#instantiate("motefx", {}) as never;
        this.#error = this.call("start");
        return this;
    }

    need(side: string): Promise<void> {
        return BAKED_ONLY
            ? Promise.resolve()
            : this.#linked[side] ??= (async () => {
                const [size, slots] = SIDE_MODULES[side];
                await this.#source(side);
                await this.#instantiate(side, {
                    __memory_base: this.must("allocate", size),
                    __table_base: this.#exports.__indirect_function_table.grow(slots),
                });
                this.functions.__wasm_apply_data_relocs?.();
            })().catch((error: unknown) => {
                this.#linked[side] = undefined;
                throw error;
            });
    }

    async #instantiate(name: string, bases: Record<string, number>): Promise<WebAssembly.Exports> {
        const module = await this.#source(name);
        const imports: Record<string, WebAssembly.ModuleImports> = {};
        for (const { module: space, name: symbol } of WebAssembly.Module.imports(module)) {
            let value: WebAssembly.ImportValue = bases[symbol] ?? this.functions[symbol] ?? ((...args: number[]) => this.#find(symbol)(...args));
            if (!BAKED_ONLY && space.startsWith("GOT")) {
                const address: unknown = space === "GOT.mem" ? value.valueOf() : this.#exports.__indirect_function_table.grow(1, value);
                value = new WebAssembly.Global({ value: "i32", mutable: true }, address as number);
            }
            (imports[space] ??= {})[symbol] = value;
        }
        const { exports } = await WebAssembly.instantiate(module, imports);
        if (!BAKED_ONLY) delete this.functions.__wasm_apply_data_relocs;
        Object.assign(this.functions, exports);
        return exports;
    }

    /** Where a side module is missing, throws the promise of it: see `retrying`. */
    #find(name: string): Functions[string] {
        const found = this.functions[name] as Functions[string] | undefined;
        // eslint-disable-next-line @typescript-eslint/only-throw-error
        if (!BAKED_ONLY && !found) throw this.need(Object.keys(SIDE_MODULES).find((side) => SIDE_MODULES[side].includes(name))!);
        return found!;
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

    doubles(at: number, count: number): Float64Array {
        return new Float64Array(this.#exports.memory.buffer, at, count);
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
        const numbers = args.map((arg) => typeof arg === "string" ? this.copy(arg) : +arg);
        const stack = this.#exports.__stack_pointer;
        const top: unknown = stack.value;
        try {
            return this.#find(name)(...numbers) as number;
        } finally {
            stack.value = top;
            args.forEach((arg, i) => typeof arg === "string" && this.functions.release(numbers[i]));
        }
    }

    /** For functions that give zero on failure. */
    must(name: string, ...args: Argument[]): number {
        const result = this.call(name, ...args);
        if (!result) throw failure(errorKinds[this.words(this.#error, 1)[0]], this.text(this.#error + 4));
        return result;
    }

    /** Reports a failure to C, from a function that it called. */
    fail(error: MoteError): void {
        const message = this.bytes(this.#error + 4, MESSAGE_SIZE).fill(0);
        this.words(this.#error, 1)[0] = errorKinds.indexOf(error.kind);
        new TextEncoder().encodeInto(error.message, message.subarray(0, -1));
    }
}
