#define _GNU_SOURCE
#include "native/load/file.h"

#include "base/error.h"
#include "native/load.h"
#include "native/load/project.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAP_FROM = 1 << 20 };

#define LONGEST_STREAM ((size_t)1 << 31)

struct mote_mapping {
    struct mote_mapping *next;
    mote_bytes bytes;
};

static mote_file_observer *file_observer;

void mote_observe_files(mote_file_observer *observer)
{
    file_observer = observer;
}

static bool fail_with_errno(mote_error *error)
{
    return mote_fail(error, errno == ENOMEM ? MOTE_ERROR_MEMORY : MOTE_ERROR_IO, "%s", strerror(errno));
}

static bool read_to_end(mote_arena *arena, int descriptor, mote_bytes *out, mote_error *error)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return fail_with_errno(error);
    size_t room = S_ISREG(status.st_mode) && status.st_size ? (size_t)status.st_size + 1 : 1 << 16, size = 0;
    for (uint8_t *data = NULL;; room *= 2) {
        uint8_t *larger = mote_arena_alloc(arena, room, 1, error);
        if (!larger)
            return false;
        data = size ? memcpy(larger, data, size) : larger;
        while (size < room) {
            const ssize_t got = read(descriptor, data + size, room - size);
            if (got < 0 && errno != EINTR)
                return fail_with_errno(error);
            if (got == 0) {
                data[size] = 0;
                *out = (mote_bytes){data, size};
                return true;
            }
            size += got > 0 ? (size_t)got : 0;
        }
        if (size >= LONGEST_STREAM)
            return mote_fail(error, MOTE_ERROR_LIMIT, "a stream may be at most 2 GiB; save it as a file");
    }
}

bool mote_files_take(mote_files *files, int descriptor, mote_bytes *out, mote_error *error)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return fail_with_errno(error);
    if (S_ISCHR(status.st_mode) || S_ISBLK(status.st_mode))
        return mote_fail(error, MOTE_ERROR_IO, "it is a device, not a file");
    if (!S_ISREG(status.st_mode) || status.st_size < MAP_FROM)
        return read_to_end(files->arena, descriptor, out, error);
    struct mote_mapping *mapping = mote_arena_alloc(files->arena, 1, sizeof *mapping, error);
    if (!mapping)
        return false;
    const void *data = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (data == MAP_FAILED)
        return read_to_end(files->arena, descriptor, out, error);
    *out = (mote_bytes){data, (size_t)status.st_size};
    *mapping = (struct mote_mapping){files->mappings, *out};
    files->mappings = mapping;
    return true;
}

bool mote_files_open(mote_files *files, const char *path, mote_bytes *out, mote_error *error)
{
    if (mote_is_in_project(path))
        return mote_unpack_from_project(files->arena, path, out, error);
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    if (descriptor < 0)
        return fail_with_errno(error);
    const bool done = mote_files_take(files, descriptor, out, error);
    if (done && file_observer)
        file_observer(path, descriptor, *out);
    close(descriptor);
    return done;
}

void mote_files_evict(const mote_files *files, mote_bytes bytes)
{
    const uintptr_t page = (uintptr_t)sysconf(_SC_PAGESIZE), begin = (uintptr_t)bytes.data;
    for (const struct mote_mapping *mapping = files->mappings; mapping; mapping = mapping->next)
        if (begin - (uintptr_t)mapping->bytes.data < mapping->bytes.size)
            madvise((void *)(begin - begin % page), (begin % page + bytes.size) / page * page, MADV_DONTNEED);
}

void mote_files_close(mote_files *files)
{
    for (; files->mappings; files->mappings = files->mappings->next)
        munmap((void *)files->mappings->bytes.data, files->mappings->bytes.size);
}

static bool read_path(mote_arena *arena, const char *path, mote_bytes *out, mote_error *error)
{
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    const bool done = descriptor < 0 ? fail_with_errno(error) : read_to_end(arena, descriptor, out, error);
    if (done && file_observer)
        file_observer(path, descriptor, *out);
    if (descriptor >= 0)
        close(descriptor);
    return done;
}

static bool read_from_project(mote_arena *arena, const char *path, mote_bytes *out, mote_error *error)
{
    return mote_unpack_from_project(arena, path, out, error) &&
           (out->data = (const uint8_t *)mote_arena_text(arena, (const char *)out->data, out->size, error));
}

