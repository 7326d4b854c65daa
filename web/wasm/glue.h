/* What the files of the WebAssembly build share. An instance holds one scene, so its state is global. */
#ifndef MOTE_WEB_GLUE_H
#define MOTE_WEB_GLUE_H

#include "base/error.h"
#include "plan/scene.h"
#include <motefx/view.h>

#define EXPORT(name) __attribute__((export_name(#name))) web_##name
#define IMPORT(name) __attribute__((import_module("page"), import_name(#name))) page_##name

/* Bytes. The linker allows the memory 2 GiB. */
#define WEB_MEMORY_LIMIT 2000000000

typedef struct web_state {
    mote_error error;
    mote_host host;
    mote_script *script;
    mote_scene *scene;
    mote_scene *next_scene; /* a finer one, while its shaders compile */
    mote_view view;
    mote_pointer pointer;
} web_state;

extern web_state web;

/* Abandons the call until that part of the module is linked, unless it is. */
void IMPORT(require)(const char *part);

/* state.c: zeroed, and NULL after a failure. */
void *web_allocate(size_t size);
bool web_start(void);

/* scene.c */
double web_asked_count(uint32_t index);
void web_halve_generations(mote_pose *first);

#endif
