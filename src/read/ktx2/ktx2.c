#include "read/ktx2/ktx2.h"

#include "read/ktx2/blocks.h"

/* Where things are in the header. Of a 64-bit number, only the low half is read. */
enum {
    FORMAT = 12,
    WIDTH = 20,
    HEIGHT = 24,
    SUPERCOMPRESSION = 44,
    DESCRIPTOR = 48,
    GLOBAL_DATA = 64,
    FIRST_LEVEL = 80,
    HEADER_SIZE = 104
};
enum { PLAIN, BASIS_LZ, ZSTANDARD };
enum { COLOR_MODEL_AT = 12, ETC1S = 163, UASTC = 166, RGBA_UNORM = 37, RGBA_SRGB = 43 };

static bool find_range(mote_bytes file, size_t field, size_t size_field, mote_bytes *out)
{
    const size_t offset = mote_load_u32(file.data + field), size = mote_load_u32(file.data + size_field);
    if (offset > file.size || size > file.size - offset)
        return false;
    *out = (mote_bytes){file.data + offset, size};
    return true;
}

static bool decode(const mote_platform *platform, mote_bytes file, mote_arena *scratch, mote_arena *arena,
                   mote_image *out, mote_error *error)
{
    mote_bytes descriptor, global_data, level;
    if (file.size < HEADER_SIZE || !find_range(file, DESCRIPTOR, DESCRIPTOR + 4, &descriptor) ||
        descriptor.size <= COLOR_MODEL_AT || !find_range(file, GLOBAL_DATA, GLOBAL_DATA + 8, &global_data) ||
        !find_range(file, FIRST_LEVEL, FIRST_LEVEL + 8, &level))
        return mote_fail(error, MOTE_ERROR_TRUNCATED, "the KTX2 data is cut off");
    const uint32_t format = mote_load_u32(file.data + FORMAT),
                   packing = mote_load_u32(file.data + SUPERCOMPRESSION);
    const bool etc1s = descriptor.data[COLOR_MODEL_AT] == ETC1S && packing == BASIS_LZ,
               uastc = descriptor.data[COLOR_MODEL_AT] == UASTC;
    if (!etc1s && ((!uastc && format != RGBA_UNORM && format != RGBA_SRGB) ||
                   (packing != PLAIN && packing != ZSTANDARD)))
        return mote_fail(error, MOTE_ERROR_UNSUPPORTED,
                         "this KTX2 is not ETC1S, UASTC or 8-bit RGBA; export it as one of those, or as PNG");
    *out =
        (mote_image){mote_load_u32(file.data + WIDTH), MOTE_MAX(mote_load_u32(file.data + HEIGHT), 1), NULL};
    if (!out->width ||
        ((uint64_t)out->width + 3) / 4 * (((uint64_t)out->height + 3) / 4) > MOTE_MAX_PIXELS / 16)
        return mote_fail(error, MOTE_ERROR_LIMIT, "at %u by %u it has no pixels, or more than %d", out->width,
                         out->height, MOTE_MAX_PIXELS);
    uint8_t *pixels = mote_arena_alloc(arena, (size_t)out->width * out->height, 4, error);
    if (!(out->pixels = pixels))
        return false;
    if (etc1s)
        return mote_decode_etc1s(scratch, global_data, level, out, error);
    const size_t size = uastc ? 16 * (size_t)((out->width + 3) / 4) * ((out->height + 3) / 4)
                              : 4 * (size_t)out->width * out->height;
    if (packing == ZSTANDARD) {
        uint8_t *unpacked = mote_arena_alloc(scratch, size, 1, error);
        if (!unpacked ||
            !platform->decompress(platform->user, MOTE_PACKED_ZSTD, level, unpacked, size, error))
            return false;
        level = (mote_bytes){unpacked, size};
    }
    if (level.size < size)
        return mote_fail(error, MOTE_ERROR_TRUNCATED, "the KTX2 data is cut off");
    if (uastc)
        mote_decode_uastc(arena->host, level.data, out);
    else
        memcpy(pixels, level.data, size);
    return true;
}

bool mote_decode_ktx2(const mote_platform *platform, mote_bytes file, mote_arena *arena, mote_image *out,
                      mote_error *error)
{
    mote_arena scratch = {.host = arena->host};
    const bool done = decode(platform, file, &scratch, arena, out, error);
    mote_arena_free(&scratch);
    return done;
}
