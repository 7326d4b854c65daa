#include "native/load/project.h"

#include "base/error.h"
#include "native/load.h"
#include "native/load/unpack.h"
#include "read/archive.h"
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

bool mote_is_project(const char *path, size_t length)
{
    static const char extension[] = ".motefx";
    const size_t size = sizeof extension - 1;
    char own[4096];
    struct stat status;
    if (length < size || length >= sizeof own || strncasecmp(path + length - size, extension, size) != 0)
        return false;
    mote_format(own, sizeof own, "%.*s", (int)length, path);
    return stat(own, &status) == 0 && S_ISREG(status.st_mode);
}

bool mote_is_in_project(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash && mote_is_project(path, (size_t)(slash - path));
}

bool mote_unpack_from_project(mote_arena *arena, const char *path, mote_bytes *out, mote_error *error)
{
    static const mote_platform platform = {.list_zip = mote_list_zip, .unzip = mote_unzip};
    const char *name = strrchr(path, '/') + 1;
    const char *project = mote_arena_text(arena, path, (size_t)(name - 1 - path), error);
    mote_files files = {.arena = arena};
    mote_bytes zip;
    mote_archive archive;
    const bool done = project && mote_files_open(&files, project, &zip, error) &&
                      mote_archive_open(&platform, arena, zip, &archive, error) &&
                      mote_archive_fetch(&archive, "", name, out, error);
    mote_files_close(&files);
    return done;
}

bool mote_project_size(const char *path, uint32_t *width, uint32_t *height)
{
    static const struct {
        const char *name;
        uint32_t width, height;
    } frames[] = {{"16:9", 1920, 1080}, {"1:1", 1080, 1080}, {"4:5", 1080, 1350}, {"9:16", 1080, 1920}};
    const mote_host host = mote_host_defaults();
    mote_arena arena = {.host = &host};
    mote_error ignored;
    mote_bytes file;
    char inside[4096];
    mote_format(inside, sizeof inside, "%s/studio.json", path);
    const mote_json *extras =
        mote_is_in_project(inside) && mote_unpack_from_project(&arena, inside, &file, &ignored)
            ? mote_parse_json(&arena, (const char *)file.data, file.size, &ignored)
            : NULL;
    const char *frame = mote_json_string(mote_json_get(extras, "frame"), "");
    size_t i = 0;
    while (i < MOTE_COUNT_OF(frames) && strcmp(frames[i].name, frame) != 0)
        i++;
    mote_arena_free(&arena);
    if (i == MOTE_COUNT_OF(frames))
        return false;
    *width = frames[i].width;
    *height = frames[i].height;
    return true;
}
