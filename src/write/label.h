/* Each frame of a sequence carries a label that says what made it, in a PNG text chunk or a PLY comment. */
#ifndef MOTE_WRITE_LABEL_H
#define MOTE_WRITE_LABEL_H

#include <stdbool.h>

#define MOTE_LABEL_KEY "motefx-scene"
enum { MOTE_LONGEST_LABEL = 32 };

/* Whether the file has this label, and goes on to its proper end. */
bool mote_frame_is_finished(const char *path, const char *label);

#endif
