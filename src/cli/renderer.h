/* Whichever renderer a request asks for, behind one set of calls. Under auto, one that fails gives way to
 * the next: compute, points, cpu. */
#ifndef MOTE_CLI_RENDERER_H
#define MOTE_CLI_RENDERER_H

#include "cli/arguments.h"
#include "native/headless.h"
#include <motefx/cpu.h>

typedef struct mote_renderer {
    const mote_host *host;
    const char *name;
    bool automatic;
    uint64_t graphics_memory; /* free for particles; 0 for no limit */
    mote_view view;
    mote_headless *headless;
    mote_cpu *cpu;
    mote_pixels pixels;
    double queued[MOTE_FRAMES_IN_FLIGHT]; /* the times of the frames not yet taken */
    uint32_t queued_count, started_count;
} mote_renderer;

/* With `prefers_cpu`, auto does not look for a GPU. Close it even after a failure. */
bool mote_renderer_open(const mote_host *host, const mote_request *request, bool prefers_cpu,
                        mote_renderer *out, mote_error *error);
void mote_renderer_close(mote_renderer *renderer);

/* Draws a frame and waits for it, without reading it back. */
bool mote_renderer_draw(mote_renderer *renderer, const mote_scene *scene, double time, mote_error *error);

/* Up to MOTE_FRAMES_IN_FLIGHT frames may be queued, so that a GPU draws one while another is written. */
void mote_renderer_queue(mote_renderer *renderer, double time);
/* The oldest queued frame; valid until the next call. */
const uint8_t *mote_renderer_take(mote_renderer *renderer, const mote_scene *scene, mote_error *error);

/* What the card has free beyond `reserved` bytes, or 0 if that is no limit. */
uint64_t mote_graphics_memory_limit(const mote_gl *gl, uint64_t reserved);

#endif
