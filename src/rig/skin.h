/* From one pose of a rig to one frame of a ride. It is one block with no pointers in it. */
#ifndef MOTE_RIG_SKIN_H
#define MOTE_RIG_SKIN_H

#include "rig/rig.h"

/* A vertex that is a node of the ride. */
typedef struct mote_skin_vertex {
    float position[3];
    uint32_t index;  /* in the mesh */
    float normal[3]; /* of the triangles round it, if it morphs; otherwise zero */
    mote_influences influences;
} mote_skin_vertex;

/* The vertices follow, and then three of them for each triangle that morphs. */
typedef struct mote_skin {
    uint32_t joint_count, vertex_count, triangle_count;
    float offset[3], scale; /* a position p is fitted to (p + offset) * scale */
} mote_skin;

static inline mote_skin_vertex *mote_skin_vertices(const mote_skin *skin)
{
    return (mote_skin_vertex *)(skin + 1);
}

static inline uint32_t *mote_skin_triangles(const mote_skin *skin)
{
    return (uint32_t *)(mote_skin_vertices(skin) + skin->vertex_count);
}

static inline size_t mote_skin_size(const mote_skin *head)
{
    return sizeof *head + head->vertex_count * sizeof(mote_skin_vertex) +
           head->triangle_count * sizeof(uint32_t[3]);
}

/* What a frame works on, for each vertex. */
typedef struct mote_skin_scratch {
    float position[3]; /* given: in the bind pose, but morphed */
    float normal[3];
} mote_skin_scratch;

/* Adds each triangle's normal, times its area, to those of its vertices. */
void mote_skin_add_normals(const mote_skin *skin, mote_skin_scratch *vertices);

void mote_skin_frame(const mote_skin *skin, const mote_affine *joints, mote_skin_scratch *vertices,
                     mote_affine *nodes);

#endif
