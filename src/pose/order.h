/* The order in which a body stores its particles. It starts from the first shape's sampling order,
 * in which neighbours in memory are neighbours in space, and changes it in two ways:
 *
 * - Each block is shuffled, so that particles drawn one after another seldom hit the same pixel.
 * - When banded, sixteen blocks share one patch, and each takes one band of the particles' random
 *   pace. A block then stays together in flight, however much the paces differ. */
#ifndef MOTE_POSE_ORDER_H
#define MOTE_POSE_ORDER_H

#include "base/maths.h"
#include <stdbool.h>
#include <stddef.h>

/* With fewer, a block spread over sixteen times the patch shares too few pixels to gain. */
enum { MOTE_BANDED_FROM = 24000000 };

typedef struct mote_order {
    uint32_t block_shift;
    uint32_t shuffled_count, banded_count; /* whole blocks, and whole sixteens of them */
} mote_order;

static inline mote_order mote_order_of(size_t count, bool banded)
{
    const uint32_t shift = count >= 10 * (size_t)MOTE_BANDED_FROM ? 12
                           : count >= MOTE_BANDED_FROM            ? 11
                           : count >= 4000000                     ? 10
                                                                  : 8,
                   n = (uint32_t)count;
    return (mote_order){shift, n >> shift << shift, banded ? n >> (shift + 4) << (shift + 4) : 0};
}

/* What a shape sheds is always banded. Its pace is its age, so a block stays together along the trail. */
static inline mote_order mote_shed_order(size_t shape_count, size_t count)
{
    const uint32_t shift = mote_order_of(shape_count, false).block_shift, n = (uint32_t)count;
    return (mote_order){shift, n >> shift << shift, n >> (shift + 4) << (shift + 4)};
}

/* Which sample is stored at `index`. A permutation. */
static inline uint32_t mote_order_source(mote_order order, uint32_t index)
{
    const uint32_t in_block = (1U << order.block_shift) - 1;
    const uint32_t slot = index * (in_block * 382 / 1000 | 1) & in_block;
    if (index >= order.banded_count)
        return index < order.shuffled_count ? (index & ~in_block) | slot : index;
    const uint32_t group = (index >> 4 & ~in_block) | slot, deal = mote_hash(group);
    return group << 4 | (((index >> order.block_shift) * (deal >> 4 | 1) + deal) & 15);
}

#endif
