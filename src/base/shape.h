/* A mesh with the memory behind it: what readers and built-in shapes make. */
#ifndef MOTE_BASE_SHAPE_H
#define MOTE_BASE_SHAPE_H

#include "base/memory.h"
#include <motefx/mesh.h>

/* What a flat shape was traced from. It lies in the mesh's frame, from (0, 0) to (width, height). */
typedef struct mote_picture {
    mote_image image; /* alpha is the subject's cover; no pixels where the shape is no picture */
    float width, height;
    bool is_cut_out; /* alpha is all or nothing, but for smoothed edges */
} mote_picture;

/* Start one with {.arena.host = host}; free it with mote_arena_free, also after a failure. */
typedef struct mote_shape {
    mote_mesh mesh;
    mote_arena arena;
    mote_picture picture;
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

static inline size_t mote_mesh_corner(const mote_mesh *mesh, size_t triangle, size_t corner)
{
    return mesh->indices ? mesh->indices[3 * triangle + corner] : 3 * triangle + corner;
}

#endif
