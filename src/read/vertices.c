/* Rows to vertices: plain points, Gaussian splats and compressed splats. */
#include "base/parallel.h"
#include "read/records.h"
#include <math.h>

typedef struct vertex_job {
    const mote_reader *in;
    const mote_records *records;
    const double *chunks;
    float *positions, *normals, *uvs;
    uint8_t *colors;
    double color_scale;
} vertex_job;

static uint32_t low_bits(double value)
{
    return fabs(value) < 1e18 ? (uint32_t)(int64_t)value : 0;
}

static double unpack(uint32_t packed, int shift, int bits, double low, double high)
{
    const uint32_t most = (1u << bits) - 1;
    return low + (high - low) * (packed >> shift & most) / most;
}

static void expand_splat(const double *chunk, double *values)
{
    const uint32_t position = low_bits(values[MOTE_PACKED_POSITION]),
                   color = low_bits(values[MOTE_PACKED_COLOR]);
    static const int shifts[] = {21, 11, 0}, bits[] = {11, 10, 11};
    for (int k = 0; k < 3; k++) {
        values[MOTE_X + k] =
            unpack(position, shifts[k], bits[k], chunk[MOTE_LOW_POSITION + k], chunk[MOTE_HIGH_POSITION + k]);
        values[MOTE_RED + k] =
            unpack(color, 24 - 8 * k, 8, chunk[MOTE_LOW_COLOR + k], chunk[MOTE_HIGH_COLOR + k]);
    }
}

/* Text gives either the integer, or the tiny float that has the same bits. */
static uint32_t packed_rgb(double value)
{
    const float real = (float)value;
    return value == floor(value) && fabs(value) <= UINT32_MAX ? low_bits(value)
                                                              : mote_load_u32((const uint8_t *)&real);
}

static void store_color(const vertex_job *job, const double *values, uint8_t *out, double *brightest)
{
    const uint8_t *has = job->records->type_of;
    for (int k = 0; k < 3; k++) {
        if (job->chunks) {
            out[k] = mote_to_byte(255 * values[MOTE_RED + k]);
        } else if (has[MOTE_SPLAT_RED]) {
            out[k] = mote_to_byte(255 * mote_splat_color(values[MOTE_SPLAT_RED + k]));
        } else if (has[MOTE_PACKED_RGB]) {
            out[k] = (uint8_t)(packed_rgb(values[MOTE_PACKED_RGB]) >> (16 - 8 * k));
        } else {
            out[k] = mote_to_byte(job->color_scale * values[MOTE_RED + k]);
            *brightest = MOTE_MAX(values[MOTE_RED + k], *brightest);
        }
    }
    out[3] = job->chunks ? (uint8_t)low_bits(values[MOTE_PACKED_COLOR])
             : job->in->has_opacity
                 ? mote_to_byte(255 / (1 + mote_exp(-MOTE_CLAMP(values[MOTE_SPLAT_OPACITY], -9, 9))))
                 : 255;
}

static void read_block(void *context, size_t index, size_t end, uint32_t worker)
{
    (void)end, (void)worker;
    const vertex_job *job = context;
    mote_block *block = &job->records->blocks[index];
    const double *origin = job->in->mesh->origin;
    mote_cursor cursor = {.rest = block->bytes};
    double values[MOTE_ROLES] = {0}, brightest = 0;
    for (size_t i = block->first_row; i < block->first_row + block->row_count; i++) {
        if (!mote_records_row(job->records, &cursor, values, NULL)) {
            block->fault = cursor.row.at;
            return;
        }
        if (job->chunks)
            expand_splat(job->chunks + i / 256 * MOTE_ROLES, values);
        for (size_t k = 0; k < 3; k++)
            job->positions[3 * i + k] = (float)(values[MOTE_X + k] - origin[k]);
        for (size_t k = 0; job->normals && k < 3; k++)
            job->normals[3 * i + k] =
                fabs(values[MOTE_NORMAL_X + k]) < 1e18 ? (float)values[MOTE_NORMAL_X + k] : 0;
        if (job->colors)
            store_color(job, values, job->colors + 4 * i, &brightest);
        if (job->uvs) {
            job->uvs[2 * i] = (float)values[MOTE_U];
            job->uvs[2 * i + 1] = (float)(1 - values[MOTE_U + 1]);
        }
    }
    block->brightest = brightest;
    mote_reader_evict(job->in, block->bytes.at, block->bytes.end);
}

