#include "sample/surface.h"

#include "base/shape.h"
#include "sample/parts.h"
#include <string.h>

/* Looking no further back keeps a huge fan linear. What is missed is a border or a repeat. */
enum { GRAIN = 1 << 13, LONGEST_SEARCH = 64 };

typedef struct building {
    const mote_sampling *work;
    mote_surface *surface;
    uint32_t *welded; /* for each vertex; later, the head of its list */
    uint32_t *links;
} building;

/* Returns how many places there are. */
static size_t weld(const building *job, uint32_t *table, size_t size)
{
    const mote_mesh *mesh = job->work->mesh;
    float *positions = job->surface->positions;
    size_t count = 0;
    memset(table, 0xff, size * sizeof *table);
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        /* Steps of 2^-24 join a seam where one side has 1e-17 for 0. Unused vertices may be anywhere. */
        const mote_vector most = {1, 1, 1},
                          exact = mote_fitted(&job->work->unit, mesh->positions + 3 * vertex);
        const mote_integers steps = mote_truncate(mote_clamp(exact, -most, most) * 0x1p24f);
        const mote_vector at = __builtin_convertvector(steps, mote_vector) * 0x1p-24f;
        size_t slot = mote_hash((uint32_t)steps[0] * 0x9e3779b1U + (uint32_t)steps[1] * 0x85ebca77U +
                                (uint32_t)steps[2]) &
                      (size - 1);
        while (table[slot] != MOTE_NONE &&
               mote_square(mote_load(positions + 3 * (size_t)table[slot]) - at) > 0)
            slot = (slot + 1) & (size - 1);
        if (table[slot] == MOTE_NONE) {
            mote_store(positions + 3 * count, at);
            table[slot] = (uint32_t)count++;
        }
        job->welded[vertex] = table[slot];
    }
    positions[3 * count] = 0;
    return count;
}

static void measure_triangles(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const building *job = context;
    for (size_t triangle = begin; triangle < end; triangle++) {
        for (size_t k = 0; k < 3; k++) {
            job->surface->corners[3 * triangle + k] =
                job->welded[mote_mesh_corner(job->work->mesh, triangle, k)];
            job->surface->across[3 * triangle + k] = MOTE_NONE;
        }
        const float square = mote_square(mote_triangle_normal(job->surface, triangle));
        job->surface->areas[triangle] = square > 1e-32f ? sqrtf(square) / 2 : 0;
    }
}

/* A copy would get twice the particles. It stays only if it may fill the first one's cut-outs. */
static bool is_repeat(const building *job, size_t triangle)
{
    const uint32_t *own = job->surface->corners + 3 * triangle;
    uint32_t *head = job->welded + MOTE_MAX(own[0], MOTE_MAX(own[1], own[2]));
    int left = LONGEST_SEARCH;
    for (uint32_t other = *head; other != MOTE_NONE && left--; other = job->links[other]) {
        const uint32_t *its = job->surface->corners + 3 * (size_t)other;
        /* With the greatest the same, equal sums and least mean equal corners. */
        if (own[0] + own[1] + own[2] != its[0] + its[1] + its[2] ||
            MOTE_MIN(own[0], MOTE_MIN(own[1], own[2])) != MOTE_MIN(its[0], MOTE_MIN(its[1], its[2])))
            continue;
        const mote_part *part = mote_part_of(job->work->mesh, other);
        if (!(part->alpha_cutoff > 0) || part == mote_part_of(job->work->mesh, triangle))
            return true;
    }
    job->links[triangle] = *head;
    *head = (uint32_t)triangle;
    return false;
}

/* Each vertex lists the edges, still unmatched, of which it is the greater end. Returns the change
 * in their number. */
static int join_edge(const building *job, size_t corner, uint32_t from, uint32_t to)
{
    uint32_t *head = job->welded + MOTE_MAX(from, to), *across = job->surface->across;
    const uint32_t lesser = MOTE_MIN(from, to);
    int left = LONGEST_SEARCH;
    for (uint32_t *link = head; *link != MOTE_NONE && left--; link = job->links + 2 * (size_t)*link) {
        const size_t other = *link;
        if (job->links[2 * other + 1] == lesser) {
            across[corner] = (uint32_t)other;
            across[other] = (uint32_t)corner;
            *link = job->links[2 * other];
            return -1;
        }
    }
    job->links[2 * corner] = *head;
    job->links[2 * corner + 1] = lesser;
    *head = (uint32_t)corner;
    return 1;
}

static void join_triangles(const building *job)
{
    const mote_mesh *mesh = job->work->mesh;
    mote_surface *surface = job->surface;
    memset(job->welded, 0xff, surface->place_count * sizeof *job->welded);
    for (size_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        if (surface->areas[triangle] && is_repeat(job, triangle))
            surface->areas[triangle] = 0;
        surface->area += surface->areas[triangle];
    }
    memset(job->welded, 0xff, surface->place_count * sizeof *job->welded);
    size_t unmatched = 0;
    for (size_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        const uint32_t *ends = surface->corners + 3 * triangle;
        for (size_t k = 0; k < 3 && surface->areas[triangle]; k++)
            unmatched += (size_t)join_edge(job, 3 * triangle + k, ends[(k + 1) % 3], ends[(k + 2) % 3]);
    }
    surface->has_border = unmatched;
}

bool mote_surface_build(mote_sampling *work, mote_surface *out)
{
    const size_t vertices = work->mesh->vertex_count, triangles = work->mesh->triangle_count;
    size_t slots = 2;
    while (slots < vertices + vertices / 2)
        slots *= 2;
    uint32_t *scratch = NULL;
    if (!(out->positions = mote_sampling_alloc(work, vertices + 1, 3 * sizeof(float))) ||
        !(out->corners = mote_sampling_alloc(work, triangles, 7 * sizeof(uint32_t))) ||
        !(scratch = mote_alloc(work->host, vertices + MOTE_MAX(slots, 6 * triangles), sizeof *scratch,
                               work->error)))
        return false;
    out->across = out->corners + 3 * triangles;
    out->areas = (float *)(out->across + 3 * triangles);
    building job = {work, out, scratch, scratch + vertices};
    out->place_count = weld(&job, job.links, slots);
    mote_parallel_for(work->host, triangles, GRAIN, measure_triangles, &job);
    join_triangles(&job);
    mote_free(work->host, scratch);
    return true;
}
