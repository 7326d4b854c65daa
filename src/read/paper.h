/* The plain background of a picture that has no transparency. */
#ifndef MOTE_READ_PAPER_H
#define MOTE_READ_PAPER_H

#include "read/reader.h"
#include <stdlib.h>

/* A pixel that differs from the paper by less than this is pale. */
enum { MOTE_PALE_BELOW = 40 };

typedef struct mote_paper {
    uint8_t color[3];
    uint8_t noise; /* how far its own pixels stray from that */
    bool is_white;
} mote_paper;

/* By the picture's edge, which a logo may touch here and there. */
bool mote_find_paper(const mote_image *picture, mote_paper *out);

static inline uint8_t mote_color_distance(const uint8_t *a, const uint8_t *b)
{
    return (uint8_t)MOTE_MAX(abs(a[0] - b[0]), MOTE_MAX(abs(a[1] - b[1]), abs(a[2] - b[2])));
}

/* In the rest, `inked` has a border of one pixel, and its alpha is each pixel's distance from the paper. */

/* True of a photograph, whose subject fades into what only looked like paper. */
bool mote_fades_into_paper(const mote_image *inked, const mote_paper *paper);

/* Gives full alpha to the pale areas that are part of the subject, such as the bar of a no-entry sign or the
 * sole of a shoe, but not to the hole in a letter. */
bool mote_keep_pale_parts(const mote_host *host, const mote_image *inked, const mote_paper *paper,
                          mote_error *error);

#endif
