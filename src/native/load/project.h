/* A project from the studio: a zip of scene.json and the files that it names. Their paths are written as if
 * it were a folder, such as shot.motefx/logo.svg. */
#ifndef MOTE_NATIVE_LOAD_PROJECT_H
#define MOTE_NATIVE_LOAD_PROJECT_H

#include "native/load/file.h"

#define MOTE_PROJECT_SCENE "scene.json"

/* Whether the first `length` bytes of `path` name a project. */
bool mote_is_project(const char *path, size_t length);
bool mote_is_in_project(const char *path);

/* The picture's size for the frame that was chosen in the studio, 1080 on its shorter side. False if none
 * was. */
bool mote_project_size(const char *path, uint32_t *width, uint32_t *height);

/* The bytes live in `arena`. Errors give only the cause. */
bool mote_unpack_from_project(mote_arena *arena, const char *path, mote_bytes *out, mote_error *error);

#endif
