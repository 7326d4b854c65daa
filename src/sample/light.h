/* Which way the surface faces, and how much sky it sees. */
#ifndef MOTE_SAMPLE_LIGHT_H
#define MOTE_SAMPLE_LIGHT_H

#include "sample/pieces.h"

typedef struct mote_light {
    const mote_sampling *work;
    const mote_surface *surface;
    /* A shell is a set of joined triangles. For each triangle: twice its shell's number, and 1 more
     * if it is wound against that shell's first. */
    uint32_t *shell_of;
    struct mote_shell *shells;
    mote_vector *smooth_normals; /* for each place, where the mesh has none of its own */
    float *grid;                 /* for each cell: weighted openness, and the weight */
    size_t sides[3];
} mote_light;

/* Lives in the work's arena. */
bool mote_light_create(mote_sampling *work, const mote_pieces *pieces, mote_light *out);

/* The open side of one triangle. */
typedef struct mote_side {
    mote_vector normal;
    bool is_two_sided, is_hidden, is_closed;
} mote_side;

void mote_light_face(const mote_light *light, size_t triangle, mote_side *out);

/* Both results blend across the triangle. `vertex` is the corner's in the mesh. */
void mote_light_corner(const mote_light *light, const mote_side *side, size_t corner, size_t vertex,
                       mote_vector *normal, mote_vector *in_grid);

/* The top byte of a colour. */
uint32_t mote_light_openness(const mote_light *light, const mote_side *side, mote_vector in_grid);

#endif
