#define _GNU_SOURCE
#include "write/destination.h"

#include "base/error.h"
#include "base/maths.h"
#include "write/output.h"
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { MOST_LINKS = 40, NAME_ATTEMPTS = 100, PIPE_SIZE = 1 << 20 };

static bool fail_to_write(const char *name, int cause, mote_error *error)
{
    mote_error_set(error, MOTE_ERROR_IO, "%s", strerror(cause));
    return mote_fail_in(error, "cannot write %s", name);
}

/* Unlike realpath, this also follows a link to a file that does not exist yet. Returns an errno. */
static int follow_links(char path[PATH_MAX])
{
    for (int i = 0; i < MOST_LINKS; i++) {
        char link[PATH_MAX];
        const ssize_t length = readlink(path, link, sizeof link);
        if (length <= 0)
            return 0;
        const size_t kept = link[0] == '/' ? 0 : mote_folder_length(path);
        if (kept + (size_t)length >= PATH_MAX)
            return ENAMETOOLONG;
        memcpy(path + kept, link, (size_t)length);
        path[kept + (size_t)length] = 0;
    }
    return ELOOP;
}

/* Fills in the paths and what is there now; st_mode is 0 if nothing is. */
static bool locate(mote_destination *destination, const char *path, struct stat *existing, mote_error *error)
{
    *destination = (mote_destination){0};
    *existing = (struct stat){0};
    const size_t length = strlen(path);
    if (length >= PATH_MAX)
        return fail_to_write(path, ENAMETOOLONG, error);
    memcpy(destination->name, path, length);
    memcpy(destination->path, path, length);
    if (stat(path, existing) && errno != ENOENT)
        return fail_to_write(path, errno, error);
    if (S_ISDIR(existing->st_mode))
        return mote_fail(error, MOTE_ERROR_IO, "cannot write %s: it is a folder", path);
    if (existing->st_mode && access(path, W_OK))
        return fail_to_write(path, errno, error);
    const int cause = follow_links(destination->path);
    return !cause || fail_to_write(path, cause, error);
}

static bool is_stream(const struct stat *existing)
{
    return existing->st_mode && !S_ISREG(existing->st_mode);
}

/* Beside the destination, because a rename cannot cross file systems. */
static bool open_temporary(mote_destination *destination, const struct stat *existing, mote_error *error)
{
    const int folder = (int)mote_folder_length(destination->path);
    for (uint32_t attempt = 0; !destination->open; attempt++) {
        struct timespec now;
        clock_gettime(CLOCK_REALTIME, &now);
        if (snprintf(destination->temporary, PATH_MAX, "%.*s.motefx-%d-%08x.part", folder, destination->path,
                     getpid(), mote_hash((uint32_t)now.tv_nsec + attempt)) >= PATH_MAX)
            return fail_to_write(destination->name, ENAMETOOLONG, error);
        destination->descriptor = open(destination->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                                       existing->st_mode ? S_IRUSR | S_IWUSR : 0666);
        destination->open = destination->descriptor >= 0;
        if (!destination->open && errno == ENOENT)
            return mote_fail(error, MOTE_ERROR_IO, "cannot write %s: there is no folder %.*s",
                             destination->name, folder, destination->path);
        if (!destination->open && ((errno != EEXIST && errno != EINTR) || attempt == NAME_ATTEMPTS))
            return fail_to_write(destination->name, errno, error);
    }
    if (existing->st_mode)
        (void)fchmod(destination->descriptor, existing->st_mode & 0777); /* FAT has no modes to keep. */
    return true;
}

bool mote_destination_check(const char *path, mote_error *error)
{
    mote_destination destination;
    struct stat existing;
    const bool ok = locate(&destination, path, &existing, error) &&
                    (is_stream(&existing) || open_temporary(&destination, &existing, error));
    mote_destination_discard(&destination);
    return ok;
}

bool mote_destination_open(mote_destination *destination, const mote_host *host, const char *path,
                           mote_error *error)
{
    struct stat existing;
    if (!locate(destination, path, &existing, error))
        return false;
    if (!is_stream(&existing))
        return open_temporary(destination, &existing, error);
    while ((destination->descriptor = open(path, O_WRONLY | O_NOCTTY | O_CLOEXEC)) < 0) {
        if (errno != EINTR)
            return fail_to_write(path, errno, error);
        if (!mote_progress(host, "writing", 0, error))
            return false;
    }
    destination->open = true;
    return true;
}

bool mote_write_all(const mote_host *host, int descriptor, const char *name, const void *data, size_t size,
                    mote_error *error)
{
    for (size_t done = 0; done < size;) {
        ssize_t written = write(descriptor, (const char *)data + done, size - done);
        const bool would_block = written < 0 && errno == EAGAIN;
        if (would_block)
            poll(&(struct pollfd){.fd = descriptor, .events = POLLOUT}, 1, -1);
        else if (written < 0 && errno != EINTR)
            return fail_to_write(name, errno, error);
        done += written > 0 ? (size_t)written : 0;
        if (done < size && !mote_progress(host, "writing", (float)done / (float)size, error))
            return false;
    }
    return true;
}

bool mote_destination_write(mote_destination *destination, const mote_host *host, const void *data,
                            size_t size, mote_error *error)
{
    return mote_write_all(host, destination->descriptor, destination->name, data, size, error);
}

bool mote_destination_commit(mote_destination *destination, mote_error *error)
{
    destination->open = false;
    /* A network file system may report a full disk only on closing. */
    const bool closed = !close(destination->descriptor) || errno == EINTR;
    if (closed && (!destination->temporary[0] || !rename(destination->temporary, destination->path)))
        return true;
    const int cause = errno;
    if (destination->temporary[0])
        unlink(destination->temporary);
    return fail_to_write(destination->name, cause, error);
}

void mote_destination_discard(mote_destination *destination)
{
    if (!destination->open)
        return;
    destination->open = false;
    close(destination->descriptor);
    if (destination->temporary[0])
        unlink(destination->temporary);
}

bool mote_enlarge_pipe(int descriptor)
{
    const int size = fcntl(descriptor, F_GETPIPE_SZ);
    /* One that holds a whole frame is better still, where the system allows it. */
    if (size > 0 && size < PIPE_SIZE && fcntl(descriptor, F_SETPIPE_SZ, 8 * PIPE_SIZE) < 0)
        (void)fcntl(descriptor, F_SETPIPE_SZ, PIPE_SIZE);
    return size > 0;
}
