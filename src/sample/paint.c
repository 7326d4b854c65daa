#include "sample/paint.h"

#include "base/shape.h"
#include "sample/parts.h"
#include <string.h>

enum { GRAIN = 4096 };

void mote_srgb_tables_init(const mote_sampling *work, mote_srgb_tables *out)
{
    out->work = work;
    for (int code = 0, step = 0; code < 256; code++) {
        out->linear[code] = mote_srgb_to_linear((float)code / 255);
        const float next = mote_srgb_to_linear(((float)code + 0.5f) / 255) * (MOTE_ENCODING_STEPS - 1);
        for (; step < MOTE_ENCODING_STEPS && (float)step < next; step++)
            out->encoded[step] = (uint8_t)code;
    }
}

/* Everything that varies across a triangle. UVS holds the base texture's, then the emissive one's. */
enum { POSITION, COLOR, UVS, NORMAL, IN_GRID, VALUES };

typedef struct face {
    mote_vector corners[3][VALUES];
    const mote_part *part;
    uint32_t triangle;
    mote_side side;
} face;

typedef struct painting {
    const mote_srgb_tables *tables;
    const mote_light *light;
    const mote_cloud *cloud;
} painting;

static mote_vector linear(const mote_srgb_tables *tables, const uint8_t *color)
{
    return (mote_vector){tables->linear[color[0]], tables->linear[color[1]], tables->linear[color[2]]};
}

static void load_face(const painting *job, uint32_t triangle, face *out)
{
    const mote_mesh *mesh = job->tables->work->mesh;
    const float *emissive_uvs = mesh->emissive_uvs ? mesh->emissive_uvs : mesh->uvs;
    out->triangle = triangle;
    out->part = mote_part_of(mesh, triangle);
    if (job->light)
        mote_light_face(job->light, triangle, &out->side);
    for (size_t corner = 0; corner < 3; corner++) {
        const size_t vertex = mote_mesh_corner(mesh, triangle, corner);
        mote_vector *values = out->corners[corner];
        values[POSITION] = mote_fitted(&job->tables->work->fitted, mesh->positions + 3 * vertex);
        values[COLOR] = mote_load_padded(out->part->color);
        if (mesh->colors)
            values[COLOR] *= linear(job->tables, mesh->colors + 4 * vertex);
        if (emissive_uvs) {
            const float *base = mesh->uvs ? mesh->uvs + 2 * vertex : (float[]){0, 0},
                        *glow = emissive_uvs + 2 * vertex;
            values[UVS] = (mote_vector){base[0], base[1], glow[0], glow[1]};
        }
        if (job->light)
            mote_light_corner(job->light, &out->side, 3 * (size_t)triangle + corner, vertex, values + NORMAL,
                              values + IN_GRID);
    }
}

static uint32_t color_at(const mote_srgb_tables *tables, const mote_part *part, const mote_vector *values)
{
    const mote_vector uvs = values[UVS];
    const mote_vector glow =
        mote_load(part->emissive) * linear(tables, mote_texel(&part->emissive_texture, uvs[2], uvs[3]));
    mote_vector light = values[COLOR] * linear(tables, mote_texel(&part->texture, uvs[0], uvs[1])) + glow;
    /* Clipping each channel would turn a strong coloured glow white. */
    const float brightest = MOTE_MAX(light[0], MOTE_MAX(light[1], light[2]));
    if (brightest > 1)
        light /= brightest;
    const mote_vector step =
        mote_clamp(light, (mote_vector){0}, (mote_vector){1, 1, 1}) * (float)(MOTE_ENCODING_STEPS - 1) + 0.5f;
    return (uint32_t)(tables->encoded[(int)step[0]] | tables->encoded[(int)step[1]] << 8 |
                      tables->encoded[(int)step[2]] << 16);
}

static void paint_range(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const painting *job = context;
    const mote_cloud cloud = *job->cloud;
    face current = {.triangle = MOTE_NONE};
    for (size_t i = begin; i < end; i++) {
        const mote_site site = ((const mote_site *)cloud.positions)[i];
        if (site.triangle != current.triangle)
            load_face(job, site.triangle, &current);
        mote_vector values[VALUES];
        for (int k = 0; k < VALUES; k++)
            values[k] = (1 - site.u - site.v) * current.corners[0][k] + site.u * current.corners[1][k] +
                        site.v * current.corners[2][k];
        mote_store(cloud.positions + 3 * i,
                   mote_clamp(values[POSITION], mote_load(cloud.min), mote_load(cloud.max)));
        uint32_t top = MOTE_OPENNESS_FULL;
        if (job->light) {
            top = mote_light_openness(job->light, &current.side, values[IN_GRID]);
            cloud.normals[i] = mote_pack_normal(values[NORMAL][0], values[NORMAL][1], values[NORMAL][2]);
        }
        if (!mote_reaches_alpha(job->tables->work->mesh, current.part, site, current.part->alpha_unseen))
            top = MOTE_UNSEEN;
        cloud.colors[i] = color_at(job->tables, current.part, values) | top << MOTE_OPENNESS_SHIFT;
    }
}

void mote_paint(const mote_srgb_tables *tables, const mote_light *light, const mote_cloud *cloud)
{
    painting job = {tables, light, cloud};
    mote_parallel_for(tables->work->host, cloud->count, GRAIN, paint_range, &job);
}
