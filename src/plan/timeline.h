/* A body's steps, each starting where the last ended and, in a loop, the last ending where the first starts.
 */
#ifndef MOTE_PLAN_TIMELINE_H
#define MOTE_PLAN_TIMELINE_H

#include "plan/resolve.h"

bool mote_plan_timeline(mote_scene *scene, mote_body *body, uint32_t index, mote_error *error);

/* Finishes each recipe's signature, once the body is known to be grounded or not. */
void mote_sign_recipes(const mote_scene *scene, mote_body *body, uint32_t index);

#endif
