/* The shapes that need no file: shape:NAME. */
#ifndef MOTE_SAMPLE_BUILTIN_H
#define MOTE_SAMPLE_BUILTIN_H

#include "base/shape.h"

/* NULL past the last. */
const char *mote_builtin_name(size_t index);

/* `count` is how many particles will be asked of it, for the shapes that are point sets. */
bool mote_builtin_make(const char *name, size_t count, mote_shape *out, mote_error *error);

#endif
