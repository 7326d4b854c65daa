/* Two sets of nodes and a matching between them, and the steps that shorten it. */
#ifndef MOTE_PAIR_LEVEL_H
#define MOTE_PAIR_LEVEL_H

#include "base/order.h"

/* A block is matched as a whole, and a batch of blocks at once. */
enum { MOTE_BLOCK = 32, MOTE_BLOCK_BATCH = 8 * MOTE_BLOCK, MOTE_MOST_DIMENSIONS = 6 };

typedef struct mote_level {
    size_t count;
    size_t dimensions; /* 3 for a position, 6 with a colour */
    float *nodes[2];   /* each side centred on the origin, with a mean square radius near 1 */
    uint32_t *match;   /* node i of the first side goes with node match[i] of the second */
    mote_sorter sorter;
    float view[3][MOTE_MOST_DIMENSIONS + 1]; /* from the sum of a pair's ends to the unit cube */
    /* The auction's least raise, and what it costs to trade with a next-door pair. */
    int slack;
    float step_cost;
    mote_curve_keys_kernel *curve_keys;
} mote_level;

/* Both are range tasks on a mote_level. The first gives each pair the Hilbert key of its midpoint.
 * The second takes the sorted pairs in blocks, and matches each block afresh. */
typedef void mote_level_kernel(void *level, size_t begin, size_t end, uint32_t worker);
MOTE_DECLARE_KERNEL(mote_level_kernel, mote_key_midpoints);
MOTE_DECLARE_KERNEL(mote_level_kernel, mote_auction_blocks);

enum { MOTE_SCHEDULE_LEVELS = 9 };

typedef struct mote_schedule {
    uint8_t rounds[MOTE_SCHEDULE_LEVELS]; /* finest level first; the last serves all coarser ones */
    uint8_t step_cost;
    /* A loose auction stirs the pairs, which frees swirls that no one block could undo. The slack falls
     * over the finest level's rounds, to settle them. */
    uint8_t slack, last_slack;
} mote_schedule;

/* Matches the nodes, given that aligned runs of 2^height of them go together in order. `nodes` need
 * room for twice `count`. Leaves the sorter holding the first side's indices, with pairs that fly
 * together side by side. Allocates nothing. */
void mote_match_pyramid(const mote_host *host, mote_level *finest, int height, const mote_schedule *schedule,
                        uint32_t seed);

/* Moves and scales the nodes of a small part of a shape to where `nodes` should be. */
void mote_center_level(const mote_level *level);

/* Orders each side's `items` so that every aligned run of a power of two is a cell of a k-d tree of its
 * nodes. Where the sides are alike, so are the trees. */
void mote_order_as_trees(const mote_host *host, const mote_level *level, mote_keyed *items[2]);

#endif
