/* The work behind write/file.h, in memory that the caller owns, so that a sequence need not allocate. */
#ifndef MOTE_WRITE_DESTINATION_H
#define MOTE_WRITE_DESTINATION_H

#include <linux/limits.h>
#include <motefx/host.h>

/* All zero is a closed one. */
typedef struct mote_destination {
    bool open;
    int descriptor;
    char name[PATH_MAX];      /* as the user gave it, for messages */
    char path[PATH_MAX];      /* with links followed */
    char temporary[PATH_MAX]; /* empty for a device or FIFO, which is written directly */
} mote_destination;

bool mote_destination_check(const char *path, mote_error *error);
bool mote_destination_open(mote_destination *destination, const mote_host *host, const char *path,
                           mote_error *error);
bool mote_destination_write(mote_destination *destination, const mote_host *host, const void *data,
                            size_t size, mote_error *error);
/* Both close it. Discarding a closed one does nothing. */
bool mote_destination_commit(mote_destination *destination, mote_error *error);
void mote_destination_discard(mote_destination *destination);

/* Writes every byte. After a signal it asks the host's progress callback whether to go on. */
bool mote_write_all(const mote_host *host, int descriptor, const char *name, const void *data, size_t size,
                    mote_error *error);

/* Makes a pipe as large as a user may, for fewer hand-overs a frame. False if it is no pipe. */
bool mote_enlarge_pipe(int descriptor);

#endif
