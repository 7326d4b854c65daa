/* Bodies set in the picture rather than on a stage. The picture's shorter side is then one unit long where
 * z is 0, and its middle is the origin. */
#ifndef MOTE_MOMENT_LAYOUT_H
#define MOTE_MOMENT_LAYOUT_H

#include "plan/scene.h"

/* Once the shapes have their poses. */
void mote_measure_for_layout(mote_scene *scene);

/* How far the camera stands from the origin. */
double mote_layout_distance(const mote_scene *scene, double aspect);

/* For a picture of scene->aspect. `keyed` is a copy of `planned`, with its own position, scale and rotation,
 * and these are made the scene's. */
void mote_lay_out(const mote_scene *scene, const mote_body *body, const mote_placement *planned,
                  mote_placement *keyed);

/* Sets the ball round everything, and the level of the floor, for scene->aspect. */
void mote_bound_layout(mote_scene *scene);

#endif
