/* PNG on all threads. The bytes depend only on the pixels and the label. */
#ifndef MOTE_WRITE_PNG_H
#define MOTE_WRITE_PNG_H

#include "base/memory.h"
#include "write/destination.h"

typedef struct mote_png mote_png;

/* Lives in `arena` and uses its host. Without `alpha`, files are RGB. `bits` is 8 or 16. */
mote_png *mote_png_create(mote_arena *arena, uint32_t width, uint32_t height, bool alpha, unsigned bits,
                          mote_error *error);
/* With 16 bits, `rgba` holds the rows as the file does. `label` may be NULL. */
bool mote_png_write(mote_png *png, const uint8_t *rgba, const char *label, mote_destination *destination,
                    mote_error *error);

#endif
