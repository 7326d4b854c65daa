#include "sample/builtin_nets.h"

enum { LAYER = MOTE_FIELD_X * MOTE_FIELD_Z, SIZE = LAYER * MOTE_FIELD_Y, RECENT = 1 << 13 };

_Static_assert(RECENT > LAYER + MOTE_FIELD_X + 1, "a quad's cells must all be recent");

static const int steps[3] = {1, LAYER, MOTE_FIELD_X};

/* Leaves in `crossed` whether the surface passes through the cell whose lowest corner is each sample. */
static size_t find_crossed_cells(const float *restrict field, uint8_t *restrict crossed)
{
    enum { INSIDE = 1, OUTSIDE = 2 };
    for (int i = 0; i < SIZE; i++)
        crossed[i] = field[i] < 0 ? INSIDE : OUTSIDE;
    for (int i = 0; i < SIZE - LAYER; i++)
        crossed[i] |= crossed[i + LAYER];
    size_t count = 0;
    for (int i = 0; i < SIZE - LAYER; i++) {
        crossed[i] = (crossed[i] | crossed[i + 1] | crossed[i + MOTE_FIELD_X] |
                      crossed[i + MOTE_FIELD_X + 1]) == (INSIDE | OUTSIDE);
        count += crossed[i];
    }
    return count;
}

/* The mean of the points where the cell's edges cross the surface, and of the field's slope at them. */
static void place_vertex(const float *field, int cell, float *position, float *normal)
{
    float sum[3] = {0}, slope[3] = {0}, crossings = 0;
    for (int corner = 0; corner < 7; corner++) {
        const float *from =
            field + cell + (corner & 1) + (corner >> 1 & 1) * LAYER + (corner >> 2) * MOTE_FIELD_X;
        for (int axis = 0; axis < 3; axis++) {
            const float *to = from + steps[axis];
            if (corner >> axis & 1 || (*from < 0) == (*to < 0))
                continue;
            const float t = *from / (*from - *to);
            for (int k = 0; k < 3; k++) {
                sum[k] += (float)(corner >> k & 1);
                slope[k] += (1 - t) * (from[steps[k]] - from[-steps[k]]) + t * (to[steps[k]] - to[-steps[k]]);
            }
            sum[axis] += t;
            crossings++;
        }
    }
    const int place[3] = {cell % MOTE_FIELD_X, cell / LAYER, cell % LAYER / MOTE_FIELD_X};
    for (int k = 0; k < 3; k++) {
        position[k] = (float)place[k] + sum[k] / crossings;
        normal[k] = slope[k];
    }
    mote_builtin_normalize(normal);
}

/* A crossed edge gets a quad that joins the four cells round it, of which `cell` is the last. */
static void join_cells(const float *field, int cell, const uint16_t *vertices, mote_builder *builder)
{
    const bool inside = field[cell] < 0;
    for (int axis = 0; axis < 3; axis++) {
        if (inside == (field[cell + steps[axis]] < 0))
            continue;
        const int first = steps[(axis + 2 - inside) % 3], second = steps[(axis + 1 + inside) % 3];
        mote_builder_quad(builder, vertices[cell % RECENT], vertices[(cell - first) % RECENT],
                          vertices[(cell - first - second) % RECENT], vertices[(cell - second) % RECENT]);
    }
}

bool mote_builtin_net(const float *field, mote_builder *builder, mote_shape *out, mote_error *error)
{
    uint16_t *vertices = mote_alloc_zero(out->arena.host, 1, RECENT * sizeof *vertices + SIZE, error);
    if (!vertices)
        return false;
    uint8_t *crossed = (uint8_t *)(vertices + RECENT);
    const size_t count = find_crossed_cells(field, crossed);
    const bool ok = mote_builder_start(builder, out, count, 3 * count, error);
    for (int cell = 0, vertex = 0; ok && (size_t)vertex < count; cell++) {
        if (!crossed[cell])
            continue;
        place_vertex(field, cell, builder->positions + 3 * vertex, builder->normals + 3 * vertex);
        vertices[cell % RECENT] = (uint16_t)vertex++;
        join_cells(field, cell, vertices, builder);
    }
    mote_free(out->arena.host, vertices);
    return ok;
}
