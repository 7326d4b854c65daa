/* A level plane or thin slab that the subject stands on, and that reaches well beyond it. */
#include "read/subject.h"

enum { X, Y, Z };

/* In widths of the whole mesh. */
#define RIM 0.02f
#define THICKEST 0.025f

/* The heights of the triangles at the mesh's outer edge. False as soon as they are not level. */
static bool measure_rim(const mote_mesh *mesh, const mote_box *bounds, mote_box *rim, bool *blended)
{
    const float width = bounds->high[X] - bounds->low[X], depth = bounds->high[Z] - bounds->low[Z];
    const mote_part *part = mesh->parts;
    *rim = MOTE_EMPTY_BOX;
    *blended = mesh->part_count;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        const mote_box own = mote_element_box(mesh, i);
        if (own.low[X] > bounds->low[X] + RIM * width && own.high[X] < bounds->high[X] - RIM * width &&
            own.low[Z] > bounds->low[Z] + RIM * depth && own.high[Z] < bounds->high[Z] - RIM * depth)
            continue;
        while (mesh->part_count && i >= part->first_triangle + part->triangle_count)
            part++;
        *blended = *blended && part->alpha_unseen > 0;
        mote_box_add(rim, &own);
        if (rim->high[Y] - rim->low[Y] > THICKEST * MOTE_MAX(width, depth))
            return false;
    }
    return true;
}

static uint32_t root_of(uint32_t *parents, uint32_t vertex)
{
    while (parents[vertex] != vertex)
        vertex = parents[vertex] = parents[parents[vertex]];
    return vertex;
}

enum { RISES = 1, REACHES_OUT = 2 };

/* The ground is the connected pieces that stay low and reach past `above`. So the subject keeps its own
 * underside, and a landscape its plains. */
static bool mark_ground(const mote_reader *in, float level, const mote_box *above, uint8_t **dropped)
{
    const mote_mesh *mesh = in->mesh;
    uint32_t *parents = mote_alloc(in->host, mesh->vertex_count, sizeof *parents + 1, in->error);
    uint8_t *flags = parents ? mote_alloc(in->host, mesh->triangle_count, 1, in->error) : NULL;
    if (!flags) {
        mote_free(in->host, parents);
        return false;
    }
    uint8_t *traits = (uint8_t *)(parents + mesh->vertex_count);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        parents[i] = i;
        traits[i] = 0;
    }
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++)
        parents[root_of(parents, mesh->indices[i])] = root_of(parents, mesh->indices[i - i % 3]);
    const float margin = 0.02f * mote_box_longest(above);
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++) {
        const float *p = mesh->positions + 3 * (size_t)mesh->indices[i];
        const bool outside = p[X] < above->low[X] - margin || p[X] > above->high[X] + margin ||
                             p[Z] < above->low[Z] - margin || p[Z] > above->high[Z] + margin;
        traits[root_of(parents, mesh->indices[i])] |=
            (p[Y] > level ? RISES : 0) | (outside ? REACHES_OUT : 0);
    }
    bool any = false;
    for (size_t i = 0; i < mesh->triangle_count; i++)
        any |= flags[i] = traits[root_of(parents, mesh->indices[3 * i])] == REACHES_OUT;
    mote_free(in->host, parents);
    if (any)
        *dropped = flags;
    else
        mote_free(in->host, flags);
    return true;
}

bool mote_find_ground(const mote_reader *in, const mote_box *bounds, uint8_t **dropped)
{
    const mote_mesh *mesh = in->mesh;
    mote_box rim, above = MOTE_EMPTY_BOX;
    bool is_shadow;
    /* What is to be printed has no scenery: its plate is part of it. */
    if (!mesh->triangle_count || !mesh->indices || in->declares_z_up ||
        !measure_rim(mesh, bounds, &rim, &is_shadow))
        return true;
    const float level = rim.high[Y] + 1e-5f * mote_box_longest(bounds);
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        const mote_box own = mote_element_box(mesh, i);
        if (own.high[Y] > level)
            mote_box_add(&above, &own);
    }
    const float height = above.high[Y] - level;
    const float footprint = (above.high[X] - above.low[X]) * (above.high[Z] - above.low[Z]) /
                            ((bounds->high[X] - bounds->low[X]) * (bounds->high[Z] - bounds->low[Z]));
    /* Not a relief on a plaque, nor a planet in its rings. */
    const bool stands = height > 0.08f * mote_box_longest(&above) &&
                        height > 2 * (rim.high[Y] - rim.low[Y]) && rim.low[Y] - above.low[Y] < 0.3f * height;
    return !stands || !(footprint < (is_shadow ? 0.9f : 0.36f)) || mark_ground(in, level, &above, dropped);
}
