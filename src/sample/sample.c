#include "sample/sample.h"

#include "base/error.h"
#include "base/maths.h"
#include "base/shape.h"

typedef struct sampler {
    const mote_mesh *mesh;
    mote_cloud *out;
    double offset[3], scale;
    float linear[256];
    uint8_t encoded[4096];
} sampler;

static size_t texel(float at, uint32_t size, mote_wrap wrap)
{
    if (wrap == MOTE_WRAP_MIRROR)
        at = 1 - fabsf(at - 2 * floorf(at / 2) - 1);
    else if (wrap == MOTE_WRAP_REPEAT)
        at -= floorf(at);
    return at > 0 ? (size_t)MOTE_MIN(at * (float)size, (float)size - 1) : 0;
}

static void place(const sampler *s, size_t i, const size_t *corners, const float *weights,
                  const mote_part *part)
{
    const mote_mesh *mesh = s->mesh;
    float position[3] = {0}, normal[3] = {0}, color[3] = {0}, uv[2] = {0}, edges[2][3];
    for (int c = 0; c < 3; c++)
        for (int k = 0; k < 3; k++) {
            position[k] += weights[c] * mesh->positions[3 * corners[c] + k];
            normal[k] += mesh->normals ? weights[c] * mesh->normals[3 * corners[c] + k] : 0;
            color[k] += weights[c] * (mesh->colors ? s->linear[mesh->colors[4 * corners[c] + k]] : 1);
            if (k < 2 && mesh->uvs)
                uv[k] += weights[c] * mesh->uvs[2 * corners[c] + k];
            if (c)
                edges[c - 1][k] = mesh->positions[3 * corners[c] + k] - mesh->positions[3 * corners[0] + k];
        }
    const bool flat = !normal[0] && !normal[1] && !normal[2];
    s->out->colors[i] = (uint32_t)MOTE_OPENNESS_FULL << MOTE_OPENNESS_SHIFT;
    for (int k = 0; k < 3; k++) {
        if (flat)
            normal[k] =
                edges[0][(k + 1) % 3] * edges[1][(k + 2) % 3] - edges[0][(k + 2) % 3] * edges[1][(k + 1) % 3];
        color[k] *= part ? part->color[k] : 1;
        const mote_image *image = part ? part->texture.image : NULL;
        if (image)
            color[k] *=
                s->linear[image
                              ->pixels[4 * (texel(uv[1], image->height, part->texture.wrap_v) * image->width +
                                            texel(uv[0], image->width, part->texture.wrap_u)) +
                                       k]];
        s->out->colors[i] |= (uint32_t)s->encoded[(int)(MOTE_CLAMP(color[k], 0, 1) * 4095 + 0.5f)] << 8 * k;
        const float fitted = (float)((position[k] + s->offset[k]) * s->scale);
        s->out->positions[3 * i + k] = MOTE_CLAMP(fitted, s->out->min[k], s->out->max[k]);
    }
    if (s->out->normals)
        s->out->normals[i] = mote_pack_normal(normal[0], normal[1], normal[2]);
}

static void scatter(const sampler *s, double area, uint32_t seed)
{
    const mote_mesh *mesh = s->mesh;
    const mote_part *part = mesh->part_count ? mesh->parts : NULL;
    double running = 0;
    for (size_t t = 0, i = 0; t < mesh->triangle_count; t++) {
        while (part && t >= part->first_triangle + part->triangle_count)
            part++;
        size_t corners[3];
        double u[3], v[3], square = 0;
        for (size_t k = 0; k < 3; k++)
            corners[k] = mote_mesh_corner(mesh, t, k);
        for (int k = 0; k < 3; k++) {
            u[k] = (double)mesh->positions[3 * corners[1] + k] - mesh->positions[3 * corners[0] + k];
            v[k] = (double)mesh->positions[3 * corners[2] + k] - mesh->positions[3 * corners[0] + k];
        }
        for (int k = 0; k < 3; k++) {
            const double cross = u[k] * v[(k + 1) % 3] - u[(k + 1) % 3] * v[k];
            square += cross * cross;
        }
        running += sqrt(square) / 2;
        const double due = t + 1 == mesh->triangle_count ? INFINITY : running / area * (double)s->out->count;
        for (; i < s->out->count && (double)i + 0.5 < due; i++) {
            const uint32_t bits = mote_hash((uint32_t)i ^ mote_hash(seed + 1));
            const float root = sqrtf(mote_unit_float(bits)), along = mote_unit_float(mote_hash(bits));
            place(s, i, corners, (float[]){1 - root, root * along, root * (1 - along)}, part);
        }
    }
}

bool mote_sample(const mote_host *host, const mote_mesh *mesh, const mote_sample_desc *desc, mote_cloud *out,
                 mote_error *error)
{
    mote_mesh_measures measures;
    *out = (mote_cloud){.count = desc->count, .has_color = mesh->colors || mesh->part_count};
    if (!mote_mesh_measure(host, mesh, &measures, error))
        return false;
    sampler s = {.mesh = mesh, .out = out};
    double side = 0;
    for (int k = 0; k < 3; k++)
        side = MOTE_MAX(side, measures.max[k] - measures.min[k]);
    s.scale = desc->fit == MOTE_FIT_NONE || !side ? 1 : 1 / side;
    for (int k = 0; k < 3; k++) {
        const double anchor = desc->fit == MOTE_FIT_NONE ? 0
                              : desc->fit == MOTE_FIT_FLOOR && k == 1
                                  ? measures.min[k]
                                  : (measures.min[k] + measures.max[k]) / 2;
        s.offset[k] = mesh->origin[k] - anchor;
        out->min[k] = (float)((measures.min[k] - anchor) * s.scale);
        out->max[k] = (float)((measures.max[k] - anchor) * s.scale);
    }
    out->area = measures.area ? (float)(measures.area * s.scale * s.scale) : 1;
    for (int i = 0; i < 256; i++)
        s.linear[i] = mote_srgb_to_linear((float)i / 255);
    for (int i = 0; i < 4096; i++)
        s.encoded[i] = (uint8_t)(mote_linear_to_srgb((float)i / 4095) * 255 + 0.5f);
    const bool surface = measures.area && desc->mode != MOTE_SAMPLE_VERTICES;
    if (!(out->positions = mote_alloc(host, out->count, 3 * sizeof(float), error)) ||
        !(out->colors = mote_alloc(host, out->count, sizeof(uint32_t), error)) ||
        (surface && desc->lit && !(out->normals = mote_alloc(host, out->count, sizeof(uint16_t), error)))) {
        mote_cloud_free(host, out);
        return false;
    }
    if (surface)
        scatter(&s, measures.area, desc->seed);
    for (size_t i = 0; !surface && i < out->count; i++) {
        const size_t vertex = (size_t)((uint64_t)i * mesh->vertex_count / out->count);
        place(&s, i, (size_t[]){vertex, vertex, vertex}, (float[]){1, 0, 0}, NULL);
    }
    return true;
}
