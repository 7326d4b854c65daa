/* The way up that a camera noted in a JPEG, PNG, WebP or TIFF file. */
#ifndef MOTE_READ_EXIF_H
#define MOTE_READ_EXIF_H

#include "read/platform.h"

/* The byte of the file that holds the orientation; NULL if there is none. */
const uint8_t *mote_exif_find(mote_bytes file);

/* Turns the picture as that byte asks. Any new pixels live in `arena`. */
bool mote_exif_turn(const uint8_t *orientation, mote_arena *arena, mote_image *image, mote_error *error);

#endif