bool mote_load_file(mote_arena *arena, const char *path, const uint8_t **bytes, size_t *size,
                    mote_error *error)
{
    mote_bytes file;
    if (!(mote_is_in_project(path) ? read_from_project : read_path)(arena, path, &file, error))
        return mote_fail_in(error, "%s", path);
    *bytes = file.data;
    *size = file.size;
    return true;
}

/* Gives the last part of `path`, from `start`, the letter case that it has on disk. */
static bool match_case(char *path, size_t start)
{
    if (access(path, F_OK) == 0)
        return true;
    char folder[PATH_MAX];
    mote_format(folder, sizeof folder, "%.*s.", (int)start, path);
    DIR *listing = opendir(folder);
    bool found = false;
    for (const struct dirent *entry; listing && !found && (entry = readdir(listing));) {
        found = strcasecmp(entry->d_name, path + start) == 0;
        if (found)
            memcpy(path + start, entry->d_name, strlen(entry->d_name) + 1);
    }
    if (listing)
        closedir(listing);
    return found;
}

/* Only a regular file will do: a pipe or a device could block, or never end. */
static bool find_file(char *path, const char *folder, int folder_length, const char *subfolder,
                      const char *name)
{
    mote_format(path, PATH_MAX, "%.*s%s%s", folder_length, folder, subfolder, name);
    for (char *part = path + folder_length, *end; *part; part = end + (*end != 0)) {
        end = strchrnul(part, '/');
        const char separator = *end;
        *end = 0;
        const bool found = end == part || match_case(path, (size_t)(part - path));
        *end = separator;
        if (!found)
            return false;
    }
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0;
}

/* Any bytes at all can pass for a buffer, so outside the model's folder the name must say what the
 * file is. A texture proves itself by decoding. */
static bool may_read(const char *name, mote_resource kind)
{
    const char *dot = strrchr(name, '.');
    const bool outside = *name == '/' || strncmp(name, "../", 3) == 0 || strstr(name, "/../");
    if (!outside || kind == MOTE_RESOURCE_TEXTURE)
        return true;
    return *name != '/' && dot && strcasecmp(dot, kind == MOTE_RESOURCE_BUFFER ? ".bin" : ".mtl") == 0;
}

/* Tries the name as it is, then ever shorter tails of it, beside the model and in a textures folder. */
static bool find_resource(char *path, const char *model_path, const char *name, mote_resource kind)
{
    const char *slash = strrchr(model_path, '/');
    const int length = slash ? (int)(slash + 1 - model_path) : 0;
    if (*name == '/' && may_read(name, kind) && find_file(path, "", 0, "", name))
        return true;
    const char *tail = name;
    for (const char *next = name; next; next = strchr(tail, '/')) {
        tail = next + (*next == '/');
        if (may_read(tail, kind) && find_file(path, model_path, length, "", tail))
            return true;
    }
    return kind == MOTE_RESOURCE_TEXTURE && (find_file(path, model_path, length, "textures/", tail) ||
                                             find_file(path, model_path, length, "../textures/", tail));
}

/* Renaming a model and its material file leaves the old name inside. */
static bool find_namesake(char *path, const char *model_path)
{
    const char *dot = strrchr(model_path, '.'), *slash = strrchr(model_path, '/');
    const char *base = slash ? slash + 1 : model_path;
    char name[NAME_MAX + 8];
    mote_format(name, sizeof name, "%.*s.mtl", (int)(dot > base ? dot - base : NAME_MAX), base);
    return find_resource(path, model_path, name, MOTE_RESOURCE_MATERIAL);
}

bool mote_files_open_resource(mote_files *files, const char *model_path, const char *name, mote_resource kind,
                              mote_bytes *out, mote_error *error)
{
    static const char *const kinds[] = {"buffer", "material file", "texture"};
    char local[PATH_MAX / 4], path[PATH_MAX];
    mote_format(local, sizeof local, "%s", strncasecmp(name, "file://", 7) == 0 ? name + 7 : name);
    for (char *at = local; (at = strchr(at, '\\'));)
        *at = '/';
    if (find_resource(path, model_path, local, kind) ||
        (kind == MOTE_RESOURCE_MATERIAL && !strstr(local, ".mtl ") && find_namesake(path, model_path)))
        return mote_files_open(files, path, out, error) || mote_fail_in(error, "%s %s", kinds[kind], name);
    const char *cause = strstr(local, "://")     ? "is on the network; save it beside the model"
                        : !may_read(local, kind) ? "is outside the model's folder; save it beside the model"
                                                 : "is missing or empty";
    return mote_fail(error, MOTE_ERROR_IO, "the %s \"%s\" %s", kinds[kind], name, cause);
}
