#ifndef MOTE_MOMENT_FRONT_H
#define MOTE_MOMENT_FRONT_H

#include "moment/moment.h"

/* For a stagger of this kind, on the shape that lies a share `end` of the way from one pose to the other. */
Front mote_front_of(int kind, const Uniforms *u, const mote_pose *from, const mote_pose *to, float end);

/* The most by which a turn inside a triangle with no longer edge can lie outside those of its corners. */
float mote_front_doubt(const Front *front, float edge);

/* Where the stagger is by a picture or by letters, lays its map over the fronts that the moment has. */
mote_stage_set mote_map_front(const mote_body *body, int kind, float end, bool both_ends,
                              mote_moment *moment);

#endif
