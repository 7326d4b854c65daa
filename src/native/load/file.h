/* Files on this machine, and the ones that a model names. */
#ifndef MOTE_NATIVE_LOAD_FILE_H
#define MOTE_NATIVE_LOAD_FILE_H

#include "read/platform.h"

/* The files open for one load. Start with {.arena = ...}. */
typedef struct mote_files {
    mote_arena *arena;
    struct mote_mapping *mappings;
} mote_files;

/* The bytes last until mote_files_close. Errors give only the cause. */
bool mote_files_open(mote_files *files, const char *path, mote_bytes *out, mote_error *error);
bool mote_files_take(mote_files *files, int descriptor, mote_bytes *out, mote_error *error);
/* Finds what the model at `model_path` calls `name`, as it may have been written on another machine. */
bool mote_files_open_resource(mote_files *files, const char *model_path, const char *name, mote_resource kind,
                              mote_bytes *out, mote_error *error);
/* Takes pages that have been read out of this process's memory. */
void mote_files_evict(const mote_files *files, mote_bytes bytes);
void mote_files_close(mote_files *files);

#endif
