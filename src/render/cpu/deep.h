#ifndef MOTE_RENDER_CPU_DEEP_H
#define MOTE_RENDER_CPU_DEEP_H

#include "render/cpu/canvas.h"
#include <motefx/cpu.h>

/* cpu.c */
const mote_host *mote_cpu_host(const mote_cpu *cpu);
/* `observer` may be NULL. It is called from many threads. */
bool mote_cpu_draw_observed(mote_cpu *cpu, const mote_scene *scene, const mote_view *view,
                            const mote_pixels *pixels, mote_row_observer *observer, const void *context,
                            mote_error *error);

/* passes.c: fills out->depth and out->motion, where they are given. */
bool mote_draw_passes(const mote_host *host, const mote_scene *scene, const mote_view *view,
                      const mote_deep_pixels *out, mote_error *error);

#endif
