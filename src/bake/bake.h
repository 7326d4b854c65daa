/* A prepared scene to and from a .mote file. docs/mote-format.md defines the format. */
#ifndef MOTE_BAKE_BAKE_H
#define MOTE_BAKE_BAKE_H

#include "plan/scene.h"

typedef struct mote_sink {
    bool (*write)(void *user, const void *data, size_t size, mote_error *error);
    void *user;
} mote_sink;

/* Stores the script, the shapes' particles and the sprites. File names lose their folders. */
bool mote_bake(const mote_scene *scene, mote_sink sink, mote_error *error);

/* Adds the file's options to an empty script. */
bool mote_baked_script(mote_script *script, mote_bytes file, mote_error *error);

/* `script` is the file's own, perhaps changed since; a change that needs other particles fails with
 * MOTE_ERROR_UNSUPPORTED. Only the limits of `desc` are used. */
mote_scene *mote_baked_scene(const mote_script *script, mote_bytes file, const mote_scene_desc *desc,
                             mote_error *error);

#endif
