/* The faces of a PLY file, with the colours and texture coordinates that they may carry. */
#include "base/parallel.h"
#include "read/ply.h"
#include "read/polygon.h"
#include "read/texture.h"
#include <stdatomic.h>

typedef struct face_job {
    const mote_reader *in;
    const mote_records *faces;
    mote_fans fans; /* the second array of corners indexes `uvs` */
    uint8_t *continues;
    /* Optional, for each triangle. */
    float *colors, *uvs;
    uint8_t *texture_numbers;
    atomic_bool polygons;
} face_job;

static inline bool next_index(const mote_records *faces, mote_text *list, uint32_t *out)
{
    double value;
    if (!mote_records_value(faces, faces->type_of[MOTE_CORNER_LIST], list, &value))
        return false;
    *out = value >= 0 && value < INT32_MAX && value == (int32_t)value ? (uint32_t)(int32_t)value : UINT32_MAX;
    return true;
}

static bool read_face_uvs(const face_job *job, const double *values, mote_text list, size_t first,
                          size_t corners)
{
    for (size_t i = 0; i < corners; i++) {
        double uv[2] = {0, 0};
        for (int k = 0; k < 2 && values[MOTE_UV_LIST] >= 2.0 * (double)corners; k++)
            if (!mote_records_value(job->faces, job->faces->type_of[MOTE_UV_LIST], &list, &uv[k]))
                return false;
        job->uvs[2 * (3 * first + i)] = (float)uv[0];
        job->uvs[2 * (3 * first + i) + 1] = (float)(1 - uv[1]);
    }
    for (uint32_t i = 0, base = (uint32_t)(3 * first); i + 2 < corners; i++) {
        uint32_t *out = job->fans.corners[1] + 3 * (first + i);
        out[0] = base;
        out[1] = base + i + 1;
        out[2] = base + i + 2;
    }
    return true;
}

static inline bool read_face(face_job *job, const double *values, mote_text *lists, size_t *triangle)
{
    const size_t corners = (size_t)(int32_t)values[MOTE_CORNER_LIST];
    uint32_t first, previous, next;
    if (corners < 3)
        return true;
    if (!next_index(job->faces, lists, &first) || !next_index(job->faces, lists, &previous) ||
        (job->uvs && !read_face_uvs(job, values, lists[1], *triangle, corners)))
        return false;
    if (corners > 3 && !job->polygons)
        job->polygons = true;
    for (size_t i = 2; i < corners; i++, previous = next) {
        if (!next_index(job->faces, lists, &next))
            return false;
        const size_t at = (*triangle)++;
        uint32_t *out = job->fans.corners[0] + 3 * at;
        out[0] = first;
        out[1] = previous;
        out[2] = next;
        job->continues[at] = i > 2;
        for (size_t k = 0; job->colors && k < 3; k++)
            job->colors[3 * at + k] = (float)values[MOTE_RED + k];
        if (job->texture_numbers)
            job->texture_numbers[at] = mote_to_byte(values[MOTE_TEXTURE_NUMBER]);
    }
    return true;
}

static bool copy_triangles(const face_job *job, const mote_block *block)
{
    const mote_records *faces = job->faces;
    if (!block->only_triangles || faces->encoding != MOTE_LITTLE_ENDIAN || job->colors ||
        job->texture_numbers || (faces->list.type != MOTE_I32 && faces->list.type != MOTE_U32))
        return false;
    const size_t size = 3 * sizeof(uint32_t), stride = faces->least_size + size;
    const char *from = block->bytes.at + faces->list.offset + 1;
    uint32_t *to = job->fans.corners[0] + 3 * block->first_triangle;
    for (size_t i = 0, count = block->row_count; i < count; i++)
        memcpy(to + 3 * i, from + i * stride, size);
    return true;
}

static void read_block(void *context, size_t index, size_t end, uint32_t worker)
{
    (void)end, (void)worker;
    face_job *job = context;
    mote_block *block = &job->faces->blocks[index];
    mote_cursor cursor = {.rest = block->bytes};
    double values[MOTE_ROLES] = {0};
    mote_text lists[2] = {0};
    size_t triangle = block->first_triangle;
    for (size_t i = copy_triangles(job, block) ? block->row_count : 0; i < block->row_count && !block->fault;
         i++)
        if (!mote_records_row(job->faces, &cursor, values, lists) ||
            !read_face(job, values, lists, &triangle))
            block->fault = cursor.row.at;
    mote_reader_evict(job->in, block->bytes.at, block->bytes.end);
}

/* An index of -1 starts a new strip. Returns the number of triangles. */
static size_t read_strips(mote_records *strips, uint32_t *out)
{
    mote_cursor cursor = {.rest = {strips->blocks[0].bytes.at, strips->file.end}};
    double values[MOTE_ROLES] = {0};
    mote_text lists[2];
    size_t triangles = 0;
    for (size_t row = 0; row < strips->row_count && mote_records_row(strips, &cursor, values, lists); row++) {
        uint32_t last[2] = {0, 0}, next = 0;
        for (size_t i = 0, run = 0; i < (size_t)values[MOTE_CORNER_LIST];
             i++, last[0] = last[1], last[1] = next) {
            if (!next_index(strips, lists, &next)) {
                strips->blocks[0].fault = cursor.row.at;
                return 0;
            }
            run = next == UINT32_MAX ? 0 : run + 1;
            if (run < 3)
                continue;
            out[3 * triangles] = last[1 - run % 2];
            out[3 * triangles + 1] = last[run % 2];
            out[3 * triangles++ + 2] = next;
        }
    }
    return triangles;
}

