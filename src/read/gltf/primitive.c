#include "read/gltf/primitive.h"

#include "base/parallel.h"
#include <math.h>
#include <string.h>

enum { GRAIN = 1 << 15 };

/* Fills the matrix that turns normals, up to scale. True if `m` mirrors. */
static bool normal_matrix(const gltf_matrix *m, gltf_matrix *out)
{
    double determinant = 0;
    for (int i = 0; i < 3; i++) {
        const double *a = m->column[(i + 1) % 3], *b = m->column[(i + 2) % 3];
        for (int k = 0; k < 3; k++)
            out->column[i][k] = a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3];
        determinant += m->column[i][0] * out->column[i][0];
    }
    for (int i = 0; determinant < 0 && i < 9; i++)
        out->column[i / 3][i % 3] *= -1;
    return determinant < 0;
}

static inline double turned(const gltf_matrix *m, const float *v, int k)
{
    return m->column[0][k] * v[0] + m->column[1][k] * v[1] + m->column[2][k] * v[2];
}

static gltf_matrix skin_matrix(gltf_placement *job, size_t vertex)
{
    const gltf_accessor *slots = job->primitive->slots;
    gltf_matrix sum = {0};
    double total = 0;
    for (int set = 0; set < GLTF_SKIN_SETS; set++) {
        float joints[4] = {0}, weights[4] = {0};
        mote_gltf_read(&slots[GLTF_JOINTS + set], vertex, joints, 4);
        mote_gltf_read(&slots[GLTF_WEIGHTS + set], vertex, weights, 4);
        for (int j = 0; j < 4; j++) {
            if (weights[j] == 0)
                continue;
            if (!(joints[j] >= 0 && (double)joints[j] < job->joint_count)) {
                job->bad_index = true;
                continue;
            }
            total += weights[j];
            for (int i = 0; i < 12; i++)
                sum.column[i / 3][i % 3] += weights[j] * job->joints[(size_t)joints[j]].column[i / 3][i % 3];
        }
    }
    if (total == 0)
        return job->matrix;
    for (int i = 0; i < 12; i++)
        sum.column[i / 3][i % 3] /= total;
    return sum;
}

static inline void read_slot(const gltf_placement *job, int slot, size_t vertex, float *out)
{
    mote_gltf_read(&job->primitive->slots[slot], vertex, out, 4);
    for (size_t t = 0; t < job->target_count; t++) {
        float change[4] = {0};
        mote_gltf_read(&job->targets[t].slots[slot], vertex, change, 4);
        for (int k = 0; k < 4; k++)
            out[k] += job->targets[t].weight * change[k];
    }
}

static void write_normal(const gltf_placement *job, const gltf_matrix *turn, size_t vertex, float *out)
{
    float normal[4] = {0};
    read_slot(job, GLTF_NORMAL, vertex, normal);
    const double n[3] = {turned(turn, normal, 0), turned(turn, normal, 1), turned(turn, normal, 2)};
    const double squared = n[0] * n[0] + n[1] * n[1] + n[2] * n[2], scale = 1 / sqrt(squared);
    for (int k = 0; k < 3; k++)
        out[k] = squared > 0 && squared < INFINITY ? (float)(n[k] * scale) : 0;
}

static void write_color(const gltf_placement *job, size_t vertex, uint8_t *out)
{
    float color[4] = {1, 1, 1, 1};
    read_slot(job, GLTF_COLOR, vertex, color);
    mote_gltf_read(&job->primitive->slots[GLTF_SPLAT_OPACITY], vertex, color + 3, 1);
    out[3] = mote_to_byte(255 * color[3]);
    if (job->primitive->slots[GLTF_SPLAT_COLOR].data) {
        mote_gltf_read(&job->primitive->slots[GLTF_SPLAT_COLOR], vertex, color, 3);
        for (int k = 0; k < 3; k++) {
            const double value = MOTE_CLAMP(mote_splat_color(color[k]), 0, 1);
            out[k] = job->primitive->has_linear_splats
                         ? job->out->to_srgb[(int)(value * GLTF_SRGB_STEPS + 0.5)]
                         : mote_to_byte(255 * value);
        }
        return;
    }
    /* Only triangles have parts to carry a material. */
    const mote_part *part = &job->primitive->material.part;
    for (int k = 0; k < 3; k++) {
        const float value =
            job->primitive->corners < 3 ? color[k] * part->color[k] + part->emissive[k] : color[k];
        out[k] = job->out->to_srgb[(int)(MOTE_CLAMP(value, 0, 1) * GLTF_SRGB_STEPS + 0.5)];
    }
}

