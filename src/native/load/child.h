/* Large libraries run in a program of their own, src/native/helper. The host then starts without loading
 * them, and one that crashes, hangs or swallows memory on a bad file costs only an error. */
#ifndef MOTE_NATIVE_LOAD_CHILD_H
#define MOTE_NATIVE_LOAD_CHILD_H

#include "native/helper/protocol.h"
#include "native/load/file.h"
#include "read/read.h"

typedef struct mote_child_desc {
    const char *job; /* named after its library, for messages */
    const char *arguments[MOTE_HELPER_ARGUMENTS];
    mote_bytes input;
    unsigned seconds;           /* of processor time */
    uint64_t memory;            /* bytes */
    const mote_read_desc *read; /* optional, for its warnings */
    mote_bytes program;         /* optional: another executable than the helper */
} mote_child_desc;

/* With caps that are generous for an input of this size. */
mote_child_desc mote_child_defaults(const char *job, mote_bytes input);

/* `out` is what the job wrote, and lasts until `files` is closed. */
bool mote_run_child(mote_files *files, const mote_child_desc *desc, mote_bytes *out, mote_error *error);

#endif
