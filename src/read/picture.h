/* Pixels to a flat or thick shape: for pictures, SVG and text, whoever drew them. */
#ifndef MOTE_READ_PICTURE_H
#define MOTE_READ_PICTURE_H

#include "read/read.h"

typedef enum mote_picture_kind {
    /* Without transparency, a plain surround is left out. All black gives a shape with no colour. */
    MOTE_PICTURE,
    /* Drawn in white on nothing. The shape has no colour unless a glyph brought its own. */
    MOTE_PICTURE_OF_TEXT
} mote_picture_kind;

/* The shape faces +z and is measured in pixels. Keeps no argument. */
bool mote_picture_shape(const mote_image *image, mote_picture_kind kind, const mote_read_desc *desc,
                        mote_shape *out, mote_error *error);

#endif
