#ifndef MOTE_BAKE_FILM_H
#define MOTE_BAKE_FILM_H

#include "bake/stream.h"
#include "base/film.h"

bool mote_put_film(mote_baking *out, const mote_film *film);
/* A limit of 0 is none. */
mote_film *mote_take_film(mote_unbaking *in, uint64_t memory_limit);

#endif
