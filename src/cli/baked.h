/* A baked scene as a file of its own, or inside a page. */
#ifndef MOTE_CLI_BAKED_H
#define MOTE_CLI_BAKED_H

#include "cli/arguments.h"

/* The page's script, embedded by the build. Its size is 0 where the build lacked the tools. */
extern const char mote_page_runtime[];
extern const uint32_t mote_page_runtime_size;
/* compiler.wasm, deflated and in base64, for a page that has a user's effect. */
extern const char mote_page_compiler[];
/* Likewise the processor's drawing of meshes, for a page with at_rest=source. */
extern const char mote_page_source_drawing[], mote_page_riding[];
/* And the WebGPU renderer, for a page with many particles. */
extern const char mote_page_webgpu[], mote_page_webgpu_script[];

/* Writes request->output, which is a .mote or an .html. */
bool mote_export_baked(const mote_script *script, const mote_request *request, mote_error *error);

#endif
