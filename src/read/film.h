#ifndef MOTE_READ_FILM_H
#define MOTE_READ_FILM_H

#include "base/film.h"
#include "read/read.h"

/* The whole rectangle of a moving picture, in the colours of its first frame. On success the shape takes over
 * the film. */
bool mote_film_shape(mote_film *film, const mote_read_desc *desc, mote_shape *out, mote_error *error);

#endif
