/* The options at one time. Whatever reads these copies needs to know nothing of keys, sound or layout. */
#ifndef MOTE_MOMENT_KEYED_H
#define MOTE_MOMENT_KEYED_H

#include "plan/scene.h"

/* `inner`, which may be NULL, is a place whose own options the tracks leave alone. Where a key says auto, it
 * has the value that `options` came with. */
void mote_apply_tracks(const mote_scene *scene, const mote_track *tracks, const mote_node *inner, double time,
                       mote_options *options);

/* Borrows everything but the options from `scene`. `aspect` is the picture's width over its height. */
void mote_keyed_scene(const mote_scene *scene, double time, double aspect, mote_scene *out);

mote_placement mote_keyed_placement(const mote_scene *scene, const mote_body *body, uint32_t index,
                                    double time);

/* A body and one of its placements. */
typedef struct mote_keyed_body {
    mote_body body;
    mote_placement placement;
} mote_keyed_body;

void mote_key_body(const mote_scene *scene, const mote_body *body, uint32_t placement, double time,
                   mote_keyed_body *out);

#endif
