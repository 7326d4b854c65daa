/* Small text for the overlay. Pango draws it in a child process, as it does text shapes. */
#ifndef MOTE_CLI_WINDOW_LETTERING_H
#define MOTE_CLI_WINDOW_LETTERING_H

#include "base/memory.h"

typedef struct mote_label {
    const char *text; /* plain, never markup */
    float size;       /* of the font, in pixels */
    bool bold;
    int wrap; /* the greatest width; 0 for none */
    /* What mote_letter fills in. */
    int width, height;
    const uint8_t *coverage;
} mote_label;

/* Takes a tenth of a second or so. The coverage lives in `arena`. */
bool mote_letter(mote_arena *arena, mote_label *labels, size_t count, mote_error *error);

#endif
