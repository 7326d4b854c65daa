#include "sample/builtin_parts.h"

#include "base/maths.h"
#include <math.h>

void mote_palette_color(const mote_palette palette, float tone, uint8_t rgba[4])
{
    const float place = MOTE_CLAMP(3 * tone, 0, 2.999f);
    const int stop = (int)place;
    for (int k = 0; k < 3; k++) {
        const float low = palette[stop][k], high = palette[stop + 1][k];
        rgba[k] = (uint8_t)(low + (high - low) * (place - (float)stop));
    }
    rgba[3] = 255;
}

void mote_builtin_normalize(float vector[3])
{
    const float scale = 1 / sqrtf(vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2]);
    for (int k = 0; k < 3; k++)
        vector[k] *= scale;
}

bool mote_builder_start(mote_builder *builder, mote_shape *shape, size_t vertices, size_t quads,
                        mote_error *error)
{
    mote_arena *arena = &shape->arena;
    *builder = (mote_builder){.mesh = &shape->mesh};
    builder->positions = mote_arena_alloc(arena, vertices, 3 * sizeof(float), error);
    builder->colors = mote_arena_alloc(arena, vertices, 4, error);
    if (quads) {
        builder->normals = mote_arena_alloc(arena, vertices, 3 * sizeof(float), error);
        builder->indices = mote_arena_alloc(arena, quads, 6 * sizeof(uint32_t), error);
    }
    shape->mesh = (mote_mesh){.vertex_count = vertices,
                              .positions = builder->positions,
                              .normals = builder->normals,
                              .colors = builder->colors,
                              .indices = builder->indices};
    return builder->positions && builder->colors && (!quads || (builder->normals && builder->indices));
}

static void add_triangle(mote_builder *builder, uint32_t a, uint32_t b, uint32_t c)
{
    if (a == b || b == c || c == a)
        return;
    uint32_t *corners = builder->indices + 3 * builder->mesh->triangle_count++;
    corners[0] = a;
    corners[1] = b;
    corners[2] = c;
}

void mote_builder_quad(mote_builder *builder, uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    add_triangle(builder, a, b, c);
    add_triangle(builder, a, c, d);
}
