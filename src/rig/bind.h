/* A rig to a ride, and places on its mesh to bindings. */
#ifndef MOTE_RIG_BIND_H
#define MOTE_RIG_BIND_H

#include "rig/ride.h"

typedef struct mote_bind_desc {
    double offset[3], scale; /* a position p is fitted to (p + offset) * scale */
    double size;             /* the mesh's longest side */
} mote_bind_desc;

typedef struct mote_binder {
    const mote_mesh *mesh;
    const mote_rig *rig;
    float *
        errors; /* for each triangle, how far from it joints alone could leave a particle, in longest sides */
    float tolerance; /* past which its particles follow its vertices */
    uint32_t *nodes; /* for each vertex of those triangles */
} mote_binder;

/* The binder's arrays live in `arena`. The ride lacks its timing, its bounds and its hash. */
mote_ride *mote_bind(const mote_rig *rig, const mote_mesh *mesh, const mote_bind_desc *desc,
                     mote_arena *arena, mote_binder *out, mote_error *error);

/* `u` and `v` are the weights of the second and third corners. */
void mote_bind_site(const mote_binder *binder, size_t triangle, float u, float v, uint32_t *binding);
/* For a mesh that is only points. */
void mote_bind_point(const mote_binder *binder, size_t vertex, uint32_t *binding);

#endif
