#define _GNU_SOURCE
#include "write/output.h"

#include "base/error.h"
#include "base/memory.h"
#include "write/destination.h"
#include "write/ffmpeg.h"
#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

static const struct {
    const char *extension;
    bool numbered, needs_ffmpeg;
} kinds[] = {
    [MOTE_OUTPUT_EXR] = {".exr", true, false},    [MOTE_OUTPUT_PNG] = {".png", true, false},
    [MOTE_OUTPUT_PLY] = {".ply", true, false},    [MOTE_OUTPUT_MP4] = {".mp4", false, true},
    [MOTE_OUTPUT_WEBM] = {".webm", false, true},  [MOTE_OUTPUT_MOV] = {".mov", false, true},
    [MOTE_OUTPUT_GIF] = {".gif", false, true},    [MOTE_OUTPUT_WEBP] = {".webp", false, true},
    [MOTE_OUTPUT_APNG] = {".apng", false, true},  [MOTE_OUTPUT_HTML] = {".html", false, false},
    [MOTE_OUTPUT_MOTE] = {".mote", false, false},
};

typedef struct placeholder {
    const char *begin, *end; /* NULL where there is none */
    int digits;
} placeholder;

size_t mote_folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash + 1 - path) : 0;
}

static placeholder find_placeholder(const char *text)
{
    for (const char *at = strchr(text, '%'); at; at = strchr(at + 1, '%')) {
        const size_t length = at[1] == '0' ? strspn(at + 1, "0123456789") : 0;
        if (length <= 3 && at[1 + length] == 'd')
            return (placeholder){at, at + length + 2, (int)strtol(at + 1, NULL, 10)};
    }
    return (placeholder){0};
}

static bool fail_unknown_kind(const char *path, mote_error *error)
{
    char list[128];
    size_t length = 0;
    for (size_t kind = MOTE_OUTPUT_PNG; kind < MOTE_COUNT_OF(kinds); kind++)
        length += mote_format(list + length, sizeof list - length, "%s, ", kinds[kind].extension);
    mote_error_set(error, MOTE_ERROR_ARGUMENT, "unknown kind of output; use %sor - for raw frames", list);
    return mote_fail_in(error, "%s", path);
}

bool mote_output_parse(const char *path, mote_output *out, mote_error *error)
{
    *out = (mote_output){.path = path, .kind = MOTE_OUTPUT_RAW};
    if (!strcmp(path, "-"))
        return true;
    const char *name = path + mote_folder_length(path), *extension = strrchr(name, '.');
    for (size_t kind = MOTE_OUTPUT_PNG; extension && kind < MOTE_COUNT_OF(kinds); kind++)
        if (!strcasecmp(extension, kinds[kind].extension))
            out->kind = (mote_output_kind)kind;
    if (out->kind == MOTE_OUTPUT_RAW)
        return fail_unknown_kind(path, error);

    const placeholder number = find_placeholder(name);
    if (!number.begin)
        return true;
    if (!kinds[out->kind].numbered) /* "100%done.mp4" is only a name. */
        return isalpha((unsigned char)*number.end) ||
               mote_fail(error, MOTE_ERROR_ARGUMENT, "%s: only .png, .exr and .ply can be a sequence", path);
    if (find_placeholder(number.end).begin)
        return mote_fail(error, MOTE_ERROR_ARGUMENT, "%s: a sequence takes one frame number, not two", path);
    out->sequence = true;
    return true;
}

bool mote_output_is_video(mote_output_kind kind)
{
    return kinds[kind].needs_ffmpeg;
}

bool mote_output_check(const mote_output *output, mote_error *error)
{
    if (output->kind == MOTE_OUTPUT_RAW)
        return !isatty(STDOUT_FILENO) ||
               mote_fail(error, MOTE_ERROR_ARGUMENT, "raw frames need a pipe or a file, not a terminal");
    char path[PATH_MAX];
    if (!mote_output_frame_path(output, 0, path, sizeof path, error) || !mote_destination_check(path, error))
        return false;
    if (kinds[output->kind].needs_ffmpeg && !mote_ffmpeg_find(path, error))
        return mote_fail_in(error, "%s", output->path);
    return true;
}

bool mote_output_frame_path(const mote_output *output, uint64_t frame, char *path, size_t size,
                            mote_error *error)
{
    const char *pattern = output->path;
    const placeholder number = find_placeholder(pattern + mote_folder_length(pattern));
    const int length = output->sequence && number.begin
                           ? snprintf(path, size, "%.*s%0*" PRIu64 "%s", (int)(number.begin - pattern),
                                      pattern, number.digits, frame, number.end)
                           : snprintf(path, size, "%s", pattern);
    if (length >= 0 && (size_t)length < size)
        return true;
    mote_error_set(error, MOTE_ERROR_ARGUMENT, "the name is too long");
    return mote_fail_in(error, "%s", pattern);
}

bool mote_output_frame_of(const mote_output *output, const char *name, uint64_t *frame)
{
    const char *pattern = output->path + mote_folder_length(output->path);
    const placeholder number = find_placeholder(pattern);
    const size_t before = number.begin ? (size_t)(number.begin - pattern) : 0;
    char digits[24];
    if (!number.begin || strlen(name) <= before + strlen(number.end) || strncmp(name, pattern, before) != 0)
        return false;
    mote_format(digits, sizeof digits, "%.*s", (int)(strlen(name) - before - strlen(number.end)),
                name + before);
    *frame = strtoull(digits, NULL, 10);
    return isdigit((unsigned char)*digits);
}
