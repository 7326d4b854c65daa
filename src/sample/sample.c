#include "sample/sample.h"

#include "base/shape.h"
#include "rig/bounds.h"
#include "sample/light.h"
#include "sample/model.h"
#include "sample/parts.h"
#include "sample/points.h"
#include "sample/relax.h"
#include "sample/riders.h"
#include "sample/sky.h"
#include "sample/volume.h"
#include <float.h>
#include <string.h>

enum { GRAIN = 1 << 14 };

static double longest_side(const mote_mesh_measures *box)
{
    return MOTE_MAX(MOTE_MAX(box->max[0] - box->min[0], box->max[1] - box->min[1]),
                    box->max[2] - box->min[2]);
}

static bool fit(mote_sampling *work)
{
    const mote_mesh *mesh = work->mesh;
    const mote_fit how = work->desc->fit;
    mote_mesh_measures measures;
    if (!mote_mesh_measure(work->host, mesh, &measures, work->error))
        return false;
    mote_mesh_measures moving = measures;
    if (work->desc->rig)
        mote_rig_bounds(work->desc->rig, mesh, moving.min, moving.max);
    work->unit.scale = longest_side(&measures) ? 1 / longest_side(&measures) : 1;
    work->fitted.scale = (how == MOTE_FIT_NONE || !longest_side(&moving) ? 1 : 1 / longest_side(&moving)) *
                         (work->desc->scale ? work->desc->scale : 1);
    for (int k = 0; k < 3; k++) {
        const double low = measures.min[k] - mesh->origin[k], high = measures.max[k] - mesh->origin[k];
        const double lowest = moving.min[k] - mesh->origin[k], highest = moving.max[k] - mesh->origin[k];
        work->unit.offset[k] = -(low + high) / 2;
        work->fitted.offset[k] = how == MOTE_FIT_NONE              ? mesh->origin[k]
                                 : how == MOTE_FIT_FLOOR && k == 1 ? -lowest
                                                                   : -(lowest + highest) / 2;
        work->fitted.offset[k] += work->desc->offset[k] / work->fitted.scale;
        work->out->offset[k] = work->fitted.offset[k];
        work->out->scale = work->fitted.scale;
        work->extent[k] = (float)((high - low) * work->unit.scale);
        work->out->min[k] = (float)((low + work->fitted.offset[k]) * work->fitted.scale);
        work->out->max[k] = (float)((high + work->fitted.offset[k]) * work->fitted.scale);
        work->out->moving_min[k] = (float)((lowest + work->fitted.offset[k]) * work->fitted.scale);
        work->out->moving_max[k] = (float)((highest + work->fitted.offset[k]) * work->fitted.scale);
    }
    return true;
}

static void color_points(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const mote_sampling *work = context;
    uint32_t *colors = work->out->colors;
    for (size_t i = begin; i < end; i++) {
        const uint8_t *given =
            work->mesh->colors ? work->mesh->colors + 4 * (size_t)colors[i] : (const uint8_t *)"\xff\xff\xff";
        colors[i] =
            (uint32_t)(given[0] | given[1] << 8 | given[2] << 16 | MOTE_OPENNESS_FULL << MOTE_OPENNESS_SHIFT);
    }
}

static bool sample_points(mote_sampling *work)
{
    const mote_points points = {work->mesh->positions, work->mesh->vertex_count, work->fitted,
                                .repeats = work->desc->mode == MOTE_SAMPLING_VERTICES};
    if (!mote_spread_points(work, &points))
        return false;
    if (work->out->ride)
        mote_bind_points(work);
    mote_parallel_for(work->host, work->out->count, GRAIN, color_points, work);
    return true;
}

/* One sampling of a mesh with triangles. */
typedef struct mesh_sampling {
    mote_sampling *work;
    mote_surface surface;
    mote_pieces pieces;
    mote_srgb_tables tables;
    mote_light light;
    mote_site *sites;
    bool has_cutouts;
    uint32_t *corners; /* when sampling vertices: one for each vertex in use */
} mesh_sampling;

