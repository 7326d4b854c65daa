// Writes the page's script as a C array: node embed.mjs SCRIPT OUT.c
import { readFileSync, writeFileSync } from "node:fs";

const script = readFileSync(process.argv[2]);
if (/<\/script|<!--/i.test(script.toString())) throw new Error("the script would end its own element");
writeFileSync(process.argv[3], `#include "cli/baked.h"
const char mote_page_runtime[] = {${script.join(",").replace(/(\d+,){40}/g, "$&\n")}};
const uint32_t mote_page_runtime_size = sizeof mote_page_runtime;
`);
