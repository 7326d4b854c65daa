/* Reading a model in order to animate it. Its mesh is placed as it rests, and with each skin as it was bound.
 */
#ifndef MOTE_READ_GLTF_RIGGING_H
#define MOTE_READ_GLTF_RIGGING_H

#include "read/gltf/primitive.h"

bool mote_gltf_list_clips(gltf *g);

/* These four are called in this order. The first sets g->rigging, unless there is no animation. */
bool mote_gltf_start_rig(gltf *g);
bool mote_gltf_size_rig(gltf *g, size_t vertex_count);
/* For the primitive that is about to be placed. `skin` is NULL unless it has one. */
bool mote_gltf_rig_primitive(gltf *g, const gltf_node *node, const mote_json *skin,
                             gltf_placement *placement);
bool mote_gltf_finish_rig(gltf *g);

#endif
