#include "read/subject.h"

#include <string.h>

void mote_box_add(mote_box *box, const mote_box *other)
{
    for (int k = 0; k < 3; k++) {
        box->low[k] = MOTE_MIN(box->low[k], other->low[k]);
        box->high[k] = MOTE_MAX(box->high[k], other->high[k]);
    }
}

float mote_box_longest(const mote_box *box)
{
    return MOTE_MAX(box->high[0] - box->low[0],
                    MOTE_MAX(box->high[1] - box->low[1], box->high[2] - box->low[2]));
}

mote_box mote_element_box(const mote_mesh *mesh, size_t element)
{
    mote_box box = MOTE_EMPTY_BOX;
    for (size_t corner = 0; corner < (mesh->triangle_count ? 3 : 1); corner++) {
        const float *p =
            mesh->positions + 3 * (mesh->triangle_count ? mote_mesh_corner(mesh, element, corner) : element);
        mote_box_add(&box, &(mote_box){{p[0], p[1], p[2]}, {p[0], p[1], p[2]}});
    }
    return box;
}

/* Closes the gaps in an array that has `size` bytes for each element. */
static size_t close_gaps(const void *array, size_t size, const uint8_t *dropped, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; array && i < count; i++)
        if (!dropped[i])
            memmove((char *)array + size * kept++, (const char *)array + size * i, size);
    return kept;
}

/* Returns how many went. */
static size_t drop(mote_mesh *mesh, const uint8_t *dropped)
{
    const size_t count = mote_element_count(mesh), corners = mesh->triangle_count ? 3 : 1;
    size_t kept = close_gaps(mesh->indices, 3 * sizeof(uint32_t), dropped, count);
    if (!mesh->indices) {
        kept = close_gaps(mesh->positions, corners * 3 * sizeof(float), dropped, count);
        close_gaps(mesh->normals, corners * 3 * sizeof(float), dropped, count);
        close_gaps(mesh->uvs, corners * 2 * sizeof(float), dropped, count);
        close_gaps(mesh->emissive_uvs, corners * 2 * sizeof(float), dropped, count);
        close_gaps(mesh->colors, corners * 4, dropped, count);
        mesh->vertex_count = corners * kept;
    }
    mesh->triangle_count = mesh->triangle_count ? kept : 0;
    mote_part *parts = (mote_part *)mesh->parts;
    size_t part_count = 0, first = 0;
    for (size_t i = 0; i < mesh->part_count; i++) {
        mote_part part = parts[i];
        for (size_t k = 0; k < parts[i].triangle_count; k++)
            part.triangle_count -= dropped[parts[i].first_triangle + k];
        part.first_triangle = first;
        first += part.triangle_count;
        if (part.triangle_count)
            parts[part_count++] = part;
    }
    mesh->part_count = part_count;
    return count - kept;
}

/* Each splat stays with a chance that is its opacity, so that particles go where the scan shows. */
static bool drop_unseen_splats(mote_reader *in)
{
    mote_mesh *mesh = in->mesh;
    const uint8_t peak = mote_peak_alpha(&(mote_image){(uint32_t)mesh->vertex_count, 1, mesh->colors});
    uint8_t *dropped = mote_alloc(in->host, mesh->vertex_count, 1, in->error);
    if (!dropped)
        return false;
    for (size_t i = 0; i < mesh->vertex_count; i++)
        dropped[i] =
            (float)mesh->colors[4 * i + 3] < (1 - mote_unit_float(mote_hash((uint32_t)i))) * (float)peak;
    const size_t count = drop(mesh, dropped);
    mote_free(in->host, dropped);
    if (count > mesh->vertex_count / 20)
        mote_read_warn(in->desc, "left out %zu faint splats; cleanup=none keeps everything", count);
    return true;
}

static bool measure(const mote_reader *in, mote_box *bounds)
{
    mote_mesh_measures measures;
    if (!mote_mesh_measure(in->host, in->mesh, &measures, in->error))
        return false;
    for (int k = 0; k < 3; k++) {
        bounds->low[k] = (float)(measures.min[k] - in->mesh->origin[k]);
        bounds->high[k] = (float)(measures.max[k] - in->mesh->origin[k]);
    }
    return true;
}

/* Keeps `bounds` up to date, and adds to `count`. */
static bool drop_found(mote_reader *in, mote_clutter_finder *find, mote_box *bounds, size_t *count)
{
    uint8_t *dropped = NULL;
    if (!find(in, bounds, &dropped))
        return false;
    if (!dropped)
        return true;
    *count += drop(in->mesh, dropped);
    mote_free(in->host, dropped);
    return measure(in, bounds);
}

bool mote_keep_subject(mote_reader *in)
{
    const bool points = !in->mesh->triangle_count;
    mote_box bounds;
    size_t strays = 0, ground = 0;
    /* What is far off in a bind pose may not be so for long, and a rig counts on the vertices' order. */
    const bool moves = in->shape->rig;
    if (moves && points)
        return true;
    if ((points && in->has_opacity && in->mesh->colors && !drop_unseen_splats(in)) || !measure(in, &bounds) ||
        (!moves && !drop_found(in, mote_find_strays, &bounds, &strays)) ||
        !drop_found(in, mote_find_ground, &bounds, &ground) ||
        (ground && !moves && !drop_found(in, mote_find_strays, &bounds, &strays)))
        return false;
    if (ground)
        mote_read_warn(in->desc,
                       "left out the ground or shadow plane under it; cleanup=none keeps everything");
    if (strays)
        mote_read_warn(in->desc, "left out %zu far-off %s%s; cleanup=none keeps everything", strays,
                       points ? "point" : "triangle", strays == 1 ? "" : "s");
    return true;
}
