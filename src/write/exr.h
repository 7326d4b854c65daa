/* OpenEXR: one part, scan lines, ZIP compression, on all threads. */
#ifndef MOTE_WRITE_EXR_H
#define MOTE_WRITE_EXR_H

#include "write/file.h"

typedef struct mote_exr_channel {
    const char *name;
    const float *values; /* top row first */
    size_t step;         /* floats from one pixel to the next */
    bool is_full;        /* stored as floats, not as halves */
} mote_exr_channel;

typedef struct mote_exr_desc {
    uint32_t width, height;
    const mote_exr_channel *channels; /* up to 16, in the order of strcmp */
    size_t channel_count;
    const char *label; /* optional */
} mote_exr_desc;

bool mote_exr_write(const mote_host *host, const mote_exr_desc *desc, mote_file *file, mote_error *error);

#endif
