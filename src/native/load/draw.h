/* Pictures that the helper draws or decodes. The pixels last until `files` is closed. */
#ifndef MOTE_NATIVE_LOAD_DRAW_H
#define MOTE_NATIVE_LOAD_DRAW_H

#include "native/load/child.h"

/* In white, with Pango. */
bool mote_draw_text(mote_files *files, const char *text, const mote_read_desc *desc, mote_image *out,
                    mote_error *error);

/* With librsvg. `crop` leaves out the empty part of the page. */
bool mote_draw_svg(mote_files *files, mote_bytes svg, bool crop, const mote_read_desc *desc, mote_image *out,
                   mote_error *error);

/* AVIF, HEIC, TIFF, TGA, BMP, GIF and rarer ones. */
bool mote_draw_rare_image(mote_files *files, mote_bytes file, mote_image *out, mote_error *error);

#endif
