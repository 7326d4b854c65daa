/* The inside is what cannot be seen from outside, which needs no closed or well-wound mesh. The points
 * of a jittered grid that lie there are thinned or filled like any others, and each takes the colour of
 * the surface nearest to it. */
#include "sample/volume.h"

#include "sample/points.h"
#include "sample/sky.h"
#include <string.h>

enum {
    FIRST_CELLS = 1 << 15,
    MOST_CELLS = 1 << 22,
    MOST_INSIDE = 1 << 20,
    CELLS_A_PARTICLE = 4,
    FEWEST_INSIDE = 16
};
enum { GRAIN = 16 * MOTE_SKY_BATCH, COLOR_CELLS = 80 };

/* The share of the sky that holes in a mesh may show to a point inside it. */
#define LEAK 0.1f

typedef struct grid {
    size_t sides[3], count;
    mote_vector cell;
} grid;

typedef struct filling {
    mote_sampling *work;
    mote_sky sky;
    grid cells;
    uint8_t *is_inside;
    size_t inside;
    mote_cloud skin;   /* the scouts, painted */
    uint32_t *nearest; /* the scout for each cell */
} filling;

/* Cells that are close to cubes of this side, and fill the bounds exactly. */
static grid make_grid(const mote_sampling *work, double side)
{
    grid made = {.count = 1};
    for (int k = 0; k < 3; k++) {
        made.sides[k] = (size_t)(work->extent[k] / side) + 1;
        made.cell[k] = work->extent[k] / (float)made.sides[k];
        made.count *= made.sides[k];
    }
    return made;
}

/* From -0.5 to 0.5 along each axis. */
static mote_vector jitter(uint32_t seed)
{
    const int32_t random = (int32_t)(mote_hash(seed) >> 2);
    const mote_integers parts = (mote_integers){random, random >> 10, random >> 20} & 1023;
    return (__builtin_convertvector(parts, mote_vector) - 511.5f) / 1024;
}

static mote_vector cell_center(const filling *job, size_t cell)
{
    const size_t row = cell / job->cells.sides[0], layer = row / job->cells.sides[1];
    const mote_vector index = {(float)(cell % job->cells.sides[0]), (float)(row % job->cells.sides[1]),
                               (float)layer};
    return (index + 0.5f) * job->cells.cell - job->work->extent / 2;
}

static mote_vector point_in_cell(const filling *job, size_t cell)
{
    return cell_center(job, cell) + jitter((uint32_t)cell + job->work->seed) * job->cells.cell;
}

static void test_cells(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const filling *job = context;
    const float leak = job->sky.pieces->surface->has_border ? 2 * LEAK : 0;
    mote_sky_batch points = {0}, up = {0};
    float seen[2][MOTE_SKY_BATCH];
    for (; begin < end; begin += MOTE_SKY_BATCH) {
        const size_t count = MOTE_MIN(end - begin, MOTE_SKY_BATCH);
        for (size_t i = 0; i < count; i++) {
            const mote_vector at = point_in_cell(job, begin + i);
            for (int k = 0; k < 3; k++)
                points.at[k][i] = at[k];
            up.at[1][i] = 1;
        }
        for (int below = 0; below < 2; below++)
            MOTE_PICK_KERNEL(job->work->host, mote_sky_kernel)
                ->look(&job->sky, &points, &up, below ? -1 : 1, 0, seen[below]);
        for (size_t i = 0; i < count; i++)
            job->is_inside[begin + i] = seen[0][i] + seen[1][i] <= leak;
    }
}

static bool find_inside(filling *job, double cells)
{
    mote_sampling *work = job->work;
    double box = 1;
    for (int k = 0; k < 3; k++)
        box *= MOTE_MAX(work->extent[k], 0.01f);
    job->cells = make_grid(work, mote_pow(box / cells, 1.0 / 3));
    if (!(job->is_inside = mote_sampling_alloc(work, job->cells.count, 1)))
        return false;
    mote_parallel_for(work->host, job->cells.count, GRAIN, test_cells, job);
    job->inside = 0;
    for (size_t i = 0; i < job->cells.count; i++)
        job->inside += job->is_inside[i];
    return mote_sampling_progress(work, 0.25f);
}

static bool spread_inside(filling *job)
{
    mote_sampling *work = job->work;
    float *positions = mote_sampling_alloc(work, job->inside, 3 * sizeof(float));
    if (!positions)
        return false;
    mote_points points = {positions, .frame.scale = work->fitted.scale / work->unit.scale};
    for (size_t i = 0; i < job->cells.count; i++)
        if (job->is_inside[i])
            mote_store(positions + 3 * points.count++, point_in_cell(job, i));
    double volume = (double)job->inside;
    for (int k = 0; k < 3; k++) {
        points.frame.offset[k] = (work->fitted.offset[k] - work->unit.offset[k]) * work->unit.scale;
        volume *= job->cells.cell[k] * points.frame.scale;
    }
    if (!mote_spread_points(work, &points))
        return false;
    const double count = (double)work->out->count;
    work->out->area = (float)(mote_pow(volume / count, 2.0 / 3) * count);
    return true;
}

