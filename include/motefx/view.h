/* What to draw of a scene: when, how large, and from where. */
#ifndef MOTEFX_VIEW_H
#define MOTEFX_VIEW_H

#include "host.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { MOTE_POINTER_TRAIL = 16, MOTE_POINTER_CLICKS = 3, MOTE_LARGEST_SIDE = 16384 };

/* Where a pointer has lately been. Start from all zero. */
typedef struct mote_pointer {
    struct {
        float x, y, from_x, from_y;
        double arrived, left;
    } trail[MOTE_POINTER_TRAIL];
    struct {
        float x, y;
        double time;
        bool happened;
    } clicks[MOTE_POINTER_CLICKS];
    uint32_t newest;
    bool present;
    double now;
} mote_pointer;

/* Call before each frame. x and y run from 0 to 1, from the picture's top left. `now` is in seconds
 * on a clock of the caller's, so particles spring back even while the scene is paused.
 * Returns whether the pointer is still moving any. */
MOTE_API bool mote_pointer_update(mote_pointer *pointer, bool present, float x, float y, double now);

/* Makes a burst there, in a scene whose pointer.burst is above 0. */
MOTE_API void mote_pointer_click(mote_pointer *pointer, float x, float y, double now);

typedef struct mote_view {
    double time; /* seconds; any finite value */
    uint32_t width, height;
    float turn, tilt; /* degrees added to the scene's camera */
    float approach;   /* 1 halves the camera's distance, -1 doubles it */
    /* Optional; replaces the scene's camera. Scene units to OpenGL clip space, column-major. */
    const float *clip_from_scene;
    const mote_pointer *pointer; /* optional */
    MOTE_RESERVED(8);
} mote_view;

MOTE_API mote_view mote_view_defaults(void);

#ifdef __cplusplus
}
#endif
#endif
