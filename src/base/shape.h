/* A mesh with the memory behind it: what readers and built-in shapes make. */
#ifndef MOTE_BASE_SHAPE_H
#define MOTE_BASE_SHAPE_H

#include "base/memory.h"
#include <math.h>
#include <motefx/mesh.h>

/* What a flat shape was traced from. It lies in the mesh's frame, from (0, 0) to (width, height). */
typedef struct mote_picture {
    mote_image image; /* alpha is the subject's cover; no pixels where the shape is no picture */
    float width, height;
    bool is_opaque;
    bool is_cut_out;   /* alpha is all or nothing, but for smoothed edges */
    const float *axes; /* optional: where x, y and z have been turned to */
} mote_picture;

static inline const float *mote_picture_axes(const mote_picture *picture)
{
    static const float upright[9] = {1, 0, 0, 0, 1, 0, 0, 0, 1};
    return picture->axes ? picture->axes : upright;
}

enum { MOTE_TONE_DARK = 1, MOTE_TONE_LIGHT = 2, MOTE_TONE_UNKNOWN = 4 };

typedef struct mote_clip {
    const char *name;
    double seconds;
} mote_clip;

/* Start one with {.arena.host = host}; free it with mote_arena_free, also after a failure. */
typedef struct mote_shape {
    mote_mesh mesh;
    mote_arena arena;
    mote_picture picture;
    unsigned lone_tones;  /* of a picture: it would have other colours on a background of one of these */
    struct mote_rig *rig; /* where it was read in order to be animated, and can be */
    struct mote_film
        *film; /* of a moving picture. It is a block of its own, for whoever takes the shape to free */
    const mote_clip *clips; /* its animations: where it has a rig, or was read for measuring */
    size_t clip_count;
} mote_shape;

/* Bounds cover the vertices that triangles use, or every point if there are no triangles. */
typedef struct mote_mesh_measures {
    double min[3], max[3]; /* `origin` included */
    double area;
} mote_mesh_measures;

/* Also the check that makes a mesh safe to use: it fails on no geometry, an index or part out of
 * range, or a position that is not finite. */
bool mote_mesh_measure(const mote_host *host, const mote_mesh *mesh, mote_mesh_measures *out,
                       mote_error *error);

static inline bool mote_part_uses_uvs(const mote_part *part)
{
    return part->texture.image || part->normal_texture.image || part->finish_texture.image;
}

static inline double mote_triangle_area(const float *a, const float *b, const float *c)
{
    double u[3], v[3];
    for (int k = 0; k < 3; k++) {
        u[k] = (double)b[k] - a[k];
        v[k] = (double)c[k] - a[k];
    }
    const double x = u[1] * v[2] - u[2] * v[1], y = u[2] * v[0] - u[0] * v[2], z = u[0] * v[1] - u[1] * v[0];
    return sqrt(x * x + y * y + z * z) / 2;
}

static inline size_t mote_mesh_corner(const mote_mesh *mesh, size_t triangle, size_t corner)
{
    return mesh->indices ? mesh->indices[3 * triangle + corner] : 3 * triangle + corner;
}

#endif
