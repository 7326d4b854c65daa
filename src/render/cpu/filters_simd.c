/* The maps' filters, a row at a time. */
#include "render/cpu/maps.h"

#include "motion/prelude.h"
#include "render/shared/filters.glsl.h"

/* Loops run on to a whole number of vectors, into room that the rows have to spare. */
enum { WHOLE = 16 };

typedef struct reading {
    const uint16_t *cells;
    const float *channels;
    int stride;
} reading;

MOTE_INLINE float map_cell(const void *context, int x, int y)
{
    const reading *from = context;
    return (from->cells + 2 * y * from->stride)[x];
}

MOTE_INLINE vec4 map_texel(const void *context, int x, int y)
{
    const reading *from = context;
    const float *red = from->channels + 4 * y * from->stride, *green = red + from->stride,
                *blue = green + from->stride;
    return vec4(red[x], green[x], blue[x], (blue + from->stride)[x]);
}

FN void store_texel(float *row, int stride, int x, vec4 texel)
{
    row[x] = texel.x;
    (row + stride)[x] = texel.y;
    (row + 2 * stride)[x] = texel.z;
    (row + 3 * stride)[x] = texel.w;
}

static void merge(const mote_cpu_maps *maps, const Maps *plan, int map, int y, int left, int right)
{
    (void)plan;
    for (int row = 2 * y; row < 2 * y + 2; row++) {
        const size_t start = 2 * (size_t)row * maps->stride;
        uint16_t *restrict merged = maps->merged + start;
        for (int x = 2 * left; x < 2 * right; x++)
            merged[x] = 0;
        for (const mote_cell_layer *layer = maps->layers; layer < maps->layers + maps->layer_count; layer++) {
            const mote_box box = layer->marked[map];
            uint16_t *restrict cells = layer->cells + start;
            if (row < box.top || row >= box.bottom)
                continue;
            MOTE_VECTOR_LOOP
            for (int x = box.left; x < box.right; x++) {
                merged[x] = MOTE_MAX(merged[x], cells[x]);
                cells[x] = 0;
            }
        }
    }
}

FN int whole_vectors(int count)
{
    return (count + WHOLE - 1) / WHOLE * WHOLE;
}

FN void across_as(const mote_cpu_maps *maps, int map, int y, int left, int right)
{
    const int stride = (int)maps->stride, reach = filter_reach(map);
    const reading from = {maps->merged, maps->gathered, stride};
    float *gathered = maps->gathered + 4 * (size_t)y * maps->stride,
          *widened = maps->widened + 4 * (size_t)y * maps->stride;
    MOTE_VECTOR_LOOP
    for (int i = 0; i < whole_vectors(right - left + 2 * reach); i++)
        store_texel(gathered, stride, left - reach + i, gathered_texel(&from, map, left - reach + i, y));
    MOTE_VECTOR_LOOP
    for (int i = 0; i < whole_vectors(right - left); i++)
        store_texel(widened, stride, left + i, filtered_across(&from, map, left + i, y));
}

static void across(const mote_cpu_maps *maps, const Maps *plan, int map, int y, int left, int right)
{
    (void)plan;
    if (map == VIEW_MAP)
        across_as(maps, VIEW_MAP, y, left, right);
    else if (map == LIGHT_MAP)
        across_as(maps, LIGHT_MAP, y, left, right);
    else
        across_as(maps, FLOOR_MAP, y, left, right);
}

FN void down_as(const mote_cpu_maps *maps, float view_cell, int map, int y, int left, int right)
{
    const reading from = {maps->merged, maps->widened, (int)maps->stride};
    float *row = &maps->texels[(size_t)y * maps->stride].x;
    MOTE_VECTOR_LOOP
    for (ptrdiff_t x = left; x < right; x++) {
        const vec4 texel = filtered_down(&from, map, (int)x, y, view_cell);
        row[4 * x] = texel.x;
        row[4 * x + 1] = texel.y;
        row[4 * x + 2] = texel.z;
        row[4 * x + 3] = texel.w;
    }
}

static void down(const mote_cpu_maps *maps, const Maps *plan, int map, int y, int left, int right)
{
    if (map == VIEW_MAP)
        down_as(maps, plan->view_cell, VIEW_MAP, y, left, right);
    else if (map == LIGHT_MAP)
        down_as(maps, plan->view_cell, LIGHT_MAP, y, left, right);
    else
        down_as(maps, plan->view_cell, FLOOR_MAP, y, left, right);
}

const mote_map_passes MOTE_KERNEL(mote_map_filters) = {merge, across, down};
