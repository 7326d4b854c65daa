/* A mesh's triangles joined up, in the unit frame. */
#ifndef MOTE_SAMPLE_SURFACE_H
#define MOTE_SAMPLE_SURFACE_H

#include "sample/work.h"

#define MOTE_NONE UINT32_MAX

typedef struct mote_surface {
    size_t place_count;
    float *positions;  /* of each place where there are vertices */
    uint32_t *corners; /* 3 a triangle; the number of a place */
    uint32_t *across;  /* for each corner, the one that faces it across the opposite edge, or MOTE_NONE */
    float *areas;      /* 0 for a triangle that repeats another */
    double area;
    bool has_border;
} mote_surface;

bool mote_surface_build(mote_sampling *work, mote_surface *out);

enum { MOTE_MOST_WALKERS = 128 };

/* Moves sites along the surface, over edges and round folds. They stop short of a border. */
void mote_surface_walk(const mote_surface *surface, const mote_site *from, const mote_vector *moves,
                       size_t count, mote_site *to);

static inline mote_vector mote_corner_position(const mote_surface *surface, size_t corner)
{
    return mote_load_padded(surface->positions + 3 * (size_t)surface->corners[corner]);
}

static inline mote_vector mote_site_position(const mote_surface *surface, mote_site site)
{
    const size_t first = 3 * (size_t)site.triangle;
    const mote_vector origin = mote_corner_position(surface, first);
    return origin + site.u * (mote_corner_position(surface, first + 1) - origin) +
           site.v * (mote_corner_position(surface, first + 2) - origin);
}

/* By the winding, and twice as long as the triangle's area. */
static inline mote_vector mote_triangle_normal(const mote_surface *surface, size_t triangle)
{
    const mote_vector origin = mote_corner_position(surface, 3 * triangle);
    return mote_cross(mote_corner_position(surface, 3 * triangle + 1) - origin,
                      mote_corner_position(surface, 3 * triangle + 2) - origin);
}

/* The corner after this one in its triangle. */
static inline size_t mote_next_corner(size_t corner)
{
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

#endif
