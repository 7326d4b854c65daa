#include "sample/paint.h"

#include "base/shape.h"
#include "sample/light.h"
#include <string.h>

enum { GRAIN = 4096 };

void mote_palette_init(const mote_sampling *work, mote_palette *out)
{
    out->work = work;
    for (int code = 0, step = 0; code < 256; code++) {
        out->linear[code] = mote_srgb_to_linear((float)code / 255);
        const float next = mote_srgb_to_linear(((float)code + 0.5f) / 255) * (MOTE_ENCODING_STEPS - 1);
        for (; step < MOTE_ENCODING_STEPS && (float)step < next; step++)
            out->encoded[step] = (uint8_t)code;
    }
}

const mote_part *mote_part_of(const mote_mesh *mesh, size_t triangle)
{
    static const mote_part plain = {.color = {1, 1, 1, 1}};
    size_t low = 0;
    for (size_t high = mesh->part_count; high - low > 1;) {
        const size_t middle = low + (high - low) / 2;
        *(mesh->parts[middle].first_triangle <= triangle ? &low : &high) = middle;
    }
    return mesh->part_count ? mesh->parts + low : &plain;
}

bool mote_mesh_has_color(const mote_mesh *mesh)
{
    bool found = mesh->colors;
    for (size_t i = 0; i < mesh->part_count; i++)
        found |=
            mesh->parts[i].texture.image ||
            mesh->parts[i].emissive[0] + mesh->parts[i].emissive[1] + mesh->parts[i].emissive[2] > 0 ||
            MOTE_MIN(MOTE_MIN(mesh->parts[i].color[0], mesh->parts[i].color[1]), mesh->parts[i].color[2]) < 1;
    return found;
}

static size_t texel_index(float at, uint32_t size, mote_wrap wrap)
{
    if (wrap == MOTE_WRAP_MIRROR)
        at = 1 - fabsf(at - 2 * floorf(at / 2) - 1);
    else if (wrap == MOTE_WRAP_REPEAT && !(at >= 0 && at <= 1))
        at -= floorf(at);
    return at > 0 ? MOTE_MIN((uint32_t)(MOTE_MIN(at, 1) * (float)size), size - 1) : 0;
}

/* The nearest texel: blending would bleed the colour of cut-out ones into the edge. */
static const uint8_t *texel(const mote_texture *texture, float u, float v)
{
    static const uint8_t white[4] = {255, 255, 255, 255};
    const mote_image *image = texture->image;
    if (!image || !image->width || !image->height)
        return white;
    return image->pixels + 4 * (texel_index(v, image->height, texture->wrap_v) * image->width +
                                texel_index(u, image->width, texture->wrap_u));
}

static bool reaches_alpha(const mote_mesh *mesh, const mote_part *part, mote_site site, float least)
{
    if (!(least > 0))
        return true;
    const float weights[3] = {1 - site.u - site.v, site.u, site.v};
    float uv[2] = {0}, alpha = mesh->colors ? 0 : 255;
    for (size_t corner = 0; corner < 3; corner++) {
        const size_t vertex = mote_mesh_corner(mesh, site.triangle, corner);
        for (size_t k = 0; k < 2 && mesh->uvs; k++)
            uv[k] += weights[corner] * mesh->uvs[2 * vertex + k];
        alpha += mesh->colors ? weights[corner] * (float)mesh->colors[4 * vertex + 3] : 0;
    }
    /* The half keeps rounding from cutting out what is exactly at the cutoff. */
    return part->color[3] * alpha * (float)texel(&part->texture, uv[0], uv[1])[3] + 0.5f >= least * 255 * 255;
}

bool mote_site_is_solid(const mote_mesh *mesh, const mote_part *part, mote_site site)
{
    return reaches_alpha(mesh, part, site, part->alpha_cutoff);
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
    const mote_palette *palette;
    const mote_light *light;
    const mote_cloud *cloud;
} painting;

static mote_vector linear(const mote_palette *palette, const uint8_t *color)
{
    return (mote_vector){palette->linear[color[0]], palette->linear[color[1]], palette->linear[color[2]]};
}

static void load_face(const painting *job, uint32_t triangle, face *out)
{
    const mote_mesh *mesh = job->palette->work->mesh;
    const float *emissive_uvs = mesh->emissive_uvs ? mesh->emissive_uvs : mesh->uvs;
    out->triangle = triangle;
    out->part = mote_part_of(mesh, triangle);
    if (job->light)
        mote_light_face(job->light, triangle, &out->side);
    for (size_t corner = 0; corner < 3; corner++) {
        const size_t vertex = mote_mesh_corner(mesh, triangle, corner);
        mote_vector *values = out->corners[corner];
        values[POSITION] = mote_to_frame(&job->palette->work->fitted, mesh->positions + 3 * vertex);
        values[COLOR] = mote_load_padded(out->part->color);
        if (mesh->colors)
            values[COLOR] *= linear(job->palette, mesh->colors + 4 * vertex);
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

static uint32_t color_at(const mote_palette *palette, const mote_part *part, const mote_vector *values)
{
    const mote_vector uvs = values[UVS];
    const mote_vector glow =
        mote_load(part->emissive) * linear(palette, texel(&part->emissive_texture, uvs[2], uvs[3]));
    mote_vector light = values[COLOR] * linear(palette, texel(&part->texture, uvs[0], uvs[1])) + glow;
    /* Clipping each channel would turn a strong coloured glow white. */
    const float brightest = MOTE_MAX(light[0], MOTE_MAX(light[1], light[2]));
    if (brightest > 1)
        light /= brightest;
    const mote_vector step =
        mote_clamp(light, (mote_vector){0}, (mote_vector){1, 1, 1}) * (float)(MOTE_ENCODING_STEPS - 1) + 0.5f;
    return (uint32_t)(palette->encoded[(int)step[0]] | palette->encoded[(int)step[1]] << 8 |
                      palette->encoded[(int)step[2]] << 16);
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
        if (!reaches_alpha(job->palette->work->mesh, current.part, site, current.part->alpha_unseen))
            top = MOTE_UNSEEN;
        cloud.colors[i] = color_at(job->palette, current.part, values) | top << MOTE_OPENNESS_SHIFT;
    }
}

void mote_paint(const mote_palette *palette, const mote_light *light, const mote_cloud *cloud)
{
    painting job = {palette, light, cloud};
    mote_parallel_for(palette->work->host, cloud->count, GRAIN, paint_range, &job);
}
