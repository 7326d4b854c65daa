#ifndef MOTE_RIG_BOUNDS_H
#define MOTE_RIG_BOUNDS_H

#include "rig/rig.h"

/* Of all its frames together. */
void mote_rig_bounds(const mote_rig *rig, const mote_mesh *mesh, double *low, double *high);

/* The velocity of a figure that walks on the spot, from how its planted feet slide; or zero. `size` is its
 * longest side. */
void mote_rig_tread(const mote_rig *rig, const mote_mesh *mesh, double size, float *out);

#endif
