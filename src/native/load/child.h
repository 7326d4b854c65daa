/* Large libraries run in a child process. The program then starts without loading them, and one
 * that crashes, hangs or swallows memory on a bad file costs only an error. */
#ifndef MOTE_NATIVE_LOAD_CHILD_H
#define MOTE_NATIVE_LOAD_CHILD_H

#include "native/load/file.h"
#include <stdio.h>

/* Runs in the child, which ends straight after, so it need free nothing. */
typedef bool mote_child_work(const void *context, FILE *out, mote_error *error);

typedef struct mote_child_desc {
    const char *name; /* of the library, for messages */
    mote_child_work *work;
    const void *context;
    unsigned seconds; /* of processor time */
    uint64_t memory;  /* bytes */
} mote_child_desc;

/* Caps that are generous for an input of this size. */
mote_child_desc mote_child_defaults(size_t input_size);

/* `out` is what the work wrote, and lasts until `files` is closed. */
bool mote_run_child(mote_files *files, const mote_child_desc *desc, mote_bytes *out, mote_error *error);

/* Opens a shared library, and fills the function pointers in `table` from `names`, which are separated
 * by spaces. Names may also be those of the libraries that it depends on. */
bool mote_open_library(const char *file, const char *package, const char *names, void *table,
                       mote_error *error);

/* For a list macro that applies its argument to each function's name. */
#define MOTE_FUNCTION_POINTER(name) __typeof__(name) *(name);
#define MOTE_FUNCTION_NAME(name) #name " "

#endif
