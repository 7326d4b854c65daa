#include "write/file.h"

#include "base/error.h"
#include "base/memory.h"
#include "write/target.h"

struct mote_file {
    mote_host host;
    mote_target target;
    bool incomplete;
};

mote_file *mote_file_open(const mote_host *host, const char *path, mote_error *error)
{
    mote_file *file = mote_alloc_zero(host, 1, sizeof *file, error);
    if (!file)
        return NULL;
    file->host = *host;
    if (mote_target_open(&file->target, host, path, error))
        return file;
    mote_file_discard(file);
    return NULL;
}

bool mote_file_write(mote_file *file, const void *data, size_t size, mote_error *error)
{
    const bool ok = mote_target_write(&file->target, &file->host, data, size, error);
    file->incomplete |= !ok;
    return ok;
}

bool mote_file_commit(mote_file *file, mote_error *error)
{
    const bool ok = file->incomplete
                        ? mote_fail(error, MOTE_ERROR_IO, "%s was not written in full", file->target.name)
                        : mote_target_commit(&file->target, error);
    mote_file_discard(file);
    return ok;
}

void mote_file_discard(mote_file *file)
{
    if (!file)
        return;
    const mote_host host = file->host;
    mote_target_discard(&file->target);
    mote_free(&host, file);
}
