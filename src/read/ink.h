/* Ink that would not show as particles. Both pictures have a border of one empty pixel, and alpha is cover.
 */
#ifndef MOTE_READ_INK_H
#define MOTE_READ_INK_H

#include "read/read.h"

/* Draws the lines of `source` that are finer than a pixel at full strength in `out`, which is as large. */
void mote_strengthen_hairlines(const mote_image *source, uint8_t *out);

/* Finds black or white ink that stands alone, as lettering does, and adds its tone to `*lone_tones`. Ink of
 * the tone `vanishing` is given the opposite one. */
bool mote_retone_ink(const mote_host *host, const mote_image *picture, unsigned vanishing,
                     unsigned *lone_tones, mote_error *error);

#endif