static void write_uv(const gltf_placement *job, int map, size_t vertex, float *out)
{
    float uv[4] = {0};
    read_slot(job, GLTF_UV + map, vertex, uv);
    for (int k = 0; k < 2; k++) {
        const float *row = job->primitive->material.uv_matrix[map][k];
        out[k] = row[0] * uv[0] + row[1] * uv[1] + row[2];
    }
}

static void evict(const gltf_placement *job, const gltf_accessor *accessor, size_t begin, size_t end)
{
    if (job->evicts && accessor->data)
        mote_reader_evict(job->in, accessor->data + begin * accessor->stride,
                          accessor->data + (end - 1) * accessor->stride);
}

static void place_vertices(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    gltf_placement *job = context;
    const gltf_primitive *p = job->primitive;
    const gltf_output *out = job->out;
    gltf_matrix matrix = job->matrix, turn;
    normal_matrix(&matrix, &turn);
    for (size_t i = begin; i < end; i++) {
        const size_t vertex = p->unshared ? mote_gltf_corner(p, i / p->corners, i % p->corners) : i;
        const size_t to = out->vertex_count + i;
        if (vertex >= p->slots[GLTF_POSITION].count) {
            job->bad_index = true;
            return;
        }
        if (job->joints) {
            matrix = skin_matrix(job, vertex);
            normal_matrix(&matrix, &turn);
        }
        float position[4] = {0};
        read_slot(job, GLTF_POSITION, vertex, position);
        for (int k = 0; k < 3; k++)
            out->positions[3 * to + k] =
                (float)(turned(&matrix, position, k) + (matrix.column[3][k] - out->origin[k]));
        if (out->normals)
            write_normal(job, &turn, vertex, out->normals + 3 * to);
        if (out->colors)
            write_color(job, vertex, out->colors + 4 * to);
        for (int map = 0; map < GLTF_MAPS; map++)
            if (out->uvs[map])
                write_uv(job, map, vertex, out->uvs[map] + 2 * to);
    }
    for (int slot = 0; slot < GLTF_SLOTS; slot++)
        evict(job, &p->slots[slot], begin, end);
}

static void place_triangles(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    gltf_placement *job = context;
    const gltf_primitive *p = job->primitive;
    gltf_matrix turn;
    const bool mirrored = normal_matrix(job->joints ? job->joints : &job->matrix, &turn);
    uint32_t *out = job->out->indices + 3 * job->out->triangle_count, highest = 0;
    const uint32_t base = (uint32_t)job->out->vertex_count;
    for (size_t i = begin; i < end; i++)
        for (size_t k = 0; k < 3; k++) {
            const uint32_t vertex = p->unshared ? (uint32_t)(3 * i + k) : mote_gltf_corner(p, i, k);
            highest = MOTE_MAX(highest, vertex);
            out[3 * i + (mirrored && k ? 3 - k : k)] = base + vertex;
        }
    if (highest >= p->vertex_count)
        job->bad_index = true;
    if (p->mode == GLTF_TRIANGLES)
        evict(job, &p->indices, 3 * begin, 3 * end);
}

bool mote_gltf_place(gltf *g, gltf_placement *placement)
{
    const gltf_primitive *p = placement->primitive;
    mote_parallel_for(g->in->host, (size_t)p->vertex_count, GRAIN, place_vertices, placement);
    if (p->corners == 3) {
        mote_parallel_for(g->in->host, p->count, GRAIN, place_triangles, placement);
        placement->out->triangle_count += p->count;
    }
    placement->out->vertex_count += (size_t)p->vertex_count;
    return !placement->bad_index ||
           mote_gltf_invalid(g, "a primitive names a vertex or joint that does not exist");
}
