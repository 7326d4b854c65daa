/* What the keys and the mouse do. */
#ifndef MOTE_CLI_WINDOW_CONTROLS_H
#define MOTE_CLI_WINDOW_CONTROLS_H

#include "cli/window/player.h"
#include "cli/window/screen.h"

typedef struct mote_controls {
    mote_screen *screen;
    mote_player *player;
    const mote_overlay *overlay;
    const mote_view *view; /* the last one drawn */
    float x, y;            /* the pointer, in the picture's pixels */
    bool inside, orbiting, scrubbing, repeating, shows_help;
    float dragged;              /* pixels, since the button went down */
    bool clicked;               /* on the picture, and not yet drawn */
    float turn, tilt, approach; /* where the camera is heading */
    double touched_at;
    bool needs_frame;
} mote_controls;

/* From now on, GLFW's events go to it. */
void mote_controls_attach(mote_controls *controls);

#endif
