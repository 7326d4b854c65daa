// Writes the page's script, and the modules that only some pages need, as C arrays: node embed.mjs FOLDER OUT.c
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { deflateRawSync } from "node:zlib";

const [folder, out] = process.argv.slice(2);
const script = readFileSync(join(folder, "page.js"));
if (/<\/script|<!--/i.test(script.toString())) throw new Error("the script would end its own element");
const packed = (name) => Buffer.from(`${deflateRawSync(readFileSync(join(folder, "wasm", name)), { level: 9 }).toString("base64")}\0`);
const listed = (bytes) => bytes.join(",").replace(/(\d+,){40}/g, "$&\n");
writeFileSync(out, `#include "cli/baked.h"
const char mote_page_runtime[] = {${listed(script)}};
const char mote_page_compiler[] = {${listed(packed("compiler.wasm"))}};
const char mote_page_source_drawing[] = {${listed(packed("page-source.wasm"))}};
const char mote_page_riding[] = {${listed(packed("page-riding.wasm"))}};
const char mote_page_webgpu[] = {${listed(packed("page-webgpu.wasm"))}};
const char mote_page_webgpu_script[] = {${listed(packed("../page-webgpu.js"))}};
const uint32_t mote_page_runtime_size = sizeof mote_page_runtime;
`);
