/* Sharing a frame between workers. Moving a cache line from one core to another costs more than a
 * particle does, so each worker takes an upright strip of the picture: it draws the runs of particles
 * that lie about there, and resolves those tiles. One that finishes helps with the next strip. */
#ifndef MOTE_RENDER_CPU_STRIPS_H
#define MOTE_RENDER_CPU_STRIPS_H

#include "render/cpu/canvas.h"
#include <stdatomic.h>

typedef struct mote_run {
    const mote_draw *draw;
    size_t begin, end;
    uint32_t column; /* of tiles; only a guess, and the picture does not depend on it */
} mote_run;

typedef struct mote_strip {
    _Alignas(64) atomic_uint taken;
    const mote_run *runs;
    uint32_t run_count, first_column, end_column;
} mote_strip;

/* Start from all zero. */
typedef struct mote_strips {
    mote_strip *strips; /* the start of one block */
    uint32_t count;
    size_t size;
} mote_strips;

/* One strip for each layer. Allocates only when a scene has more draws than any before. */
bool mote_strips_plan(const mote_host *host, mote_strips *strips, const mote_frame *frame,
                      const mote_canvas *canvas, mote_error *error);
void mote_strips_free(const mote_host *host, mote_strips *strips);

/* Calls `task` for each of a strip's `rows`, or with 0 rows for each of its runs. */
typedef void mote_strip_task(void *context, const mote_strip *strip, uint32_t item, uint32_t worker);
void mote_strips_run(const mote_host *host, const mote_strips *strips, uint32_t workers, uint32_t rows,
                     mote_strip_task *task, void *context);

#endif
