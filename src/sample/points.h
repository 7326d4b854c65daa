/* Any number of points to exactly N. */
#ifndef MOTE_SAMPLE_POINTS_H
#define MOTE_SAMPLE_POINTS_H

#include "sample/work.h"

typedef struct mote_points {
    const float *positions;
    size_t count;
    mote_fitting frame; /* to the cloud's */
    bool repeats;       /* too few are used again, not filled in */
} mote_points;

/* Sets the cloud's positions and area. Leaves in its colours which of the points each came from. */
bool mote_spread_points(mote_sampling *work, const mote_points *points);

typedef struct mote_source {
    float position[3];
    uint32_t index; /* among the points */
} mote_source;

/* Keeps `wanted` of the sources, far apart and in order, at the start of the array. Their spacing is
 * thought to be about `spacing`, and no coordinate is beyond `farthest`. */
bool mote_thin(const mote_sampling *work, mote_source *sources, size_t count, size_t wanted, float spacing,
               float farthest);

#endif
