/* Pushing apart points that are too close. */
#ifndef MOTE_SAMPLE_RELAX_H
#define MOTE_SAMPLE_RELAX_H

#include "sample/work.h"

/* Above this many, particles are smaller than pixels, and are left as they were placed. */
enum { MOTE_MOST_RELAXED = 3000000 };

enum { MOTE_MOST_MOVED = 128 };

/* Takes the moves that some points would like, or NULL to leave them, and says where they then are. */
typedef void mote_mover(const void *context, size_t first, size_t count, const mote_vector *moves,
                        mote_vector *positions);

/* `area` is what each of the work's points should have to itself. They are in spatial order, and no
 * coordinate is beyond `farthest`. */
bool mote_relax(const mote_sampling *work, float area, float farthest, mote_mover *mover,
                const void *context);

/* Pushes only need where a point is beside its neighbours, so a place is 10 bits for each axis, which
 * wrap round, with the spacing of a hexagonal lattice as MOTE_SPACING. */
enum { MOTE_SPACING = 128, MOTE_FLOCK = 16, MOTE_MOST_NEIGHBORS = 12 };

typedef struct mote_flock {
    uint32_t neighbors[MOTE_MOST_NEIGHBORS][MOTE_FLOCK]; /* a point itself where it has no more */
    uint32_t first, rows;
} mote_flock;

typedef struct mote_push {
    float reach;  /* in places */
    float gain;   /* the share of an overlap by which each point gives way */
    float length; /* of one place */
} mote_push;

typedef void mote_push_kernel(const mote_flock *flock, const uint32_t *places, const mote_push *push,
                              mote_vector moves[MOTE_FLOCK]);
MOTE_DECLARE_KERNEL(mote_push_kernel, mote_push_apart);

#endif
