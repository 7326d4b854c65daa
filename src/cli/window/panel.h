/* A small picture laid over the scene, and the smooth-edged marks that are painted on one. */
#ifndef MOTE_CLI_WINDOW_PANEL_H
#define MOTE_CLI_WINDOW_PANEL_H

#include "cli/window/lettering.h"

/* Start from all zero. */
typedef struct mote_panel {
    int x, y, width, height; /* in the window's pixels, from its top left */
    float opacity;
    uint32_t *pixels; /* premultiplied sRGB, red in the low byte */
    size_t room;
} mote_panel;

typedef struct mote_box {
    float x, y, width, height;
} mote_box;

/* Written as in CSS: 0xRRGGBBAA. */
typedef uint32_t mote_ink;

/* Makes it a blank card of dark glass with round corners. */
bool mote_panel_begin(const mote_host *host, mote_panel *panel, int width, int height, float radius,
                      mote_error *error);

void mote_paint_box(mote_panel *panel, mote_box box, float radius, mote_ink ink);
/* A triangle that points to the right. */
void mote_paint_arrow(mote_panel *panel, mote_box box, mote_ink ink);
/* From its left edge, centred on the line `middle`. Returns its right edge. */
float mote_paint_label(mote_panel *panel, const mote_label *label, float left, float middle, mote_ink ink);

/* Each byte times amount / 256. */
static inline uint32_t mote_fade_pixel(uint32_t pixel, uint32_t amount)
{
    return ((pixel & 0xff00ff) * amount >> 8 & 0xff00ff) | ((pixel >> 8 & 0xff00ff) * amount & 0xff00ff00);
}

static inline uint32_t mote_pixel_over(uint32_t top, uint32_t below)
{
    return top + mote_fade_pixel(below, 256 - (top >> 24));
}

#endif
