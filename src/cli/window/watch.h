/* Noticing that a file has been saved. */
#ifndef MOTE_CLI_WINDOW_WATCH_H
#define MOTE_CLI_WINDOW_WATCH_H

#include <linux/limits.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct mote_file_version {
    uint64_t inode, size, changed;
} mote_file_version;

/* All zero watches nothing. */
typedef struct mote_watch {
    char path[PATH_MAX];
    mote_file_version reported, seen;
    double next_look;
} mote_watch;

void mote_watch_start(mote_watch *watch, const char *path);
/* True once for each save, when the file has stopped changing. */
bool mote_watch_saved(mote_watch *watch, double now);

#endif
