/* A scratch folder for each test, and ways to look at what was written in it. Needs _GNU_SOURCE. */
#ifndef MOTE_TESTS_WRITE_FIXTURES_H
#define MOTE_TESTS_WRITE_FIXTURES_H

#include "support/testing.h"
#include "write/frames.h"
#include <dirent.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define scratch_test(test) cmocka_unit_test_setup_teardown(test, enter_scratch, leave_scratch)

static inline int enter_scratch(void **state)
{
    char *folder = strdup(P_tmpdir "/motefx-test-XXXXXX");
    *state = folder;
    return !folder || !mkdtemp(folder) || chdir(folder);
}

static inline int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static inline int leave_scratch(void **state)
{
    const int failed = chdir("/") || nftw(*state, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    free(*state);
    return failed;
}

static inline int count_entries(const char *path)
{
    DIR *folder = opendir(path);
    int count = -2;
    while (folder && readdir(folder))
        count++;
    if (folder)
        closedir(folder);
    return count;
}

/* Terminated, for use as text. Free `data`. */
typedef struct bytes {
    char *data;
    size_t size;
} bytes;

static inline bytes read_stream(FILE *stream)
{
    assert_non_null(stream);
    bytes all = {0};
    FILE *sink = open_memstream(&all.data, &all.size);
    char block[1 << 14];
    for (size_t size; (size = fread(block, 1, sizeof block, stream));)
        fwrite(block, 1, size, sink);
    fclose(sink);
    return all;
}

static inline bytes read_file(const char *path)
{
    FILE *file = fopen(path, "rb");
    const bytes all = read_stream(file);
    fclose(file);
    return all;
}

static inline void write_text(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
}

static inline void assert_file_holds(const char *path, const char *text)
{
    const bytes file = read_file(path);
    assert_string_equal(file.data, text);
    free(file.data);
}

static inline void assert_mentions(const char *text, const char *part)
{
    if (!strstr(text, part))
        fail_msg("\"%s\" is not in \"%s\"", part, text);
}

/* A progress callback that cancels. */
static inline bool refuse(void *user, const char *stage, float fraction)
{
    (void)user, (void)stage, (void)fraction;
    return false;
}

static inline mote_frames_desc describe(const char *path, uint32_t width, uint32_t height, bool transparent)
{
    mote_frames_desc desc = {.width = width, .height = height, .fps = 25, .transparent = transparent};
    mote_error error;
    assert_ok(mote_output_parse(path, &desc.output, &error), error);
    return desc;
}

/* Writes `count` frames that lie `step` bytes apart. */
static inline bool write_frames(const mote_host *host, const mote_frames_desc *desc, const uint8_t *rgba,
                                size_t step, uint64_t count, mote_error *error)
{
    mote_frames *frames = mote_frames_open(host, desc, error);
    bool ok = frames;
    for (uint64_t i = 0; ok && i < count; i++)
        ok = mote_frames_write(frames, i, rgba + i * step, error);
    if (ok)
        return mote_frames_finish(frames, error);
    mote_frames_abort(frames);
    return false;
}

#endif
