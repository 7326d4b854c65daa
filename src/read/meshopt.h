/* The bitstreams of EXT_meshopt_compression and KHR_meshopt_compression. */
#ifndef MOTE_READ_MESHOPT_H
#define MOTE_READ_MESHOPT_H

#include "read/platform.h"

/* Fills count * stride bytes. Allocates nothing. */
bool mote_decode_meshopt(const mote_meshopt_view *view, uint8_t *out, mote_error *error);

#endif
