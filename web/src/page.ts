// The script of a page written by `motefx ... -o page.html`.
import "./element.js";
import { useWholeModule } from "./modules.js";
import { scripts } from "./surfaces.js";

function fromBase64(text: string): Uint8Array<ArrayBuffer> {
    const binary = atob(text);
    const bytes = new Uint8Array(binary.length);
    for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
    return bytes;
}

const unpacked = (packed: string) => new Response(new Response(fromBase64(packed)).body!.pipeThrough(new DecompressionStream("deflate-raw"))).arrayBuffer();
const unpackModule = async (packed: string) => WebAssembly.compile(await unpacked(packed));

async function unpackScript(packed: string): Promise<never> {
    return await import(URL.createObjectURL(new Blob([await unpacked(packed)], { type: "text/javascript" }))) as never;
}

useWholeModule("motefx", unpackModule(PACKED_MODULE));
for (const { id, textContent } of document.querySelectorAll("#compiler, #source, #riding, #webgpu")) useWholeModule(id, unpackModule(textContent));

const webgpu = document.getElementById("webgpu-script");
scripts.webgpu = webgpu ? () => unpackScript(webgpu.textContent) : undefined;

const element = document.querySelector("mote-scene")!;
element.setAttribute("alt", document.title);
element.addEventListener("error", ({ message }) => {
    const notice = Object.assign(document.createElement("p"), { textContent: `This scene cannot be shown: ${message}`, role: "alert" });
    notice.style.cssText = "position:fixed;margin:0;inset:1em 1em auto;padding:1em;border-radius:.5em;font:16px system-ui,sans-serif;color:#111;background:#fff";
    document.body.append(notice);
});
element.src = fromBase64(document.getElementById("scene")!.textContent).buffer;
