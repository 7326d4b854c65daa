#include "prepare/paint.h"

#include "motion/prelude.h"
#include "motion/shared/words.glsl.h"

void MOTE_KERNEL(mote_spread_gathered)(mote_gathered *points, bool has_normals, const mote_painter *painter,
                                       bool painted, mote_batch *batch)
{
    if (painted) {
        int32_t steps[MOTE_BATCH];
        MOTE_VECTOR_LOOP
        for (size_t i = 0; i < MOTE_BATCH; i++)
            steps[i] = mote_paint_step(painter, mote_lane(batch->position, i));
        for (size_t i = 0; i < MOTE_BATCH; i++)
            points->colors[i] = (points->colors[i] & 0xff000000U) | painter->colors[steps[i]];
    }
    const vec3 center = painter->center;
    MOTE_VECTOR_LOOP
    for (size_t i = 0; i < MOTE_BATCH; i++) {
        const uint color = points->colors[i];
        /* A point with no surface is lit as if it lay on a ball. */
        const vec3 own = stored_normal(points->normals[i]),
                   outward = sub(mote_lane(batch->position, i), center);
        mote_set_lane(batch->normal, i, mix3(outward, own, has_normals));
        mote_set_lane(batch->color, i, mote_rgb(color));
        batch->openness[i] =
            to_float(color >> MOTE_OPENNESS_SHIFT & MOTE_OPENNESS_FULL) * (1.0f / MOTE_OPENNESS_FULL);
        batch->loose[i] = to_float((uint)!has_normals | (color >> MOTE_TWO_SIDED_SHIFT));
    }
}
