/* The stages and uniforms of shapes that move, and of what streams off a shape. */
#ifndef MOTE_MOMENT_RIDING_H
#define MOTE_MOMENT_RIDING_H

#include "moment/moment.h"

/* For a moment with an end that rides, and whose own time and pace are set. `time` is as the body has it. */
void mote_moment_ride(const mote_scene *scene, double time, mote_moment *moment);

/* How far a ride that keeps its root motion has gone by then. */
vec3 mote_ride_offset(const mote_scene *scene, const mote_ride *ride, double time);

/* film.c: for a moment with an end that has a film. `time` is the scene's, so clones show the same frame. */
void mote_moment_film(const mote_scene *scene, double time, mote_moment *moment);
uint32_t mote_film_frame_at(const mote_scene *scene, const mote_film *film, double time);

/* shedding.c: how far a shape's trail drifts. */
vec3 mote_trail_wind(const mote_options *body, const mote_pose *shape);

/* Turns a body's moment into that of what it sheds. False if it sheds nothing then. */
bool mote_moment_shed(const mote_scene *scene, const mote_body *body, const mote_placement *placement,
                      double time, mote_moment *moment);

#endif
