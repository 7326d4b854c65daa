/* Colours for a cloud from a gradient, in place of its own, and its points as a batch. */
#ifndef MOTE_PREPARE_PAINT_H
#define MOTE_PREPARE_PAINT_H

#include "plan/scene.h"

enum { MOTE_PAINT_STEPS = 256 };

typedef struct mote_painter {
    vec3 center, axis;
    float per_radius; /* 0 unless the gradient is radial */
    uint32_t colors[MOTE_PAINT_STEPS];
} mote_painter;

/* With no colours in `options`, takes the house gradient with this number. */
mote_painter mote_painter_for(const mote_options *options, const mote_cloud *cloud, uint32_t ordinal);

/* An index into `colors`. */
MOTE_INLINE int32_t mote_paint_step(const mote_painter *painter, vec3 position)
{
    const vec3 offset = sub(position, painter->center);
    const float along = (painter->per_radius > 0 ? 0 : 0.5f) + length(offset) * painter->per_radius +
                        dot(offset, painter->axis);
    return (int32_t)(MOTE_CLAMP(along, 0.0f, 1.0f) * (MOTE_PAINT_STEPS - 1) + 0.5f);
}

void mote_paint_model(const mote_painter *painter, mote_model *model);

/* As a cloud has them. */
typedef struct mote_gathered {
    uint32_t colors[MOTE_BATCH], normals[MOTE_BATCH];
} mote_gathered;

/* Fills in the rest of a batch that has its positions. */
typedef void mote_point_spreader(mote_gathered *points, bool has_normals, const mote_painter *painter,
                                 bool painted, mote_batch *batch);
MOTE_DECLARE_KERNEL(mote_point_spreader, mote_spread_gathered);

#endif
