/* What particles ride: a matrix for each node in each frame, in the fitted shape's own frame. A particle
 * follows up to four nodes. The first nodes are joints, which transform its place in the bind pose. The
 * others are vertices, which only shift it, and so keep it exactly on a triangle that bends. Both kinds turn
 * its normal.
 *
 * It is one block with no pointers in it, so it can be copied between threads as it is. */
#ifndef MOTE_RIG_RIDE_H
#define MOTE_RIG_RIDE_H

#include "base/maths.h"
#include "rig/rig.h"
#include <motefx/scene.h>

/* A binding is four words, heaviest first: node:20 weight:12. The weights add up to MOTE_FULL_WEIGHT. */
enum {
    MOTE_BINDING_WORDS = 4,
    MOTE_NODE_BITS = 20,
    MOTE_NODE_MASK = (1 << MOTE_NODE_BITS) - 1,
    MOTE_FULL_WEIGHT = 4095,
    MOTE_MOST_RIDE_BYTES = 1 << 29
};

/* So many bytes may be read past the frames of a ring, so that a GPU can be given whole rows of it. */
enum { MOTE_RIDE_OVERRUN = 1 << 16 };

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

    /* Where the caller moves it, the frames are a ring, and its skin follows the jumps. */
    uint32_t skin_size;                         /* in bytes; otherwise 0 */
    uint32_t id, given_joints, given_positions; /* as its mesh has them */
    mote_affine turned;                         /* from the caller's frame to the skin's */
    uint32_t pose_count;                        /* given so far */
    uint32_t restarted;                         /* the count when the whole ring was last written */
    double latest_time;
    int64_t latest_frame; /* has the latest pose. It counts on from time 0, as if the ring were endless */
} mote_ride;

static inline mote_affine *mote_ride_frame(const mote_ride *ride, size_t frame)
{
    return (mote_affine *)(ride + 1) + frame * ride->node_count;
}

static inline uint8_t *mote_ride_jumps(const mote_ride *ride)
{
    return (uint8_t *)mote_ride_frame(ride, (size_t)ride->frame_count + 1);
}

static inline struct mote_skin *mote_ride_skin(const mote_ride *ride)
{
    return (struct mote_skin *)(mote_ride_jumps(ride) + ((size_t)ride->frame_count + 64) / 4 * 4);
}

static inline size_t mote_ride_slot(const mote_ride *ride, int64_t frame)
{
    return (size_t)((frame % ride->frame_count + ride->frame_count) % ride->frame_count);
}

/* In bytes, a multiple of 4. Only the counts of `head` are read. */
static inline uint64_t mote_ride_size(const mote_ride *head)
{
    return sizeof *head + ((uint64_t)head->frame_count + 1) * head->node_count * sizeof(mote_affine) +
           ((uint64_t)head->frame_count + 64) / 4 * 4 +
           (head->skin_size ? MOTE_MAX(head->skin_size, MOTE_RIDE_OVERRUN) : 0);
}

/* With the head given, and frames yet to be filled. Free it with mote_free. */
mote_ride *mote_ride_create(const mote_host *host, const mote_ride *head, mote_error *error);
/* Once all is written: makes the hash. */
void mote_ride_finish(const mote_host *host, mote_ride *ride);

/* live.c: takes the caller's pose into the ring. */
bool mote_ride_pose(const mote_host *host, mote_ride *ride, const mote_pose_desc *desc, mote_error *error);

/* From four nodes, and weights that add up to 1, in any order. */
void mote_pack_binding(const uint32_t *nodes, const float *weights, uint32_t *binding);

/* Where a particle is in a frame. The stages do this for whole batches, and between frames. */
void mote_ride_place(const mote_ride *ride, const uint32_t *binding, uint32_t frame, const float *bound,
                     float *out);

#endif
