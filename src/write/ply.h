/* Points as binary little-endian PLY: float x y z, then uchar red green blue. */
#ifndef MOTE_WRITE_PLY_H
#define MOTE_WRITE_PLY_H

#include "write/file.h"

/* `label` may be NULL. */
bool mote_ply_write_header(mote_file *file, size_t count, const char *label, mote_error *error);

/* For rows of the caller's own. `properties` are whole lines. */
bool mote_ply_write_header_with(mote_file *file, size_t count, const char *properties, const char *label,
                                mote_error *error);

/* Call it until the header's count is met. Red is the low byte of a colour; NULL `colors` are white. */
bool mote_ply_write_points(mote_file *file, const float *positions, const uint32_t *colors, size_t count,
                           mote_error *error);

#endif
