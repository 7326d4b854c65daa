/* Neighbours are found once, on a hashed grid. Long runs of points then settle in turn, which bounds
 * the memory for their lists. More steps than these would grow visible hexagonal patches. */
#include "sample/relax.h"

#include "sample/grid.h"

enum { RUN = 1 << 15, GRAIN = 1024, MOST_CANDIDATES = 96, STEPS = 7 };

/* In spacings. */
#define SEARCH_RADIUS 1.55f
#define REACH 0.89f
/* Overshooting settles sooner, but leaves a tremor that the last step must not. */
#define GAIN 0.7f
#define LAST_GAIN 0.4f

typedef struct relaxing {
    const mote_sampling *work;
    mote_mover *mover;
    const void *context;
    float spacing, places_per_length;
    mote_push push;
    float *starts; /* where each point began, in grid cells */
    uint32_t *places, *new_places;
    uint32_t *cells, *members, cell_mask;
    mote_flock *flocks;
    size_t first; /* of the run in hand */
} relaxing;

static uint32_t place_of(const relaxing *job, mote_vector position)
{
    const mote_integers at = mote_truncate(position * job->places_per_length) & 1023;
    return (uint32_t)(at[0] | at[1] << 10 | at[2] << 20);
}

static mote_vector start_of(const relaxing *job, size_t point)
{
    return mote_load_padded(job->starts + 3 * point);
}

static uint32_t cell_of(const relaxing *job, size_t point)
{
    return mote_grid_hash(mote_grid_cell(start_of(job, point))) & job->cell_mask;
}

static void locate(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const relaxing *job = context;
    const float per_cell = 1 / (2 * SEARCH_RADIUS * job->spacing);
    mote_vector positions[MOTE_MOST_MOVED];
    job->mover(job->context, begin, end - begin, NULL, positions);
    for (size_t i = begin; i < end; i++) {
        job->places[i] = place_of(job, positions[i - begin]);
        mote_store(job->starts + 3 * i, positions[i - begin] * per_cell);
    }
}

static void fill_grid(const relaxing *job, size_t count)
{
    memset(job->cells, 0, ((size_t)job->cell_mask + 3) * sizeof *job->cells);
    for (size_t i = 0; i < count; i++)
        job->cells[cell_of(job, i)]++;
    for (size_t cell = 0; cell < (size_t)job->cell_mask + 2; cell++)
        job->cells[cell + 1] += job->cells[cell];
    for (size_t i = count; i--;)
        job->members[--job->cells[cell_of(job, i)]] = (uint32_t)i;
}

static size_t find_neighbors(const relaxing *job, size_t point, uint32_t *found)
{
    const mote_vector at = start_of(job, point);
    const mote_integers least = mote_grid_cell(at - 0.5f);
    size_t count = 0;
    for (int row = 0; row < 4; row++) {
        const uint32_t *cell =
            job->cells + (mote_grid_hash(least + (mote_integers){0, row % 2, row / 2}) & job->cell_mask);
        const size_t end = MOTE_MIN(cell[2], cell[0] + MOST_CANDIDATES);
        for (size_t member = cell[0]; member < end; member++) {
            const size_t other = job->members[member];
            found[count] = (uint32_t)other;
            count += (mote_square(start_of(job, other) - at) < 0.25f) & (other != point);
        }
    }
    return count;
}

/* Where surfaces overlap there are too many, and the farthest go. */
static void keep_nearest(const relaxing *job, size_t point, uint32_t *found, size_t count)
{
    for (float limit = 0.2f; count > MOTE_MOST_NEIGHBORS && limit > 0.01f; limit *= 0.8f) {
        size_t kept = 0;
        for (size_t i = 0; i < count; i++) {
            const uint32_t other = found[i];
            found[i] = found[kept];
            found[kept] = other;
            kept += mote_square(start_of(job, other) - start_of(job, point)) < limit;
        }
        count = kept;
    }
}

