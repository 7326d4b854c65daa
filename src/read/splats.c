/* Gaussian splats in formats of their own, as points with a colour and an opacity. */
#include "read/reader.h"
#include <math.h>
#include <string.h>

static bool start_splats(mote_reader *in, size_t count)
{
    if (!mote_reader_allow(in, count, "splats"))
        return false;
    in->has_opacity = true;
    in->mesh->vertex_count = count;
    return (in->mesh->positions = mote_reader_keep(in, count, 3 * sizeof(float))) &&
           (in->mesh->colors = mote_reader_keep(in, count, 4));
}

/* Rows of a position and a scale, as floats, and then a colour and a rotation, as bytes. */
bool mote_read_splat(mote_reader *in, mote_bytes file)
{
    enum { ROW_SIZE = 32, COLOR_AT = 24 };
    if (file.size % ROW_SIZE)
        return mote_fail(in->error, MOTE_ERROR_TRUNCATED,
                         "the file is cut off: its size is not a multiple of %d bytes", ROW_SIZE);
    if (!start_splats(in, file.size / ROW_SIZE))
        return false;
    in->custom = MOTE_CUSTOM_SPLATS;
    float *positions = (float *)in->mesh->positions;
    size_t count = 0;
    for (const uint8_t *row = file.data; row < file.data + file.size; row += ROW_SIZE) {
        float *position = memcpy(positions + 3 * count, row, 3 * sizeof *positions);
        memcpy((uint8_t *)in->mesh->colors + 4 * count, row + COLOR_AT, 4);
        count += !isnan(position[0] + position[1] + position[2]);
    }
    in->mesh->vertex_count = count;
    return true;
}

enum { SPZ_HEADER = 16, SPZ_COUNT_AT = 8, SPZ_FRACTION_AT = 13, SPZ_TABLE_AT = 16, SPZ_TABLE_ROW = 16 };

/* The attributes that are read, in the file's order: bytes for each splat. */
enum { SPZ_POSITION = 9, SPZ_ALPHA = 1, SPZ_COLOR = 3, SPZ_READ = SPZ_POSITION + SPZ_ALPHA + SPZ_COLOR };

/* From version 4, each attribute is a Zstandard stream, with its sizes in a table. */
static bool unpack_streams(mote_reader *in, mote_bytes file, size_t count, uint8_t *out)
{
    static const size_t sizes[] = {SPZ_POSITION, SPZ_ALPHA, SPZ_COLOR};
    const size_t streams = file.data[SPZ_HEADER - 1], table = mote_load_u32(file.data + SPZ_TABLE_AT);
    uint64_t at = (uint64_t)table + streams * SPZ_TABLE_ROW;
    if (streams < MOTE_COUNT_OF(sizes))
        return mote_fail(in->error, MOTE_ERROR_FORMAT, "it has too few streams");
    for (size_t i = 0; i < streams; i++) {
        const size_t size = at <= file.size ? mote_load_u32(file.data + table + i * SPZ_TABLE_ROW) : 0;
        if (at + size > file.size)
            return mote_fail(in->error, MOTE_ERROR_TRUNCATED, "the file is cut off");
        if (i < MOTE_COUNT_OF(sizes)) {
            if (!in->platform->decompress(in->platform->user, MOTE_PACKED_ZSTD,
                                          (mote_bytes){file.data + at, size}, out, sizes[i] * count,
                                          in->error))
                return false;
            out += sizes[i] * count;
        }
        at += size;
    }
    return true;
}

static void convert_spz(const uint8_t *data, int fraction_bits, mote_mesh *mesh)
{
    const size_t count = mesh->vertex_count;
    const float step = 1 / (float)(1u << fraction_bits);
    uint8_t levels[256];
    for (int i = 0; i < 256; i++)
        levels[i] = mote_to_byte(255 * mote_splat_color((i / 255.0 - 0.5) / 0.15));
    for (size_t i = 0; i < count; i++) {
        uint8_t *color = (uint8_t *)mesh->colors + 4 * i;
        for (size_t k = 0; k < 3; k++) {
            const uint8_t *fixed = data + SPZ_POSITION * i + 3 * k;
            ((float *)mesh->positions)[3 * i + k] =
                step * (float)(fixed[0] + 256 * fixed[1] + 65536 * (int8_t)fixed[2]);
            color[k] = levels[data[(SPZ_POSITION + SPZ_ALPHA) * count + SPZ_COLOR * i + k]];
        }
        color[3] = data[SPZ_POSITION * count + i];
    }
}

/* Niantic's format, which has Y up. Before version 4 the whole file is one gzip stream. */
bool mote_read_spz(mote_reader *in, mote_bytes file)
{
    const mote_platform *platform = in->platform;
    const bool gzipped = *file.data == 0x1f;
    uint8_t header[SPZ_HEADER] = {0};
    if (!gzipped && file.size >= 2 * SPZ_HEADER)
        memcpy(header, file.data, sizeof header);
    if (gzipped &&
        !platform->decompress(platform->user, MOTE_PACKED_GZIP, file, header, sizeof header, in->error))
        return false;
    if (memcmp(header, "NGSP", 4) != 0 || header[SPZ_FRACTION_AT] > 24)
        return mote_fail(in->error, MOTE_ERROR_FORMAT, "it is not an SPZ file, or is cut off");
    const uint32_t version = mote_load_u32(header + 4), count = mote_load_u32(header + SPZ_COUNT_AT);
    if (version < 2 || version > 4 || gzipped != (version < 4))
        return mote_fail(in->error, MOTE_ERROR_UNSUPPORTED,
                         "it is SPZ version %u, and motefx reads 2 to 4; export it as PLY", version);
    if (count / 1024 > file.size)
        return mote_fail(in->error, MOTE_ERROR_TRUNCATED, "the file is too short for its %u splats", count);
    const size_t size = SPZ_HEADER + (size_t)SPZ_READ * count;
    uint8_t *data = start_splats(in, count) ? mote_reader_scratch(in, size, 1) : NULL;
    if (!data ||
        !(gzipped ? platform->decompress(platform->user, MOTE_PACKED_GZIP, file, data, size, in->error)
                  : unpack_streams(in, file, count, data + SPZ_HEADER)))
        return false;
    convert_spz(data + SPZ_HEADER, header[SPZ_FRACTION_AT], in->mesh);
    return true;
}