/* One item of `size` bytes for each corner. Clears `ok` on failure. */
static void *gather(mote_reader *in, const void *items, size_t size, const uint32_t *indices, bool *ok)
{
    const size_t count = 3 * in->mesh->triangle_count;
    char *out = items ? mote_reader_keep(in, count, size) : NULL;
    *ok &= out || !items;
    for (size_t i = 0; out && i < count; i++)
        memcpy(out + i * size, (const char *)items + indices[i] * size, size);
    return out;
}

static const uint8_t *spread_face_colors(mote_reader *in, const face_job *job)
{
    const size_t count = in->mesh->triangle_count;
    uint8_t *out = mote_reader_keep(in, count, 12);
    float brightest = 0;
    for (size_t i = 0; i < 3 * count; i++)
        brightest = MOTE_MAX(job->colors[i], brightest);
    const double scale = mote_color_scale(job->faces->type_of[MOTE_RED], brightest);
    for (size_t i = 0; out && i < 12 * count; i++)
        out[i] = i % 4 == 3 ? 255 : mote_to_byte(scale * job->colors[i / 12 * 3 + i % 4]);
    return out;
}

static bool give_corners_their_own_vertices(mote_reader *in, const face_job *job)
{
    mote_mesh *mesh = in->mesh;
    bool ok = true;
    mesh->positions = gather(in, mesh->positions, 3 * sizeof(float), mesh->indices, &ok);
    mesh->normals = gather(in, mesh->normals, 3 * sizeof(float), mesh->indices, &ok);
    mesh->uvs = job->uvs ? gather(in, job->uvs, 2 * sizeof(float), job->fans.corners[1], &ok)
                         : gather(in, mesh->uvs, 2 * sizeof(float), mesh->indices, &ok);
    mesh->colors =
        job->colors ? spread_face_colors(in, job) : gather(in, mesh->colors, 4, mesh->indices, &ok);
    mesh->indices = NULL;
    mesh->vertex_count = 3 * mesh->triangle_count;
    return ok && (mesh->colors || !job->colors);
}

static bool add_textures(mote_reader *in, const uint8_t *numbers, const mote_ply_textures *textures)
{
    mote_mesh *mesh = in->mesh;
    const mote_image *images[MOTE_PLY_MAX_TEXTURES] = {0};
    mote_named_texture *loaded = NULL;
    for (size_t i = 0; i < textures->count; i++)
        if (!mote_named_texture_load(in, &loaded, textures->names[i], &images[i]))
            return false;
    size_t runs = 1;
    for (size_t i = 1; numbers && i < mesh->triangle_count; i++)
        runs += numbers[i] != numbers[i - 1];
    mote_part *parts = mote_reader_keep(in, runs, sizeof *parts);
    if (!parts)
        return false;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        if (!i || (numbers && numbers[i] != numbers[i - 1]))
            parts[mesh->part_count++] = (mote_part){.first_triangle = i,
                                                    .color = {1, 1, 1, 1},
                                                    .texture.image = images[numbers ? numbers[i] : 0]};
        parts[mesh->part_count - 1].triangle_count++;
    }
    mesh->parts = parts;
    /* Scanners that give both mean them as alternatives. */
    mesh->colors = NULL;
    return mote_reader_has_everything(in);
}

static bool read_polygons(mote_reader *in, face_job *job, bool textured)
{
    const mote_records *faces = job->faces;
    const size_t count = faces->triangle_count;
    const bool colors = faces->type_of[MOTE_RED] && !in->mesh->colors;
    const bool uvs = textured && faces->type_of[MOTE_UV_LIST];
    const bool numbers = textured && faces->type_of[MOTE_TEXTURE_NUMBER];
    job->fans.continues = job->continues = mote_reader_scratch(in, count, 1);
    job->colors = colors ? mote_reader_scratch(in, count, 3 * sizeof(float)) : NULL;
    job->uvs = uvs ? mote_reader_scratch(in, count, 6 * sizeof(float)) : NULL;
    job->fans.corners[1] = uvs ? mote_reader_scratch(in, count, 3 * sizeof(uint32_t)) : NULL;
    job->texture_numbers = numbers ? mote_reader_scratch(in, count, 1) : NULL;
    if (!job->continues || (colors && !job->colors) || (uvs && !(job->uvs && job->fans.corners[1])) ||
        (numbers && !job->texture_numbers))
        return false;
    mote_parallel_for(in->host, faces->block_count, 1, read_block, job);
    return true;
}

bool mote_ply_faces(mote_reader *in, mote_records *faces, bool strips, const mote_ply_textures *textures)
{
    mote_mesh *mesh = in->mesh;
    const bool textured = textures->count && !in->desc->skip_color;
    for (size_t i = 0; !textured && i < textures->count; i++)
        mote_named_texture_pass_over(in, textures->names[i]);
    uint32_t *indices = mote_reader_keep(in, faces->triangle_count, 3 * sizeof *indices);
    face_job job = {
        .in = in, .faces = faces, .fans = {mesh->positions, faces->triangle_count, NULL, {indices}}};
    if (!indices || (!strips && !read_polygons(in, &job, textured)))
        return false;
    mesh->indices = indices;
    mesh->triangle_count = strips ? read_strips(faces, indices) : faces->triangle_count;
    if (!mote_records_check(in, faces) ||
        !mote_reader_check_indices(in, indices, 3 * mesh->triangle_count, mesh->vertex_count) ||
        (job.polygons && !mote_mend_fans(in, &job.fans)) ||
        ((job.colors || job.uvs) && !give_corners_their_own_vertices(in, &job)))
        return false;
    return !textured || !mesh->uvs || add_textures(in, job.texture_numbers, textures);
}
