#ifndef MOTE_BAKE_MODEL_H
#define MOTE_BAKE_MODEL_H

#include "bake/stream.h"

bool mote_put_model(mote_baking *out, const mote_model *model);
/* A limit of 0 is none. */
mote_model *mote_take_model(mote_unbaking *in, bool rides, uint64_t memory_limit);

#endif
