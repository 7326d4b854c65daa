/* Each worker sums into a layer of its own, and notes which tiles it touched. Only those tiles are
 * merged, resolved and cleared, so a frame costs what it covers. */
#ifndef MOTE_RENDER_CPU_CANVAS_H
#define MOTE_RENDER_CPU_CANVAS_H

#include "base/parallel.h"
#include "render/cpu/maps.h"

enum {
    MOTE_TILE_WIDTH = 32,
    MOTE_TILE_HEIGHT = 16,
    MOTE_MARGIN = 4, /* pixels all round that are never read, so small particles need no clipping */
    MOTE_FULL_SUM = 0x7fffffff
};

#define MOTE_FAR 3e38f

typedef struct mote_sum {
    uint32_t red, green, blue, density;
} mote_sum;

typedef struct mote_layer {
    mote_sum *sums; /* one slice after another */
    float *nearest;
    /* For each tile; the first two have a bit for each slice. Sums are first zeroed when they are first
     * needed. */
    uint8_t *zeroed, *summed, *occluded;
} mote_layer;

/* Where a tile's merged sums lie, or its light, which takes their place. A row with nothing in it is NULL. */
typedef struct mote_tile_rows {
    bool any; /* otherwise `rows` are stale */
    mote_sum *rows[MOTE_TILE_HEIGHT];
} mote_tile_rows;

typedef struct mote_bloom_level {
    vec4 *texels;
    int width, height;
} mote_bloom_level;

/* What models have drawn. Each row of a tile is four runs of floats: red, green, blue and alpha. */
typedef struct mote_model_layer {
    mote_sum *light;
    float *nearness;
    uint8_t *drawn; /* for each tile */
} mote_model_layer;

typedef struct mote_canvas {
    uint32_t width, height, tiles_across, tiles_down;
    size_t stride;     /* pixels in a row of a layer */
    size_t slice_size; /* pixels in one slice of a layer */
    mote_layer *layers;
    uint32_t layer_count, slice_count;
    mote_cpu_maps maps;
    mote_model_layer model;
    mote_tile_rows *light; /* for each tile */
    uint8_t *painted;      /* for each tile: whether the last frame had more than background there */
    mote_bloom_level halved[MOTE_BLOOM_LEVELS], spread[MOTE_BLOOM_LEVELS];
} mote_canvas;

static inline size_t mote_pixel_index(const mote_canvas *canvas, size_t x, size_t y)
{
    return (y + MOTE_MARGIN) * canvas->stride + x + MOTE_MARGIN;
}

typedef enum mote_pass { MOTE_PASS_SUM, MOTE_PASS_SUM_UNHIDDEN, MOTE_PASS_NEAREST } mote_pass;

/* Lays the first `count` particles of a shaded batch on a layer. */
typedef void mote_depositor(const mote_canvas *canvas, const mote_layer *layer, const mote_draw *draw,
                            mote_pass pass, const mote_batch *batch, size_t count);

/* Runs the SHADE stages that are in the set. */
MOTE_DECLARE_KERNEL(mote_stage_runner, mote_shade_batch);
/* Whether any particle has weight. */
typedef bool mote_batch_test(const mote_batch *batch);
MOTE_DECLARE_KERNEL(mote_batch_test, mote_batch_shows);
MOTE_DECLARE_KERNEL(mote_depositor, mote_deposit_batch);

/* A row of a tile as it is about to become bytes. Each channel has a run to itself. */
typedef struct mote_finished_row {
    uint32_t x, y, width;
    const float (*light)[MOTE_TILE_WIDTH], (*bloom_above)[MOTE_TILE_WIDTH], (*bloom_below)[MOTE_TILE_WIDTH];
    float down; /* from the one bloom to the other */
} mote_finished_row;

struct mote_resolving;
typedef void mote_row_observer(const struct mote_resolving *job, const mote_finished_row *row);

typedef struct mote_resolving {
    const mote_canvas *canvas;
    const mote_frame *frame;
    uint8_t *rgba;
    size_t stride;
    bool background_stands;      /* wherever the last frame left it */
    mote_row_observer *observer; /* optional */
    const void *observer_context;
} mote_resolving;

typedef void mote_tile_pass(const mote_resolving *job, size_t first_tile, size_t end_tile);

typedef struct mote_tile_passes {
    mote_tile_pass *clear_nearest;
    mote_tile_pass *merge_nearest; /* into the first layer */
    mote_tile_pass *gather; /* sums to light, and then to bloom's first level or, with no bloom, to pixels */
    mote_tile_pass *finish; /* light and bloom to pixels */
} mote_tile_passes;

MOTE_DECLARE_KERNEL(const mote_tile_passes, mote_tiles);

/* Widens a box of pixels (left, top, right, bottom) to all that the last frame drew over its background; or
 * to the whole picture, if it drew the background too. */
struct mote_cpu;
void mote_cpu_widen_to_painted(const struct mote_cpu *cpu, uint32_t box[4]);

/* From halved[0] to spread[0]. */
void mote_spread_bloom(const mote_host *host, const mote_canvas *canvas, const mote_bloom *bloom);

#endif
