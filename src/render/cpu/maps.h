/* The three maps on the processor. Each worker marks cells of its own; only the marked part of each map is
 * merged, filtered and cleared again. */
#ifndef MOTE_RENDER_CPU_MAPS_H
#define MOTE_RENDER_CPU_MAPS_H

#include "base/memory.h"
#include "frame/frame.h"

enum { MOTE_MOST_CELL_LAYERS = 8 };

/* Up to, but without, `right` and `bottom`. */
typedef struct mote_box {
    int32_t left, top, right, bottom;
} mote_box;

typedef struct mote_cell_layer {
    _Alignas(64) uint16_t *cells;
    mote_box marked[MAP_COUNT];
} mote_cell_layer;

/* Start from all zero. Rows are `stride` texels long, or twice as many cells. */
typedef struct mote_cpu_maps {
    mote_cell_layer layers[MOTE_MOST_CELL_LAYERS];
    mote_arena arena;
    uint16_t *merged;
    float *gathered, *widened; /* each row is four rows, one for each channel */
    vec4 *texels;
    uint32_t stride, rows, layer_count;
    mote_box filled[MAP_COUNT]; /* all other texels are zero */
} mote_cpu_maps;

bool mote_cpu_make_maps(const mote_host *host, const mote_frame *frame, mote_cpu_maps *maps,
                        mote_error *error);

/* Runs a draw's caster stages on up to a batch of casters, from the `first`, and marks their cells. */
typedef void mote_caster(const mote_host *host, const mote_draw *draw, size_t first, size_t count,
                         size_t stride, mote_cell_layer *layer);
MOTE_DECLARE_KERNEL(mote_caster, mote_cast_batch);

/* Each works on one row of texels, from `left` up to `right`. */
typedef void mote_map_pass(const mote_cpu_maps *maps, const Maps *plan, int map, int y, int left, int right);
typedef struct mote_map_passes {
    mote_map_pass *merge, *across, *down;
} mote_map_passes;
MOTE_DECLARE_KERNEL(const mote_map_passes, mote_map_filters);

#endif
