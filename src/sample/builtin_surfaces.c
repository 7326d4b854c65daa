/* The sphere, torus, knot and cube, as grids over (u, v). */
#include "base/maths.h"
#include "sample/builtin_parts.h"

typedef struct grid {
    uint16_t patches, columns, rows; /* of vertices */
    bool wraps_u, wraps_v;
    mote_palette palette;
} grid;

static const grid grids[] = {
    [MOTE_SPHERE] =
        {1, 128, 65, true, false, {{214, 64, 240}, {104, 84, 255}, {32, 160, 255}, {110, 250, 240}}},
    [MOTE_TORUS] =
        {1, 160, 64, true, true, {{120, 70, 255}, {226, 56, 214}, {255, 84, 130}, {255, 184, 110}}},
    [MOTE_KNOT] = {1, 480, 32, true, true, {{30, 224, 232}, {96, 110, 255}, {255, 76, 164}, {255, 196, 76}}},
    [MOTE_CUBE] = {6, 17, 17, false, false, {{24, 130, 255}, {10, 200, 200}, {60, 232, 130}, {226, 250, 96}}},
};

/* Angles here are in turns. */
static float sine(float turns)
{
    return (float)mote_sin(2 * MOTE_PI * turns);
}

static float cosine(float turns)
{
    return sine(turns + 0.25f);
}

/* A point on a tube round a circle run twice, which a backward circle of radius `knotting` ties into a
 * trefoil. With none, and u halved, it is a torus. */
static void tube(float u, float v, float knotting, float radius, float *position, float *normal)
{
    const float center[3] = {sine(2 * u) + knotting * sine(u), cosine(2 * u) - knotting * cosine(u),
                             -0.9f * knotting * sine(3 * u)};
    float onward[3] = {2 * cosine(2 * u) + knotting * cosine(u), knotting * sine(u) - 2 * sine(2 * u),
                       -2.7f * knotting * cosine(3 * u)};
    mote_builtin_normalize(onward);
    float outward[3] = {-onward[1], onward[0], 0};
    mote_builtin_normalize(outward);
    const float cos_v = cosine(v), sin_v = sine(v);
    for (int k = 0; k < 3; k++) {
        const int a = (k + 1) % 3, b = (k + 2) % 3;
        normal[k] = outward[k] * cos_v + (outward[a] * onward[b] - outward[b] * onward[a]) * sin_v;
        position[k] = center[k] + radius * normal[k];
    }
}

static void cube_face(uint32_t face, float u, float v, float *position, float *normal)
{
    const float side = face < 3 ? 1 : -1;
    const float place[3] = {side, side * (2 * u - 1), 2 * v - 1};
    for (uint32_t k = 0; k < 3; k++) {
        position[(face + k) % 3] = place[k];
        normal[(face + k) % 3] = k ? 0 : side;
    }
}

/* Returns the point's place in the palette. */
static float surface_point(mote_surface surface, uint32_t patch, float u, float v, float *position,
                           float *normal)
{
    if (surface == MOTE_KNOT) {
        tube(u, v, -0.5f, 0.26f, position, normal);
        return 0.5f + 0.5f * cosine(u);
    }
    if (surface == MOTE_TORUS) {
        tube(u / 2, v, 0, 0.38f, position, normal);
        /* Leaning back, it shows both its hole and its roundness. */
        mote_builtin_turn(position, 2, 1, 0.8f, 0.6f);
        mote_builtin_turn(normal, 2, 1, 0.8f, 0.6f);
    } else if (surface == MOTE_CUBE) {
        cube_face(patch, u, v, position, normal);
    } else {
        const float ring = sine(v / 2);
        position[0] = normal[0] = ring * sine(u);
        position[1] = normal[1] = -cosine(v / 2);
        position[2] = normal[2] = ring * cosine(u);
    }
    return 0.5f + (surface == MOTE_SPHERE ? 0.46f : 0.34f) * position[1] - 0.2f * position[0];
}

static uint32_t vertex_at(mote_surface surface, uint32_t patch, uint32_t column, uint32_t row)
{
    const grid *layout = &grids[surface];
    const uint32_t index =
        (patch * layout->rows + row % layout->rows) * layout->columns + column % layout->columns;
    if (surface != MOTE_SPHERE)
        return index;
    /* Its first and last rows are each one vertex, a pole. */
    const uint32_t first = layout->columns - 1u, last = (layout->rows - 1u) * layout->columns;
    return MOTE_CLAMP(index, first, last) - first;
}

bool mote_builtin_surface(mote_surface surface, mote_shape *out, mote_error *error)
{
    const grid *layout = &grids[surface];
    const uint32_t across = layout->columns - !layout->wraps_u, along = layout->rows - !layout->wraps_v;
    const uint32_t last = vertex_at(surface, layout->patches - 1u, layout->columns - 1u, layout->rows - 1u);
    mote_builder builder;
    if (!mote_builder_start(&builder, out, last + 1, layout->patches * across * along, error))
        return false;
    for (uint32_t patch = 0; patch < layout->patches; patch++)
        for (uint32_t row = 0; row < layout->rows; row++)
            for (uint32_t column = 0; column < layout->columns; column++) {
                const uint32_t i = vertex_at(surface, patch, column, row);
                const float tone =
                    surface_point(surface, patch, (float)column / (float)across, (float)row / (float)along,
                                  builder.positions + 3 * i, builder.normals + 3 * i);
                mote_palette_color(layout->palette, tone, builder.colors + 4 * i);
                if (column < across && row < along)
                    mote_builder_quad(&builder, i, vertex_at(surface, patch, column + 1, row),
                                      vertex_at(surface, patch, column + 1, row + 1),
                                      vertex_at(surface, patch, column, row + 1));
            }
    return true;
}
