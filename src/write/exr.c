#include "write/exr.h"

#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "write/label.h"
#include <libdeflate.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers are copied as they lie in memory");

enum {
    BLOCK_ROWS = 16,
    BLOCK_HEAD = 8,
    TYPE_HALF = 1,
    TYPE_FLOAT = 2,
    COMPRESSION_ZIP = 3,
    LONGEST_HEADER = 2048
};

/* To the nearest, and never infinite. */
static uint16_t half_of(float value)
{
    const float size = fminf(fabsf(value), 65504);
    uint32_t bits;
    memcpy(&bits, &size, sizeof bits);
    const uint32_t half =
        size < 0x1p-14f ? (uint32_t)(size * 0x1p24f + 0.5f) : (bits - (112U << 23) + 0x1000) >> 13;
    return (uint16_t)(half | (value < 0 ? 0x8000 : 0));
}

typedef struct packing {
    const mote_exr_desc *desc;
    size_t block_size, block_room;
    uint8_t *blocks, *scratch; /* two blocks' worth for each worker */
    size_t *sizes;
} packing;

static size_t gather_rows(const mote_exr_desc *desc, size_t begin, size_t end, uint8_t *out)
{
    uint8_t *at = out;
    for (size_t y = begin; y < end; y++)
        for (const mote_exr_channel *c = desc->channels; c < desc->channels + desc->channel_count; c++)
            for (size_t x = 0; x < desc->width; x++) {
                const float value = c->values[(y * desc->width + x) * c->step];
                at = c->is_full ? (uint8_t *)memcpy(at, &value, 4) + 4
                                : (uint8_t *)memcpy(at, &(uint16_t){half_of(value)}, 2) + 2;
            }
    return (size_t)(at - out);
}

/* A zlib stream of the even bytes and then the odd ones, each as its change from the one before. */
static size_t compress_block(const uint8_t *raw, size_t size, uint8_t *changes, uint8_t *out)
{
    for (size_t i = 0; i < size / 2; i++) {
        changes[i] = raw[2 * i];
        changes[size / 2 + i] = raw[2 * i + 1];
    }
    for (size_t i = size - 1; i > 0; i--)
        changes[i] = (uint8_t)(changes[i] - changes[i - 1] + 128);
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(1);
    const size_t length = compressor ? libdeflate_zlib_compress(compressor, changes, size, out, size - 1) : 0;
    libdeflate_free_compressor(compressor);
    return length;
}

/* A block that would not shrink is stored as it is. */
static void pack_block(void *context, size_t begin, size_t end, uint32_t worker)
{
    const packing *job = context;
    uint8_t *raw = job->scratch + 2 * job->block_size * worker,
            *block = job->blocks + begin / BLOCK_ROWS * job->block_room;
    const size_t size = gather_rows(job->desc, begin, end, raw);
    const size_t compressed = compress_block(raw, size, raw + job->block_size, block + BLOCK_HEAD);
    if (!compressed)
        memcpy(block + BLOCK_HEAD, raw, size);
    const uint32_t head[2] = {(uint32_t)begin, (uint32_t)(compressed ? compressed : size)};
    memcpy(block, head, sizeof head);
    job->sizes[begin / BLOCK_ROWS] = BLOCK_HEAD + head[1];
}

static uint8_t *put(uint8_t *at, const void *data, size_t size)
{
    return (uint8_t *)memcpy(at, data, size) + size;
}

static uint8_t *put_attribute(uint8_t *at, const char *name, const char *type, const void *value, size_t size)
{
    at = put(at, name, strlen(name) + 1);
    at = put(at, type, strlen(type) + 1);
    at = put(at, &(uint32_t){(uint32_t)size}, 4);
    return put(at, value, size);
}

static size_t write_header(const mote_exr_desc *desc, uint8_t *out)
{
    uint8_t list[LONGEST_HEADER / 2], *end = list;
    for (const mote_exr_channel *c = desc->channels; c < desc->channels + desc->channel_count; c++) {
        end = put(end, c->name, strlen(c->name) + 1);
        end = put(end, (uint32_t[]){c->is_full ? TYPE_FLOAT : TYPE_HALF, 0, 1, 1}, 16);
    }
    *end++ = 0;
    const uint32_t window[] = {0, 0, desc->width - 1, desc->height - 1};
    uint8_t *at = put(out, MOTE_EXR_MAGIC "\2\0\0", 8);
    if (desc->label)
        at = put_attribute(at, MOTE_LABEL_KEY, "string", desc->label, strlen(desc->label));
    at = put_attribute(at, "channels", "chlist", list, (size_t)(end - list));
    at = put_attribute(at, "compression", "compression", &(uint8_t){COMPRESSION_ZIP}, 1);
    at = put_attribute(at, "dataWindow", "box2i", window, sizeof window);
    at = put_attribute(at, "displayWindow", "box2i", window, sizeof window);
    at = put_attribute(at, "lineOrder", "lineOrder", "", 1);
    at = put_attribute(at, "pixelAspectRatio", "float", &(float){1}, 4);
    at = put_attribute(at, "screenWindowCenter", "v2f", (float[]){0, 0}, 8);
    return (size_t)(put_attribute(at, "screenWindowWidth", "float", &(float){1}, 4) - out);
}

bool mote_exr_write(const mote_host *host, const mote_exr_desc *desc, mote_file *file, mote_error *error)
{
    mote_arena arena = {.host = host};
    const size_t count = (desc->height + BLOCK_ROWS - 1) / BLOCK_ROWS;
    packing job = {.desc = desc};
    for (size_t i = 0; i < desc->channel_count; i++)
        job.block_size += (size_t)BLOCK_ROWS * desc->width * (desc->channels[i].is_full ? 4 : 2);
    job.block_room = BLOCK_HEAD + job.block_size;
    uint8_t *head = mote_arena_alloc(&arena, LONGEST_HEADER + 8 * count, 1, error);
    bool done = head && (job.blocks = mote_arena_alloc(&arena, count, job.block_room, error)) &&
                (job.scratch = mote_arena_alloc(&arena, 2 * (size_t)MOTE_MAX(host->jobs.workers, 1),
                                                job.block_size, error)) &&
                (job.sizes = mote_arena_alloc(&arena, count, sizeof *job.sizes, error));
    if (done) {
        mote_parallel_for(host, desc->height, BLOCK_ROWS, pack_block, &job);
        uint64_t blocks_size = 0;
        for (size_t i = 0; i < count; i++)
            blocks_size += job.sizes[i];
        uint8_t *at = head + write_header(desc, head);
        /* The file says how long it is, so that one that was cut short can be told. */
        char length[24];
        uint64_t offset =
            (size_t)(at - head) + sizeof MOTE_LENGTH_KEY + sizeof "string" + 4 + 20 + 1 + 8 * count;
        snprintf(length, sizeof length, "%020llu", (unsigned long long)offset + blocks_size);
        at = put_attribute(at, MOTE_LENGTH_KEY, "string", length, 20);
        *at++ = 0;
        for (size_t i = 0; i < count; offset += job.sizes[i++])
            at = put(at, &offset, 8);
        done = mote_file_write(file, head, (size_t)(at - head), error);
    }
    for (size_t i = 0; done && i < count; i++)
        done = mote_file_write(file, job.blocks + i * job.block_room, job.sizes[i], error);
    mote_arena_free(&arena);
    return done;
}
