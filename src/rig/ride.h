/* What particles ride: a matrix for each node in each frame, in the fitted shape's own frame. A particle
 * follows up to four nodes. The first nodes are joints, which transform its place in the bind pose. The
 * others are vertices, which only shift it, and so keep it exactly on a triangle that bends. Both kinds turn
 * its normal.
 *
 * It is one block with no pointers in it, so it can be copied between threads as it is. */
#ifndef MOTE_RIG_RIDE_H
#define MOTE_RIG_RIDE_H

#include "rig/rig.h"

/* A binding is four words, heaviest first: node:20 weight:12. The weights add up to MOTE_FULL_WEIGHT. */
enum {
    MOTE_BINDING_WORDS = 4,
    MOTE_NODE_BITS = 20,
    MOTE_NODE_MASK = (1 << MOTE_NODE_BITS) - 1,
    MOTE_FULL_WEIGHT = 4095,
    MOTE_MOST_RIDE_BYTES = 1 << 29
};

/* The frames follow, with the first again at the end, and then a byte for each: whether it jumps to the next.
 */
typedef struct mote_ride {
    _Alignas(64) uint64_t content; /* a hash: equal rides can share GPU memory */
    uint32_t joint_count, node_count;
    uint32_t frame_count, played_count; /* as in mote_rig */
    float seconds, start, speed;
    float low[3], high[3]; /* of the bind pose */
    float travel[3];       /* over the ground, in a second of the clip; the frames stay in place */
    uint32_t keeps_travel;
} mote_ride;

static inline mote_affine *mote_ride_frame(const mote_ride *ride, size_t frame)
{
    return (mote_affine *)(ride + 1) + frame * ride->node_count;
}

static inline uint8_t *mote_ride_jumps(const mote_ride *ride)
{
    return (uint8_t *)mote_ride_frame(ride, (size_t)ride->frame_count + 1);
}

/* In bytes, a multiple of 4. Only the counts of `head` are read. */
static inline uint64_t mote_ride_size(const mote_ride *head)
{
    return sizeof *head + ((uint64_t)head->frame_count + 1) * head->node_count * sizeof(mote_affine) +
           ((uint64_t)head->frame_count + 64) / 4 * 4;
}

/* With the head given, and frames yet to be filled. Free it with mote_free. */
mote_ride *mote_ride_create(const mote_host *host, const mote_ride *head, mote_error *error);
/* Once all is written: makes the hash. */
void mote_ride_finish(const mote_host *host, mote_ride *ride);

/* From four nodes, and weights that add up to 1, in any order. */
void mote_pack_binding(const uint32_t *nodes, const float *weights, uint32_t *binding);

/* Where a particle is in a frame. The stages do this for whole batches, and between frames. */
void mote_ride_place(const mote_ride *ride, const uint32_t *binding, uint32_t frame, const float *bound,
                     float *out);

#endif
