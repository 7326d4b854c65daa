/* Polygons are first read as fans, which suits the convex ones; this mends the rest. */
#ifndef MOTE_READ_POLYGON_H
#define MOTE_READ_POLYGON_H

#include "read/reader.h"

enum { MOTE_CORNER_ARRAYS = 3, MOTE_MAX_CONCAVE_CORNERS = 20000 };

typedef struct mote_fans {
    const float *positions;
    size_t triangle_count;
    const uint8_t *continues; /* for each triangle: not 0 if it is in the same fan as the one before */
    /* Three a triangle. The first indexes `positions`, and has been checked; others may be NULL. */
    uint32_t *corners[MOTE_CORNER_ARRAYS];
} mote_fans;

/* Cuts each concave polygon again, into as many triangles as before. */
bool mote_mend_fans(mote_reader *in, const mote_fans *fans);

#endif
