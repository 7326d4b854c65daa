/* Particles at rest: what sampling makes and pairing reads. */
#ifndef MOTE_BASE_CLOUD_H
#define MOTE_BASE_CLOUD_H

#include "base/simd.h"
#include <math.h>

/* The top byte of a colour: seven bits of openness, then whether both sides face the outside. */
enum { MOTE_OPENNESS_SHIFT = 24, MOTE_OPENNESS_FULL = 127, MOTE_TWO_SIDED_SHIFT = 31 };

/* No openness on both sides marks a point on a clear part of a surface. */
enum { MOTE_UNSEEN = 1 << (MOTE_TWO_SIDED_SHIFT - MOTE_OPENNESS_SHIFT) };

/* The arrays are separate mote_alloc blocks, so that one can be freed early. */
typedef struct mote_cloud {
    size_t count;
    float *positions; /* x y z */
    /* sRGB, red in the low byte; white if the source has no colour. Openness is the share of the sky
     * that the point sees: 0 inside a closed part, full on a convex surface. */
    uint32_t *colors;
    uint16_t *normals; /* mote_pack_normal, facing outwards; NULL where there is no surface to speak of */
    bool has_color;
    unsigned lone_tones;  /* of its mote_shape */
    float min[3], max[3]; /* of the fitted source, so they contain every position */
    float area;           /* that the points share, above 0: neighbours are about sqrt(area / count) apart */
    struct mote_model *model; /* if one was wanted, and there is a surface */
    struct mote_ride *ride; /* if it is animated. It is then in its bind pose, which `min` and `max` are of */
    struct mote_film *film; /* if it is a moving picture */
    uint32_t *bindings;     /* to that */
    double offset[3], scale;            /* a position p of the mesh was fitted to (p + offset) * scale */
    float moving_min[3], moving_max[3]; /* over the whole ride */
} mote_cloud;

void mote_cloud_free(const mote_host *host, mote_cloud *cloud);

/* Octahedral, seven bits for x and then seven for y. Any length will do; zero gives +z. */
MOTE_INLINE uint16_t mote_pack_normal(float x, float y, float z)
{
    const float scale = 1 / (fabsf(x) + fabsf(y) + fabsf(z) + 1e-30f);
    const float u = x * scale, v = y * scale;
    const float folded_u = z < 0 ? copysignf(1 - fabsf(v), u) : u;
    const float folded_v = z < 0 ? copysignf(1 - fabsf(u), v) : v;
    return (uint16_t)((int32_t)(folded_u * 63 + 63.5f) | (int32_t)(folded_v * 63 + 63.5f) << 7);
}

#endif
