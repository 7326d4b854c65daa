/* Each frame of a sequence carries a label that says what made it, in a PNG text chunk, an EXR attribute or a
 * PLY comment. */
#ifndef MOTE_WRITE_LABEL_H
#define MOTE_WRITE_LABEL_H

#include <stdbool.h>

#define MOTE_LABEL_KEY "motefx-scene"
#define MOTE_LENGTH_KEY "motefx-bytes"
#define MOTE_EXR_MAGIC "v/1\1"
enum { MOTE_LONGEST_LABEL = 32 };

/* Whether the file has this label, and goes on to its proper end. */
bool mote_frame_is_finished(const char *path, const char *label);

#endif
