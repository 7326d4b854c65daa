// The script of a page written by `motefx ... -o page.html`.
import "./element.js";
import { useWholeModule } from "./modules.js";

function fromBase64(text: string): Uint8Array<ArrayBuffer> {
    const binary = atob(text);
    const bytes = new Uint8Array(binary.length);
    for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
    return bytes;
}

const unpacked = new Response(fromBase64(PACKED_MODULE)).body!.pipeThrough(new DecompressionStream("deflate-raw"));
useWholeModule(new Response(unpacked).arrayBuffer().then((bytes) => WebAssembly.compile(bytes)));

const element = document.querySelector("mote-scene")!;
element.addEventListener("error", (event) => document.body.append(event.message));
void element.set({ src: new Blob([fromBase64(document.getElementById("scene")!.textContent)]) });
