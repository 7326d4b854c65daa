/* Where a picture's subject is, and its colours free of the background. */
#ifndef MOTE_READ_STENCIL_H
#define MOTE_READ_STENCIL_H

#include "read/picture.h"

enum { MOTE_STENCIL_INSIDE = 128 };

typedef struct mote_stencil {
    /* Alpha is how much of a pixel the subject covers. There is a border of one empty pixel. */
    mote_image image;
    uint32_t longest_side; /* of the subject */
    bool colored, lost_paper;
    unsigned lone_tones; /* as in mote_shape */
} mote_stencil;

/* At most `most_pixels` along a side. The caller frees the pixels with mote_free. */
bool mote_stencil_cut(const mote_host *host, const mote_image *picture, mote_picture_kind kind,
                      const mote_read_desc *desc, uint32_t most_pixels, mote_stencil *out, mote_error *error);

#endif
