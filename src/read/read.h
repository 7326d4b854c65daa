/* Bytes to a shape. */
#ifndef MOTE_READ_READ_H
#define MOTE_READ_READ_H

#include "base/shape.h"

typedef enum mote_up { MOTE_UP_AUTO, MOTE_UP_Y, MOTE_UP_Z } mote_up;

/* All zero gives the defaults. */
typedef struct mote_read_desc {
    const char *part;      /* keep only the nodes with this name, and their children */
    const char *animation; /* pose by this animation's name or number */
    double pose_time;      /* seconds into it */
    mote_up up;
    float depth;      /* thickness of a picture or text, in longest sides */
    const char *font; /* for text */
    bool skip_color;  /* colours will be replaced, so decode only the images that cut holes */
} mote_read_desc;

#endif
