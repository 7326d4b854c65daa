/* A body's steps, each starting where the last ended and the last ending where the first starts. */
#ifndef MOTE_SCENE_TIMELINE_H
#define MOTE_SCENE_TIMELINE_H

#include "scene/scene.h"

bool mote_plan_timeline(mote_scene *scene, mote_body *body, uint32_t index, mote_error *error);

/* Finishes each recipe's signature, once the body is known to be grounded or not. */
void mote_sign_recipes(mote_body *body, uint32_t index);

/* Body `index`'s value from a range. `which` tells one option from another. */
double mote_spread_over(const mote_scene *scene, const double range[2], uint32_t index, uint32_t which);

/* A body's own list, or else the scene's. */
static inline const mote_node *mote_body_list(const mote_scene *scene, const mote_body *body, mote_list list)
{
    return body->node && body->node->lists[list] ? body->node->lists[list] : scene->script->root.lists[list];
}

#endif
