/* The shapes that need no file: shape:NAME. */
#ifndef MOTE_SAMPLE_BUILTIN_H
#define MOTE_SAMPLE_BUILTIN_H

#include "rig/clips.h"

/* NULL past the last. */
const char *mote_builtin_name(size_t index);

/* `count` is how many particles will be asked of it, for the shapes that are point sets. */
bool mote_builtin_make(const char *name, size_t count, mote_shape *out, mote_error *error);

/* Only the figure can. */
bool mote_builtin_can_move(const char *name);
bool mote_builtin_moving_figure(const mote_clip_desc *clips, mote_shape *out, mote_error *error);

#endif
