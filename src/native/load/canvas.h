/* A Cairo surface, for use in a child process. */
#ifndef MOTE_NATIVE_LOAD_CANVAS_H
#define MOTE_NATIVE_LOAD_CANVAS_H

#include "native/load/draw.h"
#include <cairo.h>

typedef struct mote_canvas {
    cairo_t *cairo; /* set to draw in white */
    uint32_t size[2];
    uint8_t *pixels;
} mote_canvas;

/* Fits this rectangle of the drawing to MOTE_DRAWN_SIZE. */
bool mote_canvas_open(mote_canvas *canvas, double x, double y, double width, double height,
                      mote_error *error);
/* In the form that mote_draw_in_child expects. */
void mote_canvas_write(const mote_canvas *canvas, FILE *out);

#endif
