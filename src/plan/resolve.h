#ifndef MOTE_PLAN_RESOLVE_H
#define MOTE_PLAN_RESOLVE_H

#include "plan/scene.h"

/* Sets the options that `node`, which may be NULL, gives for every effect. */
void mote_apply_node(mote_options *options, const mote_node *node);

/* The options of a step of this body, given by `node`, which may be NULL. */
void mote_step_options(const mote_scene *scene, const mote_body *body, const mote_node *node, int effect,
                       mote_options *out);

enum { MOTE_SPREAD_SCALE = 2, MOTE_SPREAD_SPIN };

/* Body `index`'s value from a range. `which` tells one option from another. */
double mote_spread_over(const mote_scene *scene, const double range[2], uint32_t index, uint32_t which);

/* A body's own list, or else the scene's. */
static inline const mote_node *mote_body_list(const mote_scene *scene, const mote_body *body, mote_list list)
{
    return body->node && body->node->lists[list] ? body->node->lists[list] : scene->script->root.lists[list];
}

#endif