/* Jittered, so that the cells do not show. */
static size_t cell_holding(const filling *job, const float *position, uint32_t seed)
{
    const mote_vector low = mote_load(job->work->out->min), high = mote_load(job->work->out->max);
    const size_t *sides = job->cells.sides;
    const mote_vector size = {(float)sides[0], (float)sides[1], (float)sides[2], 1};
    const mote_vector at = (mote_load(position) - low) / (high - low) * size + jitter(seed);
    const mote_integers cell = mote_truncate(mote_clamp(at, (mote_vector){0}, size - 1));
    return ((size_t)cell[2] * sides[1] + (size_t)cell[1]) * sides[0] + (size_t)cell[0];
}

static float distance_to_scout(const filling *job, mote_vector from, uint32_t scout)
{
    const mote_sky_batch *batch = job->sky.scout_batches + scout / MOTE_SKY_BATCH;
    const size_t lane = scout % MOTE_SKY_BATCH;
    return mote_square((mote_vector){batch->at[0][lane], batch->at[1][lane], batch->at[2][lane]} - from);
}

static void offer_scout(const filling *job, size_t cell, uint32_t scout)
{
    const uint32_t held = job->nearest[cell];
    if (scout == MOTE_NONE || scout == held)
        return;
    const mote_vector center = cell_center(job, cell);
    if (held == MOTE_NONE || distance_to_scout(job, center, scout) < distance_to_scout(job, center, held))
        job->nearest[cell] = scout;
}

static void take_colors(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const filling *job = context;
    const mote_cloud *out = job->work->out;
    for (size_t i = begin; i < end; i++) {
        out->colors[i] =
            job->skin.colors[job->nearest[cell_holding(job, out->positions + 3 * i, (uint32_t)i)]];
    }
}

/* Each cell hands its scout on to the next ones, in a sweep forwards and a sweep back. */
static bool color_inside(filling *job, const mote_srgb_tables *tables)
{
    mote_sampling *work = job->work;
    job->cells = make_grid(work, work->out->has_color ? 1.0 / COLOR_CELLS : 2);
    job->skin = *work->out;
    job->skin.count = job->sky.scout_count;
    job->skin.positions = (float *)job->sky.scouts;
    const size_t count = job->cells.count,
                 strides[3] = {1, job->cells.sides[0], job->cells.sides[0] * job->cells.sides[1]};
    if (!(job->nearest = mote_sampling_alloc(work, count + job->skin.count, sizeof(uint32_t))))
        return false;
    job->skin.colors = job->nearest + count;
    mote_paint(tables, NULL, &job->skin);
    memset(job->nearest, 0xff, count * sizeof *job->nearest);
    for (uint32_t scout = 0; scout < job->skin.count; scout++)
        offer_scout(job, cell_holding(job, job->skin.positions + 3 * (size_t)scout, scout), scout);
    for (size_t i = 0; i < 2 * count; i++)
        for (int k = 0; k < 3; k++) {
            const size_t cell = i < count ? i : 2 * count - 1 - i,
                         next = i < count ? cell + strides[k] : cell - strides[k];
            if (next < count)
                offer_scout(job, next, job->nearest[cell]);
        }
    mote_parallel_for(work->host, work->out->count, GRAIN, take_colors, job);
    return true;
}

static bool fill(filling *job, const mote_srgb_tables *tables, bool *filled)
{
    if (!find_inside(job, FIRST_CELLS))
        return false;
    const double wanted =
        MOTE_CLAMP((double)job->work->out->count * CELLS_A_PARTICLE, FIRST_CELLS, MOST_INSIDE);
    const double cells = wanted * (double)job->cells.count / (double)(job->inside + 1);
    if (!find_inside(job, MOTE_MIN(cells, MOST_CELLS)))
        return false;
    /* A sheet hides a film on each side of it, no thicker than a pixel of the maps. */
    const float volume = (float)job->inside * job->cells.cell[0] * job->cells.cell[1] * job->cells.cell[2];
    *filled = job->inside >= FEWEST_INSIDE && volume > job->sky.pixel * job->sky.pieces->area / 2;
    return !*filled || (spread_inside(job) && color_inside(job, tables));
}

bool mote_fill_volume(mote_sampling *work, const mote_pieces *pieces, const mote_srgb_tables *tables,
                      bool *filled)
{
    filling job = {.work = work};
    const bool done = mote_sky_create(pieces, true, &job.sky) && fill(&job, tables, filled);
    mote_sky_free(work->host, &job.sky);
    return done;
}
