/* What can be seen from outside: the surface's nearest and farthest depths along a few dozen axes. */
#ifndef MOTE_SAMPLE_SKY_H
#define MOTE_SAMPLE_SKY_H

#include "sample/pieces.h"

enum { MOTE_SKY_BATCH = 64, MOTE_MOST_SKY_AXES = 48 };

typedef struct mote_sky {
    const mote_pieces *pieces;
    /* Scouts are points spread evenly over the surface, from which the maps are drawn. Their number is
     * a multiple of the batch. */
    size_t scout_count;
    mote_site *scouts;
    struct mote_sky_batch *scout_batches;
    mote_vector axes[MOTE_MOST_SKY_AXES][3]; /* across, up, and the axis itself, which never points down */
    uint32_t axis_count, side;
    float pixel;
    uint32_t *maps; /* how far the surface reaches along the axis, and in the high half, against it */
} mote_sky;

/* In the unit frame. */
typedef struct mote_sky_batch {
    float at[3][MOTE_SKY_BATCH];
} mote_sky_batch;

/* A fine sky costs about twenty times as much. Free it also after a failure. */
bool mote_sky_create(const mote_pieces *pieces, bool fine, mote_sky *out);
void mote_sky_free(const mote_host *host, mote_sky *sky);

/* The shares of the sky that sites see in front of their triangles, and behind. */
void mote_sky_look(const mote_sky *sky, const mote_site *sites, size_t count, float out[2][MOTE_SKY_BATCH]);

/* Empties the pieces that see no sky on either side. */
bool mote_drop_hidden_pieces(mote_pieces *pieces);

typedef const struct mote_sky_kernels {
    /* Draws every scout into the map of one axis. A range task on the sky. */
    mote_range_task *draw;
    /* The share of the sky, weighted by the cosine, above points that are first lifted along their
     * normals. With `facing` at -1, the normals count as reversed. */
    void (*look)(const mote_sky *sky, const mote_sky_batch *points, const mote_sky_batch *normals,
                 float facing, float lift, float out[MOTE_SKY_BATCH]);
} mote_sky_kernels;
MOTE_DECLARE_KERNEL(mote_sky_kernels, mote_sky_kernel);

#endif
