/* LAS 1.0 to 1.4: laser scans, as ASPRS specifies them. */
#include "base/parallel.h"
#include "read/reader.h"
#include <string.h>

/* Where things are in the header. */
enum {
    MINOR_VERSION = 25,
    DATA_START = 96,
    POINT_FORMAT = 104,
    RECORD_SIZE = 105,
    OLD_COUNT = 107,
    SCALES = 131,
    OFFSETS = 155,
    LEAST_HEADER = 227,
    COUNT = 247
};
enum { COMPRESSED = 0xc0, LAST_FORMAT = 10, GRAIN = 1 << 16 };

typedef struct scan {
    const mote_reader *in;
    const uint8_t *records;
    size_t record_size, color_at;
    double scales[3];
    int color_shift;
} scan;

static uint32_t load_u16(const uint8_t *bytes)
{
    return bytes[0] | (uint32_t)bytes[1] << 8;
}

static double coordinate(const scan *job, size_t point, size_t axis)
{
    return (int32_t)mote_load_u32(job->records + point * job->record_size + 4 * axis) * job->scales[axis];
}

static void read_points(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const scan *job = context;
    const mote_mesh *mesh = job->in->mesh;
    for (size_t i = begin; i < end; i++)
        for (size_t k = 0; k < 3; k++) {
            ((float *)mesh->positions)[3 * i + k] = (float)(coordinate(job, i, k) - coordinate(job, 0, k));
            if (!mesh->colors)
                continue;
            ((uint8_t *)mesh->colors)[4 * i + k] =
                (uint8_t)(load_u16(job->records + i * job->record_size + job->color_at + 2 * k) >>
                          job->color_shift);
            ((uint8_t *)mesh->colors)[4 * i + 3] = 255;
        }
    mote_reader_evict(job->in, job->records + begin * job->record_size,
                      job->records + end * job->record_size);
}

/* Colours should have 16 bits, but many writers store 8, or leave them all zero. */
static uint32_t color_bits_used(const scan *job, size_t count)
{
    uint32_t bits = 0;
    for (size_t i = 0; job->color_at && i < count && bits < 256; i++)
        for (size_t k = 0; k < 3; k++)
            bits |= load_u16(job->records + i * job->record_size + job->color_at + 2 * k);
    return bits;
}

bool mote_read_las(mote_reader *in, mote_bytes file)
{
    static const uint8_t color_at[LAST_FORMAT + 1] = {
        [2] = 20, [3] = 28, [5] = 28, [7] = 30, [8] = 30, [10] = 30};
    if (file.size < LEAST_HEADER || memcmp(file.data, "LASF", 4) != 0)
        return mote_fail(in->error, MOTE_ERROR_FORMAT, "it is not a LAS file, or is cut off");
    const uint8_t format = file.data[POINT_FORMAT];
    if (format & COMPRESSED)
        return mote_fail(in->error, MOTE_ERROR_UNSUPPORTED,
                         "it is compressed (LAZ); unpack it to LAS with laszip or PDAL");
    const size_t start = mote_load_u32(file.data + DATA_START);
    scan job = {.in = in,
                .record_size = load_u16(file.data + RECORD_SIZE),
                .color_at = format <= LAST_FORMAT ? color_at[format] : 0};
    if (format > LAST_FORMAT || job.record_size < MOTE_MAX(20, job.color_at + 6))
        return mote_fail(in->error, MOTE_ERROR_FORMAT,
                         "its point format, %d, is unknown or has too few bytes", format);
    uint64_t count = mote_load_u32(file.data + OLD_COUNT);
    if (!count && file.data[MINOR_VERSION] >= 4 && file.size >= COUNT + sizeof count)
        memcpy(&count, file.data + COUNT, sizeof count);
    const size_t found = start <= file.size ? (file.size - start) / job.record_size : 0;
    if (count > found)
        return mote_fail(in->error, MOTE_ERROR_TRUNCATED, "the file is cut off: it has %zu of %llu points",
                         found, (unsigned long long)count);
    if (!count)
        return true;
    job.records = file.data + start;
    mote_mesh *mesh = in->mesh;
    const uint32_t color_bits = color_bits_used(&job, (size_t)count);
    job.color_shift = color_bits > 255 ? 8 : 0;
    if (!mote_reader_allow(in, count, "points") ||
        !(mesh->positions = mote_reader_keep(in, (size_t)count, 3 * sizeof(float))) ||
        (color_bits && !(mesh->colors = mote_reader_keep(in, (size_t)count, 4))))
        return false;
    memcpy(job.scales, file.data + SCALES, sizeof job.scales);
    memcpy(mesh->origin, file.data + OFFSETS, sizeof mesh->origin);
    for (size_t k = 0; k < 3; k++)
        mesh->origin[k] += coordinate(&job, 0, k);
    mesh->vertex_count = (size_t)count;
    in->custom = MOTE_CUSTOM_SURVEY;
    in->may_be_degrees = true;
    mote_parallel_for(in->host, mesh->vertex_count, GRAIN, read_points, &job);
    return true;
}
