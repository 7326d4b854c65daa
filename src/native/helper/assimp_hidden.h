/* The meshes that a game engine or a modelling program would not show. */
#ifndef MOTE_NATIVE_HELPER_ASSIMP_HIDDEN_H
#define MOTE_NATIVE_HELPER_ASSIMP_HIDDEN_H

#include "read/platform.h"
#include <assimp/scene.h>

/* Rewrites an FBX file in place, so that Assimp passes on each object's visibility. */
void mote_fbx_expose_visibility(mote_bytes file);

/* Takes them from their nodes, unless they are all that there is. Returns how many. */
unsigned mote_drop_hidden_meshes(const struct aiScene *scene, mote_bytes file);

#endif
