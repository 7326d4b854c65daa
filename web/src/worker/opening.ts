// What web/wasm/open.c borrows from the browser. C cannot wait, so it is told to call again.
import type { Ask } from "../channel.js";
import { Core, type Functions } from "../core.js";
import type * as Draco from "../draco.js";
import { asFailure, failure } from "../error.js";
import { bytesIn, type FileContent, isFile, startOf } from "../file.js";
import type { Drawn } from "../files.js";
import type { Mesh, Picture } from "../types.js";
import type * as Unpack from "../unpack.js";
import type { PageCalls } from "../workers.js";
import { decodeImage, decodeTexture } from "./pictures.js";
import { writeBytes, writeImage, writeJson, writeMesh } from "./values.js";

const enum Source { OtherFile = 1, PictureFile, Drawing, Text, Mesh, Film }

/** The id of a picture that is no model's texture. */
const ON_ITS_OWN = -1;

export async function bytesOf(file: FileContent): Promise<Uint8Array> {
    const bytes = await bytesIn(file);
    const order = bytes[0] === 0xff && bytes[1] === 0xfe ? "le" : bytes[0] === 0xfe && bytes[1] === 0xff && "be";
    return order ? new TextEncoder().encode(new TextDecoder(`utf-16${order}`).decode(bytes)) : bytes;
}

/** Adds whatever it starts to `awaited`. */
export function lendBrowser(core: Core, ask: Ask<PageCalls>, awaited: Promise<unknown>[]): void {
    const answers: Partial<Record<string, () => unknown>> = {};

    const filmIds = new Map<string, number>();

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

    async function open(name: string, how: Drawn): Promise<[Source, Uint8Array | Picture | Mesh]> {
        const found = await ask("open", name, how);
        if ("filmId" in found) {
            filmIds.set(name, found.filmId);
            return [Source.Film, found];
        }
        if (!isFile(found)) return ["positions" in found ? Source.Mesh : name.startsWith("text:") ? Source.Text : Source.Drawing, found];
        // A SPLAT file may start with anything.
        if (/\.splat($|[?#])/i.test(name)) return [Source.OtherFile, await bytesIn(found)];
        const isPicture = /^(.PNG|.KTX|GIF8|RIFF|....ftyp|\ufffd{3})/s.test(await startOf(found, 8)) || /\.(png|jpe?g|webp|bmp|ico)$/i.test(name);
        return isPicture ? [Source.PictureFile, await bytesIn(found)] : [Source.OtherFile, await bytesOf(found)];
    }

    /** With its channels mixed. */
    async function hear(name: string): Promise<Float32Array> {
        const file = await bytesIn(await ask("open", name) as FileContent);
        const channels = await ask("decodeSound", file.slice().buffer).then(
            (buffers) => buffers.map((buffer) => new Float32Array(buffer)),
            () => Promise.reject(failure("format", "this browser finds no sound in it")),
        );
        return channels[0].map((_, i) => channels.reduce((sum, channel) => sum + channel[i], 0) / channels.length);
    }

    const unpacker = () => answer("unpack", async () => await import(await ask("address", "unpack")) as typeof Unpack);
    const warned = new Set<string>();

    const lent: Functions = {
        open(nameAt, fontAt, crops, wraps, out) {
            const name = core.text(nameAt);
            const how = { font: fontAt ? core.text(fontAt) : "", crops: !!crops, wraps: !!wraps };
            const [kind, found] = answer(`open ${name}\0${JSON.stringify(how)}`, () => open(name, how));
            if ("positions" in found) writeMesh(core, out, found);
            else if ("width" in found) writeImage(core, out, found);
            else writeBytes(core, out, found);
            return kind;
        },
        film_id: (nameAt) => filmIds.get(core.text(nameAt)),
        backdrop(out) {
            core.bytes(out)[0] = +answer("backdrop", () => ask("isOnDark"));
        },
        warn(_, at) {
            const line = core.text(at);
            if (!warned.has(line)) void ask("warn", line);
            warned.add(line);
        },
        decompress: (isZstd, at, size, out, outSize) => unpacker().decompress(!!isZstd, core.bytes(at, size), core.bytes(out, outSize)),
        list_zip: (at, size) => writeJson(core, JSON.stringify(unpacker().listZip(core.bytes(at, size)))),
        unzip: (at, size, index, out, outSize) => unpacker().unzip(core.bytes(at, size), index, core.bytes(out, outSize)),
        json: (at, size) => writeJson(core, core.text(at, size).replace(/\0+$/, "")),
        fetch(modelAt, nameAt, out) {
            const [model, name] = [core.text(modelAt), core.text(nameAt)];
            writeBytes(core, out, answer(`fetch ${model}\0${name}`, () => ask("beside", model, name).then(
                bytesIn,
                (error: unknown) => Promise.reject(failure("io", `${name}: ${asFailure(error).message}`)),
            )));
        },
        image(modelAt, id, at, size, out) {
            const decode = id === ON_ITS_OWN ? decodeImage : decodeTexture;
            writeImage(core, out, answer(`image ${id} ${core.text(modelAt)}`, () => decode(new Blob([core.bytes(at, size)]))));
        },
        sound(nameAt, out) {
            const name = core.text(nameAt);
            writeBytes(core, out, answer(`sound ${name}`, () => hear(name)));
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
