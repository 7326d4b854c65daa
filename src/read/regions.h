/* Connected regions of a picture's pixels. */
#ifndef MOTE_READ_REGIONS_H
#define MOTE_READ_REGIONS_H

#include "base/memory.h"

/* Each pixel has a kind. Those of the border keep kind 0, so a neighbour is always there. */
typedef struct mote_regions {
    uint8_t *kinds;
    uint32_t *members; /* of the region flooded last */
    size_t count;
    ptrdiff_t steps[4]; /* to the neighbours: right, down, left, up */
} mote_regions;

/* All of kind 0. Free `members`. */
bool mote_regions_create(const mote_host *host, uint32_t width, uint32_t height, mote_regions *out,
                         mote_error *error);

/* Gives the region around `seed` another kind, and returns its size. */
size_t mote_regions_flood(const mote_regions *regions, size_t seed, uint8_t kind);

#endif
