/* A zip as model sites deliver it: one model, often in several formats, with its textures and perhaps a
 * further zip. */
#ifndef MOTE_READ_ARCHIVE_H
#define MOTE_READ_ARCHIVE_H

#include "read/read.h"

typedef struct mote_archive {
    const mote_platform *platform;
    mote_arena *arena; /* holds the list, and whatever is unpacked */
    mote_entry *entries;
    size_t count;
    uint64_t unpacked;
} mote_archive;

/* The zip's bytes must last as long as the archive. */
bool mote_archive_open(const mote_platform *platform, mote_arena *arena, mote_bytes zip, mote_archive *out,
                       mote_error *error);

bool mote_archive_unpack(mote_archive *archive, const mote_entry *entry, mote_bytes *out, mote_error *error);

/* The file whose path ends most like `name`, in any letter case; of equals, the one nearest to `model`. NULL
 * if none has that file name. */
const mote_entry *mote_archive_find(const mote_archive *archive, const char *model, const char *name);

/* As a platform's fetch. */
bool mote_archive_fetch(mote_archive *archive, const char *model, const char *name, mote_bytes *out,
                        mote_error *error);

/* The file that desc->part names, which is then cleared; or else the best model. `more_extensions` lists the
 * formats that the caller reads beside the core's. */
const mote_entry *mote_archive_model(mote_archive *archive, const char *more_extensions, mote_read_desc *desc,
                                     mote_error *error);

#endif