static void list_neighbors(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const relaxing *job = context;
    uint32_t found[4 * MOST_CANDIDATES];
    for (size_t i = begin; i < end || i % MOTE_FLOCK; i++) {
        mote_flock *flock = job->flocks + i / MOTE_FLOCK;
        const size_t point = job->first + i, count = i < end ? find_neighbors(job, point, found) : 0;
        keep_nearest(job, point, found, count);
        if (i % MOTE_FLOCK == 0) {
            flock->first = (uint32_t)point;
            flock->rows = 0;
        }
        flock->rows = (uint32_t)MOTE_CLAMP(count, flock->rows, MOTE_MOST_NEIGHBORS);
        for (size_t row = count; row < count + MOTE_MOST_NEIGHBORS; row++)
            found[row] = (uint32_t)point;
        for (size_t row = 0; row < MOTE_MOST_NEIGHBORS; row++)
            flock->neighbors[row][i % MOTE_FLOCK] = found[row];
    }
}

/* New places wait aside until every push of the step has read the old ones. */
static void step(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const relaxing *job = context;
    mote_vector moves[MOTE_MOST_MOVED], positions[MOTE_MOST_MOVED];
    for (size_t count; begin < end; begin += count) {
        count = MOTE_MIN(end - begin, MOTE_MOST_MOVED);
        for (size_t i = 0; i < count; i += MOTE_FLOCK)
            MOTE_PICK_KERNEL(job->work->host, mote_push_apart)
        (job->flocks + (begin + i) / MOTE_FLOCK, job->places, &job->push, moves + i);
        job->mover(job->context, job->first + begin, count, moves, positions);
        for (size_t i = 0; i < count; i++)
            job->new_places[begin + i] = place_of(job, positions[i]);
    }
}

static bool settle_runs(relaxing *job, size_t count)
{
    const mote_host *host = job->work->host;
    mote_parallel_for(host, count, MOTE_MOST_MOVED, locate, job);
    memset(job->places + count, 0, MOTE_FLOCK * sizeof *job->places);
    fill_grid(job, count);
    for (; job->first < count; job->first += RUN) {
        if (!mote_sampling_progress(job->work, 0.3f + 0.6f * (float)job->first / (float)count))
            return false;
        const size_t run = MOTE_MIN(count - job->first, RUN);
        mote_parallel_for(host, run, GRAIN, list_neighbors, job);
        for (int left = STEPS; left--;) {
            job->push =
                (mote_push){REACH * MOTE_SPACING, left ? GAIN : LAST_GAIN, job->spacing / MOTE_SPACING};
            mote_parallel_for(host, run, GRAIN, step, job);
            memcpy(job->places + job->first, job->new_places, run * sizeof *job->places);
        }
    }
    return true;
}

bool mote_relax(const mote_sampling *work, float area, float farthest, mote_mover *mover, const void *context)
{
    const size_t count = work->out->count;
    relaxing job = {work, mover, context, .spacing = sqrtf(area * 1.1547f),
                    .cell_mask = mote_grid_mask(count / 2)};
    if (count > MOTE_MOST_RELAXED || !mote_grid_resolves(job.spacing, farthest))
        return true;
    const size_t flocks = MOTE_MIN(count, RUN) / MOTE_FLOCK + 1;
    const size_t words = flocks * (sizeof(mote_flock) / sizeof(uint32_t) + MOTE_FLOCK) + 5 * count + 1 +
                         MOTE_FLOCK + job.cell_mask + 3;
    if (!(job.flocks = mote_alloc(work->host, words, sizeof(uint32_t), work->error)))
        return false;
    job.starts = (float *)(job.flocks + flocks);
    job.members = (uint32_t *)(job.starts + 3 * count + 1);
    job.starts[3 * count] = 0;
    job.places = job.members + count;
    job.new_places = job.places + count + MOTE_FLOCK;
    job.cells = job.new_places + flocks * MOTE_FLOCK;
    job.places_per_length = MOTE_SPACING / job.spacing;
    const bool done = settle_runs(&job, count);
    mote_free(work->host, job.flocks);
    return done;
}
