/* Each strip of rows is filtered and compressed alone, into an IDAT chunk of its own. */
#include "write/png.h"

#include "base/format.h"
#include "base/maths.h"
#include "base/parallel.h"
#include "write/deflate.h"
#include "write/label.h"
#include "write/pixels.h"
#include <libdeflate.h>
#include <string.h>

enum {
    STRIP_SIZE = 192 << 10, /* stays in cache from filter to checksum */
    CHUNK_HEAD = 8,
    CHUNK_OVERHEAD = 12,
    FILTER_PAETH = 4,
    COLOR_RGB = 2,
    COLOR_RGBA = 6,
    ADLER_MODULUS = 65521
};

typedef struct strip {
    size_t chunk_size, filtered_size;
    uint32_t adler;
} strip;

struct mote_png {
    const mote_host *host;
    size_t width, height, channels, pixel_size, row_size;
    size_t strip_rows, strip_count, chunk_room, scratch_size;
    strip *strips;
    uint8_t *chunks, *scratch;
    const uint8_t *zeros, *rgba;
};

mote_png *mote_png_create(mote_arena *arena, uint32_t width, uint32_t height, bool alpha, unsigned bits,
                          mote_error *error)
{
    mote_png *png = mote_arena_alloc(arena, 1, sizeof *png, error);
    if (!png)
        return NULL;
    *png = (mote_png){.host = arena->host, .width = width, .height = height, .channels = alpha ? 4 : 3};
    png->pixel_size = png->channels * bits / 8;
    png->row_size = png->pixel_size * width;
    png->strip_rows = MOTE_MIN(STRIP_SIZE / png->row_size + 1, png->height);
    png->strip_count = (height - 1) / png->strip_rows + 1;
    const size_t filtered_size = png->strip_rows * (png->row_size + 1);
    png->chunk_room = mote_deflate_bound(filtered_size) + CHUNK_OVERHEAD;
    png->scratch_size = 2 * png->row_size + filtered_size;
    png->strips = mote_arena_alloc(arena, png->strip_count, sizeof(strip), error);
    png->chunks = mote_arena_alloc(arena, png->strip_count, png->chunk_room, error);
    png->scratch = mote_arena_alloc(arena, png->host->jobs.workers, png->scratch_size, error);
    png->zeros = mote_arena_zero(arena, 1, png->row_size, error);
    return png->strips && png->chunks && png->scratch && png->zeros ? png : NULL;
}

static void store_big_endian(uint8_t *out, size_t value)
{
    for (int k = 0; k < 4; k++)
        out[k] = (uint8_t)(value >> (24 - 8 * k));
}

/* Wraps the `size` bytes at chunk + CHUNK_HEAD. Returns the size of the whole. */
static size_t seal_chunk(uint8_t *chunk, const char type[4], size_t size)
{
    store_big_endian(chunk, size);
    memcpy(chunk + 4, type, 4);
    store_big_endian(chunk + CHUNK_HEAD + size, libdeflate_crc32(0, chunk + 4, size + 4));
    return size + CHUNK_OVERHEAD;
}

static size_t put_chunk(uint8_t *chunk, const char type[4], const void *data, size_t size)
{
    memcpy(chunk + CHUNK_HEAD, data, size);
    return seal_chunk(chunk, type, size);
}

/* `spare` has room for two rows, which take turns. */
static const uint8_t *stored_row(const mote_png *png, size_t y, uint8_t *spare)
{
    if (png->pixel_size != 3)
        return png->rgba + png->row_size * y;
    const uint8_t *row = png->rgba + 4 * png->width * y;
    uint8_t *rgb = spare + y % 2 * png->row_size;
    MOTE_PICK_KERNEL(png->host, mote_pixels)->drop_alpha(row, png->width, rgb);
    return rgb;
}

static void compress_strip(void *context, size_t begin, size_t end, uint32_t worker)
{
    const mote_png *png = context;
    uint8_t *spare = png->scratch + worker * png->scratch_size, *filtered = spare + 2 * png->row_size;
    const uint8_t *above = begin ? stored_row(png, begin - 1, spare) : png->zeros;
    size_t size = 0;
    for (size_t y = begin; y < end; y++, size += png->row_size) {
        const uint8_t *row = stored_row(png, y, spare);
        filtered[size++] = FILTER_PAETH;
        MOTE_PICK_KERNEL(png->host, mote_pixels)
            ->paeth(row, above, png->row_size, png->pixel_size, filtered + size);
        above = row;
    }
    const size_t index = begin / png->strip_rows;
    uint8_t *chunk = png->chunks + index * png->chunk_room;
    const size_t compressed = mote_deflate_piece(filtered, size, chunk + CHUNK_HEAD);
    png->strips[index] =
        (strip){seal_chunk(chunk, "IDAT", compressed), size, libdeflate_adler32(1, filtered, size)};
}

static bool write_head(const mote_png *png, const char *label, mote_destination *destination,
                       mote_error *error)
{
    uint8_t header[13] = {[8] = (uint8_t)(8 * png->pixel_size / png->channels),
                          [9] = png->channels == 4 ? COLOR_RGBA : COLOR_RGB};
    store_big_endian(header, png->width);
    store_big_endian(header + 4, png->height);
    uint8_t head[128] = "\x89PNG\r\n\x1a\n";
    size_t size = 8;
    size += put_chunk(head + size, "IHDR", header, sizeof header);
    size += put_chunk(head + size, "sRGB", "\0", 1);
    if (label) {
        char text[sizeof MOTE_LABEL_KEY + MOTE_LONGEST_LABEL] = MOTE_LABEL_KEY;
        const size_t length = mote_format(text + sizeof MOTE_LABEL_KEY, MOTE_LONGEST_LABEL, "%s", label);
        size += put_chunk(head + size, "tEXt", text, sizeof MOTE_LABEL_KEY + length);
    }
    size += put_chunk(head + size, "IDAT", "\x78\x01", 2); /* opens the zlib stream */
    return mote_destination_write(destination, png->host, head, size, error);
}

static uint32_t joined_adler(const mote_png *png)
{
    uint64_t sum = 1, sum_of_sums = 0;
    for (const strip *part = png->strips; part < png->strips + png->strip_count; part++) {
        const uint64_t carried = sum + ADLER_MODULUS - 1; /* Each strip's own sum began at 1. */
        sum_of_sums = (sum_of_sums + (part->adler >> 16) + carried * part->filtered_size) % ADLER_MODULUS;
        sum = (carried + (part->adler & 0xffff)) % ADLER_MODULUS;
    }
    return (uint32_t)(sum_of_sums << 16 | sum);
}

static bool write_tail(const mote_png *png, mote_destination *destination, mote_error *error)
{
    uint8_t stream_end[6] = {3, 0}; /* an empty last block, then the checksum */
    store_big_endian(stream_end + 2, joined_adler(png));
    uint8_t tail[32];
    size_t size = put_chunk(tail, "IDAT", stream_end, sizeof stream_end);
    size += seal_chunk(tail + size, "IEND", 0);
    return mote_destination_write(destination, png->host, tail, size, error);
}

bool mote_png_write(mote_png *png, const uint8_t *rgba, const char *label, mote_destination *destination,
                    mote_error *error)
{
    png->rgba = rgba;
    mote_parallel_for(png->host, png->height, png->strip_rows, compress_strip, png);
    bool ok = write_head(png, label, destination, error);
    for (size_t i = 0; ok && i < png->strip_count; i++)
        ok = mote_destination_write(destination, png->host, png->chunks + i * png->chunk_room,
                                    png->strips[i].chunk_size, error);
    return ok && write_tail(png, destination, error);
}
