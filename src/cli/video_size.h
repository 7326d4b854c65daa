/* Fitting a video in a number of bytes. Frames can be drawn again, so it is encoded until it fits. */
#ifndef MOTE_CLI_VIDEO_SIZE_H
#define MOTE_CLI_VIDEO_SIZE_H

#include "write/frames.h"

typedef struct mote_size_search {
    uint64_t limit;  /* 0 for none */
    bool binding;    /* asked for, rather than implied by the quality */
    double overhead; /* bytes that no setting changes */
    double too_fine, too_fine_bytes, fitting, fitting_bytes; /* coarsenings tried, once they have bytes */
    unsigned tries;
} mote_size_search;

/* `max_size` is 0 where none was asked for. Sets desc->most_bytes. */
mote_size_search mote_size_search_begin(mote_frames_desc *desc, uint64_t max_size);

/* After a try that came to `bytes` and was not kept: sets up the next, or fails if none could fit. */
bool mote_size_search_next(mote_size_search *search, uint64_t bytes, mote_frames_desc *desc,
                           mote_error *error);

#endif
