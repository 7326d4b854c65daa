/* A scratch folder of files for each test, and checks on what loads from it. */
#ifndef MOTE_TESTS_READ_FIXTURES_H
#define MOTE_TESTS_READ_FIXTURES_H

#include "color.h"
#include "native/load.h"
#include "support/testing.h"
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

static struct {
    char folder[64], source[4096];
    mote_host host;
    mote_read_desc desc;
    mote_shape shape;
    mote_mesh_measures measures;
    mote_error error;
    char warning[512];
} fixture;

static inline void note_warning(void *user, const char *message)
{
    (void)user;
    const size_t length = strlen(fixture.warning);
    snprintf(fixture.warning + length, sizeof fixture.warning - length, "%s\n", message);
}

static inline int enter_folder(void **state)
{
    (void)state;
    memset(&fixture, 0, sizeof fixture);
    snprintf(fixture.folder, sizeof fixture.folder, "/tmp/motefx-read-XXXXXX");
    fixture.host = mote_host_defaults();
    fixture.shape.arena.host = &fixture.host;
    fixture.desc.warn = note_warning;
    return !getcwd(fixture.source, sizeof fixture.source) || !mkdtemp(fixture.folder) ||
           chdir(fixture.folder);
}

static inline int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static inline int leave_folder(void **state)
{
    (void)state;
    mote_arena_free(&fixture.shape.arena);
    return chdir(fixture.source) || nftw(fixture.folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

#define FOLDER_TEST(name) cmocka_unit_test_setup_teardown(name, enter_folder, leave_folder)

static inline int enter_folder_as_stored(void **state)
{
    const int failed = enter_folder(state);
    fixture.desc.as_stored = true;
    return failed;
}

/* For what a reader finds, before any custom turns it. */
#define AS_STORED_TEST(name) cmocka_unit_test_setup_teardown(name, enter_folder_as_stored, leave_folder)

/* These return `name`. */
static inline const char *put_bytes(const char *name, const void *bytes, size_t size)
{
    FILE *out = fopen(name, "wb");
    assert_non_null(out);
    assert_int_equal(fwrite(bytes, 1, size, out), size);
    assert_int_equal(fclose(out), 0);
    return name;
}

static inline const char *put(const char *name, const char *text)
{
    return put_bytes(name, text, strlen(text));
}

static inline void put_png_chunk(FILE *out, const char *type, const void *data, uint32_t size)
{
    const uint32_t sum = (uint32_t)crc32(crc32(0, (const Bytef *)type, 4), data, size);
    fwrite(&(uint32_t){__builtin_bswap32(size)}, 4, 1, out);
    fwrite(type, 4, 1, out);
    fwrite(data, 1, size, out);
    fwrite(&(uint32_t){__builtin_bswap32(sum)}, 4, 1, out);
}

/* `pixels` is RGBA, at most 64 by 64; if NULL, the file only claims its size. */
static inline const char *put_png(const char *name, uint32_t width, uint32_t height, const void *pixels)
{
    uint8_t rows[64 * 257] = {0}, packed[2 * sizeof rows];
    for (size_t y = 0; pixels && y < height; y++)
        memcpy(rows + y * (4 * width + 1) + 1, (const char *)pixels + 4 * y * width, (size_t)4 * width);
    uLongf size = sizeof packed;
    assert_int_equal(compress(packed, &size, rows, pixels ? height * (4 * width + 1) : 1), Z_OK);
    FILE *out = fopen(name, "wb");
    fputs("\x89PNG\r\n\x1a\n", out);
    put_png_chunk(out, "IHDR", (uint32_t[]){__builtin_bswap32(width), __builtin_bswap32(height), 0x0608, 0},
                  13);
    put_png_chunk(out, "IDAT", packed, (uint32_t)size);
    put_png_chunk(out, "IEND", "", 0);
    assert_int_equal(fclose(out), 0);
    return name;
}

/* Red and green above, blue and nothing below. */
static inline const char *put_quarters(const char *name)
{
    return put_png(name, 2, 2, (uint8_t[]){255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 0, 0, 0, 0});
}

/* A file of tests/fuzz/cases. */
static inline const char *sample_file(const char *name)
{
    static char path[sizeof fixture.source + 128];
    snprintf(path, sizeof path, "%s/tests/fuzz/cases/%s", fixture.source, name);
    return path;
}

static inline bool try_load(const char *name)
{
    mote_arena_free(&fixture.shape.arena);
    *fixture.warning = 0;
    return mote_load_shape(name, &fixture.desc, &fixture.shape, &fixture.error);
}

static inline const mote_mesh *load(const char *name)
{
    assert_ok(try_load(name), fixture.error);
    assert_ok(mote_mesh_measure(&fixture.host, &fixture.shape.mesh, &fixture.measures, &fixture.error),
              fixture.error);
    return &fixture.shape.mesh;
}

/* The message must start with the name, and give the cause. */
static inline void assert_refused(const char *name, mote_error_kind kind, const char *cause)
{
    if (try_load(name))
        fail_msg("%s loaded, but should fail with \"%s\"", name, cause);
    if (fixture.error.kind != kind || strncmp(fixture.error.message, name, strlen(name)) != 0 ||
        !strstr(fixture.error.message, cause))
        fail_msg("expected kind %d and \"%s\", got %d and \"%s\"", kind, cause, fixture.error.kind,
                 fixture.error.message);
}

/* With "", that there was none. */
#define assert_warned(text)                                                                                  \
    if (*(text) ? !strstr(fixture.warning, text) : *fixture.warning)                                         \
    fail_msg("expected the warning \"%s\", got \"%s\"", text, fixture.warning)

#define assert_near(value, expected, within)                                                                 \
    assert_between(value, (expected) - (within), (expected) + (within))

#define assert_bounds(...)                                                                                   \
    for (int axis = 0; axis < 6; axis++)                                                                     \
    assert_near(axis < 3 ? fixture.measures.min[axis] : fixture.measures.max[axis - 3],                      \
                ((double[]){__VA_ARGS__})[axis], 1e-4)

static inline double mean_channel(int channel)
{
    double color[3];
    mean_color(&fixture.shape.mesh, color);
    return color[channel];
}

#define assert_color(...)                                                                                    \
    for (int channel = 0; channel < 3; channel++)                                                            \
    assert_near(mean_channel(channel), ((double[]){__VA_ARGS__})[channel], 3)

#endif
