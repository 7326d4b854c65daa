/* Runs a reader on any bytes with little memory, and stops the program if its result is unsafe to use.
 * The tests replay findings through the same code. */
#ifndef MOTE_TESTS_FUZZ_FUZZING_H
#define MOTE_TESTS_FUZZ_FUZZING_H

#include "base/error.h"
#include "native/load.h"
#include "read/meshopt.h"
#include "rig/bounds.h"
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void *fuzz_allocate(void *user, size_t size)
{
    size_t *left = user;
    if (size > *left)
        return NULL;
    *left -= size;
    return malloc(size);
}

/* Gives out `left` bytes in all. */
static inline mote_host fuzz_host(size_t *left)
{
    mote_host host = mote_host_defaults();
    host.allocator.allocate = fuzz_allocate;
    host.allocator.user = left;
    return host;
}

/* Whatever the input names is the input itself, so one file can be both an OBJ and its MTL. */
static inline bool fuzz_fetch(void *user, const char *name, mote_resource kind, mote_bytes *out,
                              mote_error *error)
{
    (void)kind;
    *out = *(const mote_bytes *)user;
    return *name != 'x' || mote_fail(error, MOTE_ERROR_IO, "%s is missing", name);
}

static inline bool fuzz_image(void *user, uint32_t id, mote_bytes file, mote_arena *arena, mote_image *out,
                              mote_error *error)
{
    (void)user, (void)id, (void)arena;
    *out = (mote_image){1, 1, (const uint8_t *)"\x10\x20\x30\x40"};
    return (file.size && file.data[file.size - 1] != 'x') || mote_fail(error, MOTE_ERROR_FORMAT, "bad image");
}

/* Nothing is really compressed, so that the fuzzer can steer what comes out. */
static inline bool fuzz_decompress(void *user, mote_packing packing, mote_bytes packed, uint8_t *out,
                                   size_t size, mote_error *error)
{
    (void)user, (void)packing;
    if (packed.size <= size)
        return mote_fail(error, MOTE_ERROR_FORMAT, "too short");
    memcpy(out, packed.data + 1, size);
    return true;
}

/* And a zip holds itself. */
static inline bool fuzz_list_zip(void *user, mote_bytes zip, mote_arena *arena, mote_entry **out,
                                 size_t *count, mote_error *error)
{
    (void)user;
    *count = 1;
    if ((*out = mote_arena_alloc(arena, 1, sizeof **out, error)))
        **out = (mote_entry){.name = "3D/3dmodel.model", .size = zip.size};
    return *out;
}

static inline bool fuzz_unzip(void *user, const mote_entry *entry, uint8_t *out, mote_error *error)
{
    (void)user, (void)error;
    memcpy(out, entry->zip.data, entry->zip.size);
    return true;
}

static inline void fuzz_check_mesh(const mote_host *host, const mote_mesh *mesh)
{
    mote_mesh_measures measures;
    mote_error error;
    if (!mote_mesh_measure(host, mesh, &measures, &error) && error.kind != MOTE_ERROR_MEMORY)
        abort();
    for (size_t i = 0; i < mesh->part_count; i++)
        if (mesh->parts[i].texture.image && !mesh->uvs)
            abort();
    /* The sanitizer notices an array that is too short. */
    const size_t last = mesh->vertex_count - 1;
    volatile float sum = (mesh->normals ? mesh->normals[3 * last + 2] : 0) +
                         (mesh->uvs ? mesh->uvs[2 * last + 1] : 0) +
                         (float)(mesh->colors ? mesh->colors[4 * last + 3] : 0);
    (void)sum;
}

/* Each prime factor of `options`, up to 7, turns one on, and so does its third bit. */
static inline void fuzz_reader_with(mote_read_format *format, mote_bytes file, size_t options)
{
    size_t left = 16 << 20;
    const mote_host host = fuzz_host(&left);
    const mote_platform platform = {.user = &file,
                                    .parse_json = mote_parse_json,
                                    .fetch = fuzz_fetch,
                                    .decode_image = fuzz_image,
                                    .decode_meshopt = mote_decode_meshopt,
                                    .decompress = fuzz_decompress,
                                    .list_zip = fuzz_list_zip,
                                    .unzip = fuzz_unzip};
    const mote_clip_desc clips = {.range = {0, 0.5}, .blend = 0.1};
    const mote_read_desc desc = {.clips = options & 4 ? &clips : NULL,
                                 .part = options % 7 ? NULL : "a",
                                 .pose_time = options % 2 ? 0 : 0.5,
                                 .up = options % 3 ? MOTE_UP_AUTO : MOTE_UP_Z,
                                 .skip_color = options % 5 == 0};
    mote_shape shape = {.arena.host = &host};
    mote_error error = {0};
    if (mote_read(format, file, &platform, &desc, &shape, &error)) {
        fuzz_check_mesh(&host, &shape.mesh);
        double low[3], high[3];
        if (shape.rig)
            mote_rig_bounds(shape.rig, &shape.mesh, low, high);
    } else if (error.kind == MOTE_OK || !*error.message) {
        abort();
    }
    mote_arena_free(&shape.arena);
}

static inline int fuzz_reader(mote_read_format *format, const uint8_t *data, size_t size)
{
    fuzz_reader_with(format, (mote_bytes){data, size}, size);
    return 0;
}

#endif
