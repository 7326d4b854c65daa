#ifndef MOTE_BAKE_RIDE_H
#define MOTE_BAKE_RIDE_H

#include "bake/stream.h"

/* A pose's ride, and the bindings of its particles and of its model. */
bool mote_put_ride(mote_baking *out, const mote_pose *pose);
/* For a pose that was built with MOTE_RIDES, and has its model. */
bool mote_take_ride(mote_unbaking *in, mote_pose *pose, uint64_t memory_limit);

#endif
