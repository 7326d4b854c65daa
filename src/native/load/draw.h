/* Pictures that a library draws in a child process. The pixels last until `files` is closed. */
#ifndef MOTE_NATIVE_LOAD_DRAW_H
#define MOTE_NATIVE_LOAD_DRAW_H

#include "native/load/child.h"

/* The longest side of drawn text and SVG. */
enum { MOTE_DRAWN_SIZE = 2048 };

/* In white, with Pango. `font` may be NULL. */
bool mote_draw_text(mote_files *files, const char *text, const char *font, mote_image *out,
                    mote_error *error);

/* With librsvg. `crop` leaves out the empty part of the page. */
bool mote_draw_svg(mote_files *files, mote_bytes svg, bool crop, mote_image *out, mote_error *error);

/* TGA, BMP, GIF, TIFF and whatever else GdkPixbuf reads. */
bool mote_draw_rare_image(mote_files *files, mote_bytes file, mote_image *out, mote_error *error);

/* Runs work that writes a width and a height, as uint32_t, and then the pixels. */
bool mote_draw_in_child(mote_files *files, const mote_child_desc *desc, mote_image *out, mote_error *error);

#endif
