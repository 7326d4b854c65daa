/* Which way up a shape stands. */
#ifndef MOTE_READ_UPRIGHT_H
#define MOTE_READ_UPRIGHT_H

#include "read/reader.h"

/* Turns the mesh that has just been read so that Y is up, and says so where that was a guess. */
void mote_set_upright(mote_reader *in);

#endif
