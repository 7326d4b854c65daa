/* Whichever renderer a request asks for, behind one set of calls. */
#ifndef MOTE_CLI_RENDERER_H
#define MOTE_CLI_RENDERER_H

#include "cli/arguments.h"
#include "native/headless.h"
#include <motefx/cpu.h>

typedef struct mote_renderer {
    const mote_host *host;
    const char *name;
    uint64_t graphics_memory; /* free for particles; 0 if unknown or unused */
    uint32_t frames_in_flight;
    mote_view view;
    mote_headless *headless;
    mote_cpu *cpu;
    mote_pixels pixels;
} mote_renderer;

/* With `prefers_cpu`, auto does not look for a GPU. Close it even after a failure. */
bool mote_renderer_open(const mote_host *host, const mote_request *request, bool prefers_cpu,
                        mote_renderer *out, mote_error *error);
void mote_renderer_close(mote_renderer *renderer);

/* As the mote_headless calls of these names. */
bool mote_renderer_draw(mote_renderer *renderer, const mote_scene *scene, double time, mote_error *error);
bool mote_renderer_start(mote_renderer *renderer, const mote_scene *scene, double time, mote_error *error);
const uint8_t *mote_renderer_take(mote_renderer *renderer, mote_error *error);

#endif