static bool has_all(const mote_records *records, mote_role first, int count)
{
    while (count && records->type_of[first + count - 1])
        count--;
    return !count;
}

static bool allocate(mote_reader *in, const mote_records *records, vertex_job *job)
{
    const size_t count = records->row_count;
    const bool splats = job->chunks || has_all(records, MOTE_SPLAT_RED, 3);
    const bool normals = has_all(records, MOTE_NORMAL_X, 3) && !splats, uvs = has_all(records, MOTE_U, 2);
    const bool colors = splats || has_all(records, MOTE_RED, 3) || records->type_of[MOTE_PACKED_RGB];
    in->custom = splats ? MOTE_CUSTOM_SPLATS : in->custom;
    in->has_opacity = job->chunks || (splats && records->type_of[MOTE_SPLAT_OPACITY]);
    mote_mesh *mesh = in->mesh;
    mesh->vertex_count = count;
    mesh->positions = job->positions = mote_reader_keep(in, count, 3 * sizeof(float));
    mesh->normals = job->normals = normals ? mote_reader_keep(in, count, 3 * sizeof(float)) : NULL;
    mesh->uvs = job->uvs = uvs ? mote_reader_keep(in, count, 2 * sizeof(float)) : NULL;
    mesh->colors = job->colors = colors ? mote_reader_keep(in, count, 4) : NULL;
    return job->positions && (job->normals || !normals) && (job->uvs || !uvs) && (job->colors || !colors);
}

/* Floats written as text with enough digits come back unchanged, and need no origin. */
static bool holds_more_than_floats(const mote_records *records)
{
    if (records->encoding != MOTE_TEXT)
        return records->type_of[MOTE_X] != MOTE_F32 && records->type_of[MOTE_X];
    if (records->type_of[MOTE_X] != MOTE_F32)
        return true;
    mote_cursor cursor = {.rest = records->blocks[0].bytes};
    double values[MOTE_ROLES] = {0};
    while (mote_records_row(records, &cursor, values, NULL))
        for (int k = MOTE_X; k < MOTE_X + 3; k++)
            if (fabs(values[k]) > 1e4 && fabs(values[k] - (float)values[k]) > 6e-9 * fabs(values[k]))
                return true;
    return false;
}

bool mote_records_vertices(mote_reader *in, mote_records *records, const double *chunks)
{
    if (!chunks && !has_all(records, MOTE_X, 2))
        return mote_fail(in->error, MOTE_ERROR_FORMAT, "its %s have no x and y", records->name);
    vertex_job job = {.in = in, .records = records, .chunks = chunks, .color_scale = 1};
    if (!allocate(in, records, &job))
        return false;
    mote_parallel_for(in->host, records->block_count, 1, read_block, &job);
    if (!mote_records_check(in, records))
        return false;
    /* The colours' range and the points' place are known only now, and seldom call for a second pass. */
    double brightest = 0;
    for (size_t i = 0; i < records->block_count; i++)
        brightest = MOTE_MAX(brightest, records->blocks[i].brightest);
    job.color_scale = mote_color_scale(records->type_of[MOTE_RED], brightest);
    const bool moved = records->block_count && holds_more_than_floats(records) && mote_move_origin(in->mesh);
    if (moved || job.color_scale != 1)
        mote_parallel_for(in->host, records->block_count, 1, read_block, &job);
    return true;
}

void mote_drop_missing_points(mote_mesh *mesh)
{
    float *positions = (float *)mesh->positions, *normals = (float *)mesh->normals;
    uint8_t *colors = (uint8_t *)mesh->colors;
    size_t kept = 0;
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        if (isnan(positions[3 * i]) || isnan(positions[3 * i + 1]) || isnan(positions[3 * i + 2]))
            continue;
        memmove(positions + 3 * kept, positions + 3 * i, 3 * sizeof *positions);
        if (normals)
            memmove(normals + 3 * kept, normals + 3 * i, 3 * sizeof *normals);
        if (colors)
            memmove(colors + 4 * kept, colors + 4 * i, 4);
        kept++;
    }
    mesh->vertex_count = kept;
    mesh->uvs = NULL;
}
