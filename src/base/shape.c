#include "base/shape.h"

#include "base/error.h"
#include "base/maths.h"
#include "base/parallel.h"
#include <math.h>

enum { GRAIN = 1 << 15 };

typedef struct partial {
    float min[3], max[3];
    float zero_if_finite;
    double area;
    bool bad_index;
} partial;

typedef struct measuring {
    const mote_mesh *mesh;
    partial *partials;
} measuring;

static inline void include(partial *sum, const float *point)
{
    for (int k = 0; k < 3; k++) {
        sum->min[k] = MOTE_MIN(point[k], sum->min[k]);
        sum->max[k] = MOTE_MAX(point[k], sum->max[k]);
    }
    sum->zero_if_finite += point[0] * 0 + point[1] * 0 + point[2] * 0;
}

static void measure_range(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const measuring *job = context;
    const mote_mesh *mesh = job->mesh;
    partial sum = {.min = {INFINITY, INFINITY, INFINITY}, .max = {-INFINITY, -INFINITY, -INFINITY}};
    for (size_t i = begin; i < end; i++) {
        if (!mesh->triangle_count) {
            include(&sum, mesh->positions + 3 * i);
            continue;
        }
        const float *corners[3];
        for (size_t k = 0; k < 3; k++) {
            const size_t vertex = mote_mesh_corner(mesh, i, k);
            sum.bad_index |= vertex >= mesh->vertex_count;
            corners[k] = mesh->positions + (sum.bad_index ? 0 : 3 * vertex);
            include(&sum, corners[k]);
        }
        sum.area += mote_triangle_area(corners[0], corners[1], corners[2]);
    }
    job->partials[begin / GRAIN] = sum;
}

static bool parts_cover_triangles(const mote_mesh *mesh)
{
    size_t next = 0;
    for (size_t i = 0; i < mesh->part_count; i++) {
        const mote_part *part = &mesh->parts[i];
        if (part->first_triangle != next || part->triangle_count > mesh->triangle_count - next)
            return false;
        next += part->triangle_count;
    }
    return !mesh->part_count || next == mesh->triangle_count;
}

bool mote_mesh_measure(const mote_host *host, const mote_mesh *mesh, mote_mesh_measures *out,
                       mote_error *error)
{
    if (!mesh->vertex_count || !mesh->positions)
        return mote_fail(error, MOTE_ERROR_FORMAT, "there is no geometry: no triangles and no points");
    if (!parts_cover_triangles(mesh))
        return mote_fail(error, MOTE_ERROR_ARGUMENT, "the parts do not cover the triangles in order");
    const size_t count = mesh->triangle_count ? mesh->triangle_count : mesh->vertex_count;
    const size_t ranges = (count - 1) / GRAIN + 1;
    measuring job = {mesh, mote_alloc(host, ranges, sizeof(partial), error)};
    if (!job.partials)
        return false;
    mote_parallel_for(host, count, GRAIN, measure_range, &job);
    partial all = job.partials[0];
    for (size_t i = 1; i < ranges; i++) {
        include(&all, job.partials[i].min);
        include(&all, job.partials[i].max);
        all.zero_if_finite += job.partials[i].zero_if_finite;
        all.area += job.partials[i].area;
        all.bad_index |= job.partials[i].bad_index;
    }
    mote_free(host, job.partials);
    if (all.bad_index)
        return mote_fail(error, MOTE_ERROR_FORMAT, "a triangle names a vertex past the last of %zu",
                         mesh->vertex_count);
    if (all.zero_if_finite != 0 || !isfinite(mesh->origin[0] + mesh->origin[1] + mesh->origin[2]))
        return mote_fail(error, MOTE_ERROR_FORMAT, "a position is not a finite number");
    for (int k = 0; k < 3; k++) {
        out->min[k] = mesh->origin[k] + all.min[k];
        out->max[k] = mesh->origin[k] + all.max[k];
    }
    out->area = all.area;
    return true;
}
