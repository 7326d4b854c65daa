/* A Cairo surface. */
#ifndef MOTE_NATIVE_HELPER_CANVAS_H
#define MOTE_NATIVE_HELPER_CANVAS_H

#include "native/helper/job.h"
#include <cairo.h>

/* The longest side of drawn text and SVG. */
enum { MOTE_DRAWN_SIZE = 2048 };

typedef struct mote_drawing {
    cairo_t *cairo; /* set to draw in white */
    uint32_t size[2];
    uint8_t *pixels;
} mote_drawing;

/* Fits this rectangle of the drawing to MOTE_DRAWN_SIZE. Whoever draws takes the pixels to be `coarseness`
 * times as large. */
bool mote_drawing_open(mote_drawing *canvas, int coarseness, double x, double y, double width, double height,
                       mote_error *error);
void mote_drawing_write(const mote_drawing *canvas, const mote_helper_job *job);

#endif
