/* A scene's particles at one time as a PLY file, and its camera as glTF. */
#ifndef MOTE_CLI_POINTS_H
#define MOTE_CLI_POINTS_H

#include "cli/arguments.h"
#include "write/file.h"
#include <motefx/scene.h>

typedef struct mote_points_writer mote_points_writer;

/* Lives in `arena`. */
mote_points_writer *mote_points_writer_create(mote_arena *arena, const mote_scene *scene,
                                              const mote_request *request, mote_error *error);
/* `label` may be NULL. */
bool mote_points_write(mote_points_writer *writer, double time, const char *label, mote_file *file,
                       mote_error *error);

/* camera_file.c: beside the output, with a key for each of `count` frames from the time `start`. */
bool mote_write_camera(const mote_scene *scene, const mote_request *request, double start, uint64_t count,
                       mote_error *error);

#endif
