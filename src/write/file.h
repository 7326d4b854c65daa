/* A file that replaces its target only when complete. A device or FIFO is written, never replaced, and a
 * symbolic link stays one. Writes are not buffered. */
#ifndef MOTE_WRITE_FILE_H
#define MOTE_WRITE_FILE_H

#include <motefx/host.h>

typedef struct mote_file mote_file;

mote_file *mote_file_open(const mote_host *host, const char *path, mote_error *error);
bool mote_file_write(mote_file *file, const void *data, size_t size, mote_error *error);

/* Both free the file. Commit refuses one that missed a write; discard takes NULL. */
bool mote_file_commit(mote_file *file, mote_error *error);
void mote_file_discard(mote_file *file);

/* Commits it if it was `written`, and otherwise discards it. */
static inline bool mote_file_finish(mote_file *file, bool written, mote_error *error)
{
    if (!written)
        mote_file_discard(file);
    return written && mote_file_commit(file, error);
}

#endif
