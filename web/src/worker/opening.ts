// What web/wasm/prepare.c borrows from the browser. C cannot wait, so it is told to call again.
import type { Ask } from "../channel.js";
import { Core, type Functions } from "../core.js";
import type * as Draco from "../draco.js";
import { asFailure, failure } from "../error.js";
import { bytesIn, type FileContent, isFile, startOf } from "../file.js";
import type { Mesh, Picture } from "../types.js";
import type { PageCalls } from "../workers.js";
import { decodeImage, decodeTexture } from "./pictures.js";
import { writeBytes, writeImage, writeJson, writeMesh } from "./values.js";

const enum Source { FileBytes = 1, Picture, Text, Mesh }

export async function bytesOf(file: FileContent): Promise<Uint8Array> {
    const bytes = await bytesIn(file);
    const isUtf16 = bytes[0] === 0xff && bytes[1] === 0xfe;
    return isUtf16 ? new TextEncoder().encode(new TextDecoder("utf-16").decode(bytes)) : bytes;
}

/** Adds whatever it starts to `awaited`. */
export function lendBrowser(core: Core, ask: Ask<PageCalls>, awaited: Promise<unknown>[]): void {
    const answers: Partial<Record<string, () => unknown>> = {};

    function answer<T>(key: string, start: () => Promise<T>): T {
        if (!answers[key]) {
            const failing = (error: unknown) => answers[key] = () => {
                throw error;
            };
            failing(failure("pending", key));
            awaited.push(start().then((value) => answers[key] = () => value, failing));
        }
        return answers[key]!() as T;
    }

    async function open(name: string, font: string): Promise<Uint8Array | Picture | Mesh> {
        const found = await ask("open", name, font);
        if (!isFile(found)) return found;
        const isPicture = /^(.PNG|GIF8|RIFF|....ftyp|\ufffd{3})/s.test(await startOf(found, 8)) || /\.(png|jpe?g|webp|bmp|ico)$/i.test(name);
        return isPicture ? decodeImage(new Blob([found])) : bytesOf(found);
    }

    const lent: Functions = {
        open(nameAt, fontAt, out) {
            const name = core.text(nameAt);
            const font = fontAt ? core.text(fontAt) : "";
            const found = answer(`open ${name}\0${font}`, () => open(name, font));
            if ("positions" in found) {
                writeMesh(core, out, found);
                return Source.Mesh;
            }
            if ("width" in found) {
                writeImage(core, out, found);
                return name.startsWith("text:") ? Source.Text : Source.Picture;
            }
            writeBytes(core, out, found);
            return Source.FileBytes;
        },
        json: (at, size) => writeJson(core, core.text(at, size).replace(/\0+$/, "")),
        fetch(modelAt, nameAt, out) {
            const [model, name] = [core.text(modelAt), core.text(nameAt)];
            writeBytes(core, out, answer(`fetch ${model}\0${name}`, () => ask("beside", model, name).then(
                bytesIn,
                (error: unknown) => Promise.reject(failure("io", `${name}: ${asFailure(error).message}`)),
            )));
        },
        image(modelAt, id, at, size, out) {
            writeImage(core, out, answer(`image ${id} ${core.text(modelAt)}`, () => decodeTexture(new Blob([core.bytes(at, size)]))));
        },
        compile(nameAt, at, size) {
            const compiler = answer("compiler", () => new Core(() => ask("module", "compiler")).start());
            compiler.must("give_program", core.text(nameAt), compiler.copy(core.bytes(at, size)), size);
            return core.copy(new Uint8Array(compiler.parcels.pop()!));
        },
        draco(modelAt, id, at, size, attribute, components, out) {
            const read = answer("draco", async () => {
                const script = await import(await ask("address", "dracoScript")) as typeof Draco;
                return script.dracoReader(await ask("address", "draco"));
            });
            writeBytes(core, out, read(`${id} ${core.text(modelAt)}`, core.bytes(at, size), attribute, components));
        },
    };
    for (const [name, lend] of Object.entries(lent)) {
        core.imports[name] = (...args) => {
            try {
                return lend(...args) ?? 1;
            } catch (error) {
                core.fail(asFailure(error, "format"));
                return 0;
            }
        };
    }
}
