/* Looking by name, and not with inotify, also follows editors that save by renaming, symbolic links and
 * network drives. */
#define _POSIX_C_SOURCE 200809L
#include "cli/window/watch.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#define SECONDS_BETWEEN_LOOKS 0.05

/* All zero for a missing file, and for a pipe, which cannot be read again. */
static mote_file_version version_of(const char *path)
{
    struct stat file;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode))
        return (mote_file_version){0};
    return (mote_file_version){file.st_ino, (uint64_t)file.st_size,
                               (uint64_t)file.st_ctim.tv_sec * 1000000000 + (uint64_t)file.st_ctim.tv_nsec};
}

void mote_watch_start(mote_watch *watch, const char *path)
{
    snprintf(watch->path, sizeof watch->path, "%s", path);
    watch->reported = watch->seen = version_of(path);
}

bool mote_watch_saved(mote_watch *watch, double now)
{
    if (!*watch->path || now < watch->next_look)
        return false;
    const mote_file_version version = version_of(watch->path);
    const bool saved = memcmp(&version, &watch->seen, sizeof version) == 0 &&
                       memcmp(&version, &watch->reported, sizeof version) != 0;
    watch->next_look = now + SECONDS_BETWEEN_LOOKS;
    watch->seen = version;
    if (saved)
        watch->reported = version;
    return saved;
}
