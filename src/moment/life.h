#ifndef MOTE_MOMENT_LIFE_H
#define MOTE_MOMENT_LIFE_H

#include "pose/pose.h"
#include "script/options.h"

/* False if particles stay as they are. */
bool mote_set_life(const mote_options *options, mote_ending ending, Life *life);

#endif
