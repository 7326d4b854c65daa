/* One triangle of a model: where a pixel lies in it, and what its maps hold there. */
#ifndef MOTE_RENDER_CPU_TRIANGLE_H
#define MOTE_RENDER_CPU_TRIANGLE_H

#include "motion/order_texel.h"
#include "render/cpu/lanes.h"
#include "render/cpu/models.h"
#include <string.h>

#include "motion/prelude.h"
#include "motion/shared/order_map.glsl.h"
#include "render/shared/model.glsl.h"
#include "render/shared/studio.glsl.h"

/* The order map, if this end of the moment erodes by one. */
static inline const void *turns_of(const mote_moment *moment)
{
    return moment->uniforms.model.front.mapped ? moment->order->turns : NULL;
}

/* A loop for each kind of front, since a vector would work out both. */
FN void find_turns(const Uniforms *restrict u, const void *turns, const float *x, const float *y,
                   const float *z, size_t count, float *restrict out)
{
    if (turns) {
        for (size_t i = 0; i < count; i++)
            out[i] = mapped_turn(turns, u->model.front, vec3(x[i], y[i], z[i]));
        return;
    }
    MOTE_LONG_VECTOR_LOOP(2)
    for (size_t i = 0; i < count; i++)
        out[i] = model_turn(u, vec3(x[i], y[i], z[i]));
}

typedef struct triangle {
    const mote_model_vertex *vertices[3], *bound[3]; /* as they are now, and in the bind pose */
    mote_corner corners[3];
    /* The weights of the second and third corners on the picture, for each pixel right of and below the
     * first. */
    float second_x, second_y, third_x, third_y;
    float twice_area; /* below 0 if it faces the camera */
} triangle;

FN float twice_area_of(mote_corner a, mote_corner b, mote_corner c)
{
    return (b.x - a.x) * (c.y - a.y) - (c.x - a.x) * (b.y - a.y);
}

FN triangle triangle_of(const mote_seen_model *seen, uint32_t index)
{
    const uint32_t *indices = mote_model_indices(seen->model) + 3 * (size_t)index;
    const mote_model_vertex *vertices = seen->vertices, *bound = mote_model_vertices(seen->model);
    const mote_corner a = seen->corners[indices[0]], b = seen->corners[indices[1]],
                      c = seen->corners[indices[2]];
    const float area = twice_area_of(a, b, c), inverse = 1 / area;
    return (triangle){.vertices = {vertices + indices[0], vertices + indices[1], vertices + indices[2]},
                      .bound = {bound + indices[0], bound + indices[1], bound + indices[2]},
                      .corners = {a, b, c},
                      .second_x = (c.y - a.y) * inverse,
                      .second_y = (a.x - c.x) * inverse,
                      .third_x = (a.y - b.y) * inverse,
                      .third_y = (b.x - a.x) * inverse,
                      .twice_area = area};
}

/* The weights of the second and third corners in space. */
FN void weights_at(const triangle *t, float x, float y, float *second, float *third)
{
    const float dx = x - t->corners[0].x, dy = y - t->corners[0].y;
    const float b = t->second_x * dx + t->second_y * dy, c = t->third_x * dx + t->third_y * dy;
    const float far_b = b * t->corners[1].per_depth, far_c = c * t->corners[2].per_depth;
    const float share = 1 / ((1 - b - c) * t->corners[0].per_depth + far_b + far_c);
    *second = far_b * share;
    *third = far_c * share;
}

/* Four floats of a vertex, from the one named. */
#define BLENDED(vertices, member, second, third)                                                             \
    (*(const floats4 *)(vertices)[0]->member * (1 - (second) - (third)) +                                    \
     *(const floats4 *)(vertices)[1]->member * (second) + *(const floats4 *)(vertices)[2]->member * (third))

FN const mote_model_part *part_of(const mote_model *model, uint32_t index)
{
    const mote_model_part *parts = mote_model_parts(model);
    size_t low = 0;
    for (size_t high = model->part_count; high - low > 1;) {
        const size_t middle = low + (high - low) / 2;
        *(parts[middle].first_triangle <= index ? &low : &high) = middle;
    }
    return parts + low;
}

