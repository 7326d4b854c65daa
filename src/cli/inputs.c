#define _GNU_SOURCE
#include "cli/inputs.h"

#include "bake/settings.h"
#include "base/error.h"
#include "native/load.h"
#include <dirent.h>
#include <inttypes.h>
#include <libdeflate.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct input {
    struct input *earlier;
    dev_t device;
    ino_t inode;
    char path[];
} input;

static struct {
    input *latest;
    bool hashes_contents, incomplete;
    uint64_t contents;
} inputs;

/* FNV-1a */
static uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult) */
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3;
    return hash;
}

static void note_input(const char *path, int descriptor, mote_bytes contents)
{
    if (inputs.hashes_contents) {
        const uint64_t summary[] = {contents.size, libdeflate_crc32(0, contents.data, contents.size)};
        inputs.contents = hash_bytes(inputs.contents, summary, sizeof summary);
    }
    struct stat status;
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode))
        return;
    input *file = malloc(sizeof *file + strlen(path) + 1);
    inputs.incomplete |= !file;
    if (!file)
        return;
    *file = (input){inputs.latest, status.st_dev, status.st_ino};
    memcpy(file->path, path, strlen(path) + 1);
    inputs.latest = file;
}

void mote_inputs_track(const mote_output *output)
{
    inputs.hashes_contents = output->sequence;
    mote_observe_files(note_input);
}

void mote_inputs_forget(void)
{
    while (inputs.latest) {
        input *earlier = inputs.latest->earlier;
        free(inputs.latest);
        inputs.latest = earlier;
    }
}

static bool check_path(const char *path, mote_error *error)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return true;
    for (const input *file = inputs.latest; file; file = file->earlier)
        if (file->device == status.st_dev && file->inode == status.st_ino)
            return mote_fail(error, MOTE_ERROR_IO,
                             "cannot write %s: that would replace the input %s; give -o another name", path,
                             file->path);
    return true;
}

/* Goes through the folder, since there may be far more frames than files. */
static bool check_sequence(const mote_output *output, uint64_t first, uint64_t end, mote_error *error)
{
    const size_t folder_length = mote_folder_length(output->path);
    char path[PATH_MAX];
    mote_format(path, sizeof path, "%.*s.", (int)folder_length, output->path);
    DIR *folder = opendir(path);
    bool safe = true;
    for (const struct dirent *entry; safe && folder && (entry = readdir(folder));) {
        uint64_t frame;
        if (mote_output_frame_of(output, entry->d_name, &frame) && frame >= first && frame < end)
            safe = mote_output_frame_path(output, frame, path, sizeof path, error) && check_path(path, error);
    }
    if (folder)
        closedir(folder);
    return safe;
}

bool mote_inputs_check_output(const mote_output *output, uint64_t first, uint64_t end, mote_error *error)
{
    if (inputs.incomplete)
        return mote_fail(error, MOTE_ERROR_MEMORY, "out of memory");
    return output->sequence
               ? check_sequence(output, first, end, error)
               : check_path(output->kind == MOTE_OUTPUT_RAW ? "/dev/stdout" : output->path, error);
}

bool mote_inputs_fingerprint(const mote_script *script, const mote_request *request,
                             char out[MOTE_FINGERPRINT_SIZE], mote_error *error)
{
    const size_t size = mote_settings_write(script, NULL);
    char *settings = mote_alloc(&script->host, size, 1, error);
    if (!settings)
        return false;
    mote_settings_write(script, settings);
    const double numbers[] = {request->width,   request->height,
                              request->fps,     request->given[MOTE_FLAG_AT] ? request->at * request->fps : 0,
                              request->columns, request->in_world,
                              request->passes,  request->has_16_bits};
    uint64_t hash = hash_bytes(inputs.contents, numbers, sizeof numbers);
    hash = hash_bytes(hash, mote_version(), strlen(mote_version()));
    for (const char *text = settings; text < settings + size; text += strlen(text) + 1) {
        const char *kept = strncmp(text, "text:", 5) == 0 ? text : text + mote_folder_length(text);
        hash = hash_bytes(hash, kept, strlen(kept) + 1);
    }
    mote_free(&script->host, settings);
    snprintf(out, MOTE_FINGERPRINT_SIZE, "%016" PRIx64, hash);
    return true;
}
