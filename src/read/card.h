/* Keeping a picture as a picture, beside the mesh that is traced from it. */
#ifndef MOTE_READ_CARD_H
#define MOTE_READ_CARD_H

#include "read/stencil.h"

/* Fills out->picture. */
bool mote_keep_card(const mote_image *picture, const mote_stencil *stencil, mote_shape *out,
                    mote_error *error);

#endif
