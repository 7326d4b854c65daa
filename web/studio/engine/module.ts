// The studio's core is one whole module, in place of the element's split one.
import { download, useWholeModule } from "../../src/modules.js";

export const ownFile = (name: string): Promise<Blob> => download(new URL(name, document.baseURI));

export function useStudioModule(): void {
    useWholeModule("motefx", ownFile("studio.wasm").then(async (file) => WebAssembly.compile(await file.arrayBuffer())));
}
