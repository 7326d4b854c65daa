/* Colours for a cloud from a gradient, in place of its own. */
#ifndef MOTE_SCENE_PAINT_H
#define MOTE_SCENE_PAINT_H

#include "scene/scene.h"

typedef struct mote_painter {
    const mote_colors *gradient;
    vec3 center, axis;
    float radius; /* 0 unless the gradient is radial */
} mote_painter;

/* With no colours in `options`, takes the house gradient with this number. */
mote_painter mote_painter_for(const mote_options *options, const mote_cloud *cloud, uint32_t ordinal);
vec3 mote_painted(const mote_painter *painter, vec3 position);

#endif