/* A map as one triangle reads it. */
typedef struct map_reader {
    const mote_model_map *map; /* NULL for none */
    const uint32_t *texels;
    float texels_a_pixel, level;
} map_reader;

FN map_reader reader_of(const mote_model *model, const triangle *t, int32_t index, bool is_emissive)
{
    if (index == MOTE_NO_MAP)
        return (map_reader){0};
    const mote_model_map *map = mote_model_maps(model) + index;
    const float *a = is_emissive ? t->vertices[0]->emissive_uv : t->vertices[0]->uv,
                *b = is_emissive ? t->vertices[1]->emissive_uv : t->vertices[1]->uv,
                *c = is_emissive ? t->vertices[2]->emissive_uv : t->vertices[2]->uv;
    const float area = (b[0] - a[0]) * (c[1] - a[1]) - (c[0] - a[0]) * (b[1] - a[1]);
    const float texels = abs(area / t->twice_area) * (float)map->width * (float)map->height;
    const float level = texels > 1 ? min(map_level(min(texels, 1e12f)), (float)(map->level_count - 1)) : 0;
    return (map_reader){map, mote_model_texels(model), texels, level};
}

static inline uint32_t wrapped(int32_t at, int32_t side, uint32_t wrap)
{
    if (wrap == MOTE_WRAP_CLAMP)
        return (uint32_t)MOTE_CLAMP(at, 0, side - 1);
    const int32_t period = wrap == MOTE_WRAP_MIRROR ? 2 * side : side,
                  within = (at % period + period) % period;
    return (uint32_t)(within < side ? within : period - 1 - within);
}

FN floats4 widened_texel(uint32_t texel)
{
    typedef uint8_t bytes4 __attribute__((vector_size(4)));
    bytes4 bytes;
    memcpy(&bytes, &texel, sizeof bytes);
    return __builtin_convertvector(__builtin_convertvector(bytes, ints4), floats4);
}

FN floats4 read_level(const map_reader *reader, uint32_t level, float u, float v)
{
    /* Past this, a float has no fraction to blend by. */
    enum { FAR = 1 << 22 };
    const mote_model_map *map = reader->map;
    const int32_t width = (int32_t)mote_map_side(map->width, level),
                  height = (int32_t)mote_map_side(map->height, level);
    const float x = clamp(u * (float)width - 0.5f, 1 - FAR, FAR),
                y = clamp(v * (float)height - 0.5f, 1 - FAR, FAR);
    const int32_t column = (int32_t)x - (x < (float)(int32_t)x), row = (int32_t)y - (y < (float)(int32_t)y);
    const float across = x - (float)column, down = y - (float)row;
    uint32_t left = (uint32_t)column, right = left + 1, top = (uint32_t)row, bottom = top + 1;
    if (left >= (uint32_t)width - 1 || top >= (uint32_t)height - 1) {
        left = wrapped(column, width, map->wrap_u);
        right = wrapped(column + 1, width, map->wrap_u);
        top = wrapped(row, height, map->wrap_v);
        bottom = wrapped(row + 1, height, map->wrap_v);
    }
    const uint32_t *texels = reader->texels + map->first_texel[level];
    const uint32_t *upper = texels + top * (size_t)width, *lower = texels + bottom * (size_t)width;
    return ((widened_texel(upper[left]) * (1 - across) + widened_texel(upper[right]) * across) * (1 - down) +
            (widened_texel(lower[left]) * (1 - across) + widened_texel(lower[right]) * across) * down) *
           (1.0f / 255);
}

/* White where there is no map. */
FN floats4 read_map(const map_reader *reader, float u, float v)
{
    if (!reader->map)
        return (floats4){1, 1, 1, 1};
    const uint32_t level = (uint32_t)reader->level;
    const float further = reader->level - (float)level;
    const floats4 own = read_level(reader, level, u, v);
    if (!(further > 0))
        return own;
    return own * (1 - further) + read_level(reader, level + 1, u, v) * further;
}

#endif