static void move_sites(const void *context, size_t first, size_t count, const mote_vector *moves,
                       mote_vector *positions)
{
    _Static_assert((int)MOTE_MOST_MOVED <= (int)MOTE_MOST_WALKERS, "a batch of moves must fit one walk");
    const mesh_sampling *job = context;
    const mote_mesh *mesh = job->work->mesh;
    mote_site *sites = job->sites + first, moved[MOTE_MOST_MOVED];
    if (moves)
        mote_surface_walk(&job->surface, sites, moves, count, moved);
    for (size_t i = 0; i < count; i++) {
        if (moves &&
            (!job->has_cutouts || mote_site_is_solid(mesh, mote_part_of(mesh, moved[i].triangle), moved[i])))
            sites[i] = moved[i];
        positions[i] = mote_site_position(&job->surface, sites[i]);
    }
}

static bool place_on_surface(mesh_sampling *job)
{
    const size_t count = job->work->out->count;
    mote_pieces_place(&job->pieces, job->sites, count);
    mote_pieces_free(&job->pieces);
    for (size_t i = 0; i < job->work->mesh->part_count; i++)
        job->has_cutouts |= job->work->mesh->parts[i].alpha_cutoff > 0;
    return mote_relax(job->work, (float)(job->pieces.area / (double)count), 0.5f, move_sites, job);
}

static mote_site site_of_corner(uint32_t corner)
{
    return (mote_site){corner / 3, corner % 3 == 1, corner % 3 == 2};
}

static void sites_at_corners(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const mesh_sampling *job = context;
    for (size_t i = begin; i < end; i++)
        job->sites[i] = site_of_corner(job->corners[job->work->out->colors[i]]);
}

/* Returns the vertices that triangles use, each with a corner that gives its material. */
static mote_points used_vertices(mesh_sampling *job)
{
    const mote_mesh *mesh = job->work->mesh;
    float *positions = mote_sampling_alloc(job->work, mesh->vertex_count, 4 * sizeof(float));
    mote_points points = {positions, .frame = job->work->fitted,
                          .repeats = job->work->desc->mode == MOTE_SAMPLING_VERTICES};
    if (!positions)
        return points;
    job->corners = memset(positions + 3 * mesh->vertex_count, 0xff, mesh->vertex_count * sizeof(uint32_t));
    for (uint32_t corner = 0; corner < 3 * mesh->triangle_count; corner++) {
        uint32_t *kept = job->corners + mote_mesh_corner(mesh, corner / 3, corner % 3);
        if (*kept == MOTE_NONE || !job->surface.areas[*kept / 3])
            *kept = corner;
    }
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++)
        if (job->corners[vertex] != MOTE_NONE) {
            job->corners[points.count] = job->corners[vertex];
            memcpy(positions + 3 * points.count++, mesh->positions + 3 * vertex, 3 * sizeof *positions);
        }
    return points;
}

static bool place_on_vertices(mesh_sampling *job)
{
    const mote_points points = used_vertices(job);
    if (!points.positions || !mote_spread_points(job->work, &points))
        return false;
    mote_parallel_for(job->work->host, job->work->out->count, GRAIN, sites_at_corners, job);
    return true;
}

static void color_from_corners(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const mesh_sampling *job = context;
    uint32_t *colors = job->work->out->colors;
    for (size_t i = begin; i < end; i++)
        colors[i] = job->corners[colors[i]];
}

/* Triangles with no area between them are only their vertices, which are filled like a point cloud. */
static bool sample_flattened(mesh_sampling *job)
{
    const mote_points points = used_vertices(job);
    if (!points.positions || !mote_spread_points(job->work, &points))
        return false;
    mote_cloud vertices = {points.count, (float *)points.positions, .colors = job->corners};
    for (size_t i = 0; i < points.count; i++)
        ((mote_site *)vertices.positions)[i] = site_of_corner(job->corners[i]);
    mote_paint(&job->tables, NULL, &vertices);
    mote_parallel_for(job->work->host, job->work->out->count, GRAIN, color_from_corners, job);
    return true;
}

