#ifndef MOTE_MOMENT_FLOW_H
#define MOTE_MOMENT_FLOW_H

#include "script/options.h"

/* Stronger turbulence than this gains finer eddies. */
#define EDDIES_FROM 0.06f

/* The shears at a fraction of a step, by when the air has moved by `carried`. */
void mote_set_flow(const mote_options *options, vec3 carried, float fraction, Uniforms *u);

#endif
