/* What the files of the WebAssembly build share. An instance holds one scene, so its state is global. */
#ifndef MOTE_WEB_GLUE_H
#define MOTE_WEB_GLUE_H

#include "base/error.h"
#include "plan/scene.h"
#include <motefx/view.h>

#define EXPORT(name) __attribute__((export_name(#name))) web_##name
#define IMPORT(name) __attribute__((import_module("page"), import_name(#name))) page_##name

typedef struct web_state {
    mote_error error; /* first, where the page looks for it */
    mote_host host;
    mote_script *script;
    mote_scene *scene;
    const mote_loader *loader;
    mote_view view;
    mote_pointer pointer;
} web_state;

extern web_state web;

/* Parcels of bytes cross between threads in a queue. With no `data`, page_take only gives the next size. */
void IMPORT(give)(const void *data, size_t size);
size_t IMPORT(take)(void *data);

/* scene.c */
void web_give_pose(const mote_pose *pose);
mote_pose *web_take_pose(void);

#endif
