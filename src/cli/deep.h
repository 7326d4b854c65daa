/* Frames with more than 8 bits: 16-bit PNG, and OpenEXR with its passes. The processor draws them. */
#ifndef MOTE_CLI_DEEP_H
#define MOTE_CLI_DEEP_H

#include "cli/arguments.h"
#include <motefx/scene.h>

static inline bool mote_request_is_deep(const mote_request *request)
{
    return request->output.kind == MOTE_OUTPUT_EXR ||
           (request->output.kind == MOTE_OUTPUT_PNG && request->has_16_bits);
}

typedef struct mote_deep_writer mote_deep_writer;

mote_deep_writer *mote_deep_writer_create(const mote_scene *scene, const mote_request *request,
                                          mote_error *error);
void mote_deep_writer_destroy(mote_deep_writer *writer);

/* `label` may be NULL. */
bool mote_deep_write(mote_deep_writer *writer, double time, const char *label, const char *path,
                     mote_error *error);

#endif
