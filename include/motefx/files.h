/* Shapes, pictures and scenes from files. Optional, since it stands on system libraries. Any thread may
 * use these at any time. */
#ifndef MOTEFX_FILES_H
#define MOTEFX_FILES_H

#include "scene.h"

#ifdef __cplusplus
extern "C" {
#endif

/* For mote_scene_desc and mote_target_desc: opens every format in docs/shapes.md, and text:WORDS. */
MOTE_API const mote_loader *mote_file_loader(void);

/* Adds a JSON scene file's options to the script. File names in it start from the file's own folder. */
MOTE_API bool mote_script_load(mote_script *script, const char *path, mote_error *error);

/* A JSON scene file or a baked .mote, whatever its name. `host` and `desc` may be NULL, and with no loader in
 * `desc` it uses mote_file_loader(). */
MOTE_API mote_scene *mote_scene_load(const mote_host *host, const char *path, const mote_scene_desc *desc,
                                     mote_error *error);

#ifdef __cplusplus
}
#endif
#endif
