/* What the passes over tiles share. */
#ifndef MOTE_RENDER_CPU_TILES_H
#define MOTE_RENDER_CPU_TILES_H

#include "render/cpu/lanes.h"
#include <string.h>

#include "motion/prelude.h"
#include "render/shared/resolve.glsl.h"

enum { WIDE = MOTE_TILE_WIDTH, HIGH = MOTE_TILE_HEIGHT };

/* Takes the place of a row of sums, which is the same size. */
typedef struct __attribute__((may_alias)) light_row {
    float red[WIDE], green[WIDE], blue[WIDE], alpha[WIDE];
} light_row;

typedef struct tile {
    size_t index, pixel;
    uint32_t x, y, width, height;
} tile;

static inline tile tile_at(const mote_canvas *canvas, size_t index)
{
    const uint32_t x = (uint32_t)index % canvas->tiles_across * WIDE,
                   y = (uint32_t)index / canvas->tiles_across * HIGH;
    return (tile){index,
                  mote_pixel_index(canvas, x, y),
                  x,
                  y,
                  MOTE_MIN(canvas->width - x, (uint32_t)WIDE),
                  MOTE_MIN(canvas->height - y, (uint32_t)HIGH)};
}

FN void clear_row(mote_sum *row)
{
    for (size_t x = 0; x < WIDE / 4; x++)
        ((words16 *)row)[x] = (words16){0};
}

FN vec4 light_in(const light_row *row, int x)
{
    return vec4(row->red[x], row->green[x], row->blue[x], row->alpha[x]);
}

FN void put_light(light_row *row, int x, vec4 light)
{
    row->red[x] = light.x;
    row->green[x] = light.y;
    row->blue[x] = light.z;
    row->alpha[x] = light.w;
}

/* Inlined, its first store would be carried into the loop that reads them, and Clang would leave that scalar.
 */
#define APART static __attribute__((noinline))

MOTE_DECLARE_KERNEL(mote_tile_pass, mote_finish_tiles);
MOTE_DECLARE_KERNEL(mote_tile_pass, mote_finish_unbloomed);

#endif
