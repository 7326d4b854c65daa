/* A baked scene inside one HTML page. */
#ifndef MOTE_BAKE_PAGE_H
#define MOTE_BAKE_PAGE_H

#include "bake/bake.h"

typedef struct mote_page_desc {
    const char *title;
    size_t title_length;
    const char *script;
    size_t script_size;
    /* Modules, deflated and in base64, which go in only if the scene needs them. */
    const char *compiler, *source_drawing, *riding, *webgpu, *webgpu_script;
} mote_page_desc;

bool mote_bake_page(const mote_scene *scene, const mote_page_desc *desc, mote_sink sink, mote_error *error);

#endif
