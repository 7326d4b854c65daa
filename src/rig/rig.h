/* How a mesh moves: which joints each vertex follows, its morph targets, and both of those frame by frame.
 * The mesh itself is in its bind pose. All of it lives in the shape's arena. */
#ifndef MOTE_RIG_RIG_H
#define MOTE_RIG_RIG_H

#include "base/shape.h"

enum { MOTE_INFLUENCES = 8, MOTE_MOST_JOINTS = 65535, MOTE_MOST_MORPH_TARGETS = 4096 };

/* Each row gives one coordinate: factors of x, y and z, then a constant. */
typedef struct mote_affine {
    float rows[3][4];
} mote_affine;

static const mote_affine mote_identity = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};

/* Heaviest first. The weights add up to 1. */
typedef struct mote_influences {
    uint16_t joints[MOTE_INFLUENCES];
    float weights[MOTE_INFLUENCES];
} mote_influences;

typedef struct mote_morph_target {
    uint32_t first_vertex, vertex_count;
    uint32_t weight; /* which of a frame's */
    float *shifts;   /* x y z, at a weight of 1 */
} mote_morph_target;

typedef struct mote_rig {
    uint32_t joint_count, weight_count, target_count;
    mote_influences *influences; /* for each vertex */
    mote_morph_target *targets;
    bool is_skinned;
    bool is_live;          /* the caller moves it, and its one frame is the bind pose */
    size_t deformed_count; /* of the first vertices, which the caller then moves one by one */

    /* Frames are evenly spaced, and the first comes again after the last. */
    uint32_t frame_count;
    uint32_t played_count; /* any later frames only lead back to the first */
    double seconds;        /* of them all */
    mote_affine *joints;
    float *weights;
    mote_affine turned; /* how a live one has been */
    uint8_t *jumps;     /* for each frame: whether the next is reached all at once */
    float travel[3];    /* a second: the root motion that has been taken out of the frames */
} mote_rig;

static inline void mote_transform_point(const mote_affine *m, const float *point, float *out)
{
    for (int k = 0; k < 3; k++)
        out[k] =
            m->rows[k][0] * point[0] + m->rows[k][1] * point[1] + m->rows[k][2] * point[2] + m->rows[k][3];
}

mote_affine mote_affine_product(const mote_affine *outer, const mote_affine *inner);

/* Keeps the heaviest, in order. Finish with mote_influences_normalise. */
void mote_influences_add(mote_influences *influences, uint32_t joint, float weight);
/* Keeps the first `count`, and returns what they added up to. With no weight at all, it follows `otherwise`.
 */
float mote_influences_normalise(mote_influences *influences, int count, uint32_t otherwise);
mote_affine mote_blend_joints(const mote_influences *influences, const mote_affine *joints);

void mote_rig_place_vertex(const mote_rig *rig, const mote_mesh *mesh, uint32_t frame, size_t vertex,
                           float *out);

/* For a mesh that says that the caller moves it: gives the shape a live rig. */
bool mote_rig_callers_mesh(mote_shape *shape, mote_error *error);

/* With its own frames and targets, so that it can be turned. */
mote_rig *mote_rig_copy(const mote_rig *rig, mote_arena *arena, mote_error *error);

/* For a mesh that has been turned in the same way. */
void mote_rig_turn(mote_rig *rig, const mote_affine *turn);

#endif
