/* What lies over the scene: the bar, the help card and a line of news. */
#ifndef MOTE_CLI_WINDOW_OVERLAY_H
#define MOTE_CLI_WINDOW_OVERLAY_H

#include "cli/window/panel.h"

typedef enum mote_tone { MOTE_TONE_BUSY, MOTE_TONE_GOOD, MOTE_TONE_BAD } mote_tone;

typedef struct mote_news {
    uint32_t serial; /* differs from that of the news before */
    mote_tone tone;
    double until; /* on the clock of mote_seconds */
    char text[sizeof(mote_error)];
} mote_news;

typedef struct mote_overlay_state {
    int width, height;
    double now;
    bool shows_bar, shows_help, playing;
    double position, length; /* seconds */
    double rate;             /* frames a second */
    const mote_news *news;
} mote_overlay_state;

typedef enum mote_spot {
    MOTE_SPOT_NONE,
    MOTE_SPOT_BAR,
    MOTE_SPOT_PLAY,
    MOTE_SPOT_TRACK,
    MOTE_SPOT_HELP
} mote_spot;

enum { MOTE_PANEL_HELP, MOTE_PANEL_BAR, MOTE_PANEL_NEWS, MOTE_PANEL_COUNT };

typedef struct mote_overlay mote_overlay;

/* Borrows the host. `scale` is the display's pixels for one of an ordinary display. */
mote_overlay *mote_overlay_create(const mote_host *host, float scale, mote_error *error);
void mote_overlay_destroy(mote_overlay *overlay);

/* Moves it on to `state`, and says whether it looks any different for the passing of time. */
bool mote_overlay_advance(mote_overlay *overlay, const mote_overlay_state *state);
/* MOTE_PANEL_COUNT panels, lowest first; one of no opacity is not to be read. */
const mote_panel *mote_overlay_paint(mote_overlay *overlay, mote_error *error);

mote_spot mote_overlay_spot(const mote_overlay *overlay, float x, float y);
/* From 0 to 1 along the track. */
float mote_overlay_fraction(const mote_overlay *overlay, float x);

#endif
