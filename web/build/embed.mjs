// Writes the page's script, and the compiler that some pages need, as C arrays: node embed.mjs SCRIPT COMPILER OUT.c
import { readFileSync, writeFileSync } from "node:fs";
import { deflateRawSync } from "node:zlib";

const script = readFileSync(process.argv[2]);
if (/<\/script|<!--/i.test(script.toString())) throw new Error("the script would end its own element");
const compiler = Buffer.from(`${deflateRawSync(readFileSync(process.argv[3]), { level: 9 }).toString("base64")}\0`);
const listed = (bytes) => bytes.join(",").replace(/(\d+,){40}/g, "$&\n");
writeFileSync(process.argv[4], `#include "cli/baked.h"
const char mote_page_runtime[] = {${listed(script)}};
const char mote_page_compiler[] = {${listed(compiler)}};
const uint32_t mote_page_runtime_size = sizeof mote_page_runtime;
`);