static bool sample_triangles(mesh_sampling *job)
{
    mote_sampling *work = job->work;
    const mote_sample_desc *desc = work->desc;
    mote_cloud *out = work->out;
    mote_srgb_tables_init(work, &job->tables);
    if (!mote_surface_build(work, &job->surface) || !mote_sampling_progress(work, 0.1f))
        return false;
    if (!job->surface.area && out->ride)
        return mote_fail(work->error, MOTE_ERROR_FORMAT,
                         "its triangles have no area for particles to ride on");
    if (!job->surface.area)
        return sample_flattened(job);
    bool filled = false;
    if (!mote_pieces_cut(work, &job->surface, &job->pieces) ||
        (desc->mode == MOTE_SAMPLING_VISIBLE && !mote_drop_hidden_pieces(&job->pieces)) ||
        (desc->wants_model && !(mote_light_create(work, &job->pieces, &job->light) &&
                                (out->model = mote_make_model(work, &job->light)))) ||
        (desc->mode == MOTE_SAMPLING_VOLUME && !mote_fill_volume(work, &job->pieces, &job->tables, &filled)))
        return false;
    if (filled)
        return true;
    if (desc->lit &&
        (!(out->normals = mote_alloc(work->host, out->count, sizeof *out->normals, work->error)) ||
         !(out->model || mote_light_create(work, &job->pieces, &job->light))))
        return false;
    if (!mote_sampling_progress(work, 0.3f) ||
        !(desc->mode == MOTE_SAMPLING_VERTICES ? place_on_vertices(job) : place_on_surface(job)) ||
        !mote_sampling_progress(work, out->count > MOTE_MOST_RELAXED ? 0.6f : 0.9f))
        return false;
    const double scale = work->fitted.scale / work->unit.scale;
    out->area = (float)(job->pieces.area * scale * scale);
    if (out->ride)
        mote_bind_sites(work);
    mote_paint(&job->tables, desc->lit ? &job->light : NULL, out);
    return true;
}

static bool sample_mesh(mote_sampling *work)
{
    mesh_sampling job = {.work = work, .sites = (mote_site *)work->out->positions};
    const bool done = sample_triangles(&job);
    mote_pieces_free(&job.pieces);
    return done;
}

bool mote_sample(const mote_host *host, const mote_mesh *mesh, const mote_sample_desc *desc, mote_cloud *out,
                 mote_error *error)
{
    *out = (mote_cloud){0};
    if (!desc->count || (uint64_t)desc->count >> 32)
        return mote_fail(error, MOTE_ERROR_ARGUMENT, "the number of particles must be from 1 to %u",
                         UINT32_MAX);
    if (mesh->vertex_count >= UINT32_MAX || mesh->triangle_count >= UINT32_MAX / 3)
        return mote_fail(error, MOTE_ERROR_LIMIT, "there are too many vertices or triangles to sample");
    mote_sampling work = {
        host, mesh, desc, out, error, .arena.host = host, .seed = mote_hash(desc->seed + 1)};
    out->count = desc->count;
    const bool done = fit(&work) && mote_sampling_progress(&work, 0) &&
                      (!desc->rig || mote_start_ride(&work)) &&
                      (out->positions = mote_alloc(host, out->count, 3 * sizeof *out->positions, error)) &&
                      (out->colors = mote_alloc(host, out->count, sizeof *out->colors, error)) &&
                      (out->has_color = mote_mesh_has_color(mesh),
                       mesh->triangle_count ? sample_mesh(&work) : sample_points(&work)) &&
                      mote_sampling_progress(&work, 1);
    mote_arena_free(&work.arena);
    /* A single point has no neighbour to go by. */
    out->area = out->area > 0 ? MOTE_MIN(out->area, FLT_MAX) : 1e-4f;
    if (!done)
        mote_cloud_free(host, out);
    return done;
}
