/* Dart throwing: a source is kept if no kept one is within a radius, which shrinks until there are
 * enough. Crowded parts so give up more points than sparse ones. */
#include "sample/points.h"

#include "sample/grid.h"

/* A pass takes every 256th source, then those between, so it may stop anywhere and be even. */
enum { PHASES = 256, MOST_PASSES = 64, LONGEST_SEARCH = 64 };
#define KEPT (-1.0f)

typedef struct thinning {
    mote_source *sources;
    size_t count, kept;
    float *room;                   /* each source has a kept one within this squared distance; or KEPT */
    uint32_t *heads, *links, mask; /* the kept sources in each cell, counted from 1 */
    float radius, per_cell;
} thinning;

static void keep(thinning *job, size_t source)
{
    const mote_vector at = mote_load(job->sources[source].position) * job->per_cell;
    uint32_t *head = job->heads + (mote_grid_hash(mote_grid_cell(at)) & job->mask);
    job->room[source] = KEPT;
    job->links[source] = *head;
    *head = (uint32_t)source + 1;
    job->kept++;
}

static void try_source(thinning *job, size_t source)
{
    const mote_vector at = mote_load(job->sources[source].position);
    const mote_integers own = mote_grid_cell(at * job->per_cell);
    const mote_integers other_way = 2 * (mote_grid_cell(at * job->per_cell - 0.5f) - own) + 1;
    for (int i = 0; i < 8; i++) {
        const mote_integers cell = own + (other_way & -(mote_integers){i & 1, i >> 1 & 1, i >> 2});
        int left = LONGEST_SEARCH;
        for (size_t next = job->heads[mote_grid_hash(cell) & job->mask]; next && left--;
             next = job->links[next - 1]) {
            const float square = mote_square(mote_load(job->sources[next - 1].position) - at);
            if (square < job->radius * job->radius) {
                job->room[source] = square;
                return;
            }
        }
    }
    keep(job, source);
}

static void run_pass(thinning *job, size_t wanted)
{
    memset(job->heads, 0, ((size_t)job->mask + 1) * sizeof *job->heads);
    job->kept = 0;
    for (size_t i = 0; i < job->count; i++)
        if (job->room[i] == KEPT)
            keep(job, i);
    for (size_t phase = 0; phase < PHASES; phase++)
        for (size_t i = phase * 159 % PHASES; i < job->count && job->kept < wanted; i += PHASES) {
            if (job->room[i] < job->radius * job->radius)
                continue;
            if (job->radius)
                try_source(job, i);
            else
                keep(job, i);
        }
}

bool mote_thin(const mote_sampling *work, mote_source *sources, size_t count, size_t wanted, float spacing,
               float farthest)
{
    thinning job = {sources, count, .mask = mote_grid_mask(2 * wanted), .radius = 0.95f * spacing};
    if (!(job.heads = mote_alloc(work->host, job.mask + 1 + 2 * count, sizeof(uint32_t), work->error)))
        return false;
    job.links = job.heads + job.mask + 1;
    job.room = (float *)(job.links + count);
    for (size_t i = 0; i < count; i++)
        job.room[i] = INFINITY;
    bool going = true;
    for (int pass = 0; job.kept < wanted &&
                       (going = mote_sampling_progress(work, 0.4f + 0.5f * (float)job.kept / (float)wanted));
         pass++) {
        job.radius = pass < MOST_PASSES && mote_grid_resolves(job.radius, farthest) ? job.radius : 0;
        job.per_cell = job.radius ? 0.5f / job.radius : 0;
        run_pass(&job, wanted);
        job.radius *= MOTE_CLAMP(sqrtf((float)job.kept / (float)wanted), 0.85f, 0.95f);
    }
    for (size_t i = 0, kept = 0; i < count; i++)
        if (job.room[i] == KEPT)
            sources[kept++] = sources[i];
    mote_free(work->host, job.heads);
    return going;
}
