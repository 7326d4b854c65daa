#include "write/file.h"

#include "base/error.h"
#include "base/memory.h"
#include "write/destination.h"

struct mote_file {
    mote_host host;
    mote_destination destination;
    bool incomplete;
};

mote_file *mote_file_open(const mote_host *host, const char *path, mote_error *error)
{
    mote_file *file = mote_alloc_zero(host, 1, sizeof *file, error);
    if (!file)
        return NULL;
    file->host = *host;
    if (mote_destination_open(&file->destination, host, path, error))
        return file;
    mote_file_discard(file);
    return NULL;
}

bool mote_file_write(mote_file *file, const void *data, size_t size, mote_error *error)
{
    const bool ok = mote_destination_write(&file->destination, &file->host, data, size, error);
    file->incomplete |= !ok;
    return ok;
}

bool mote_file_commit(mote_file *file, mote_error *error)
{
    const bool ok = file->incomplete ? mote_fail(error, MOTE_ERROR_IO, "%s was not written in full",
                                                 file->destination.name)
                                     : mote_destination_commit(&file->destination, error);
    mote_file_discard(file);
    return ok;
}

void mote_file_discard(mote_file *file)
{
    if (!file)
        return;
    const mote_host host = file->host;
    mote_destination_discard(&file->destination);
    mote_free(&host, file);
}
