#ifndef MOTE_MOMENT_FRONT_H
#define MOTE_MOMENT_FRONT_H

#include "plan/scene.h"

/* For a stagger of this kind, on the shape that lies a share `end` of the way from one pose to the other. */
Front mote_front_of(int kind, const Uniforms *u, const mote_pose *from, const mote_pose *to, float end);

#endif
