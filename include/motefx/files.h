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

#ifdef __cplusplus
}
#endif
#endif
