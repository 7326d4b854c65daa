/* Filling keeps every point, and scatters more round it in the directions of its neighbours, so that a
 * scanned surface stays a surface and a line stays a line. */
#include "sample/points.h"

#include "base/order.h"
#include "sample/relax.h"
#include <string.h>

enum { GRAIN = 4096, WINDOW = 8, NEAREST = 6, SAME_KEY_SEARCH = 32, SAMPLES = 4096 };
/* Thinning chooses among this many for each particle, or MANY_CHOICES if that is more. */
enum { CHOICES = 6, MANY_CHOICES = 1 << 18, MOST_THINNED = 1 << 20 };
enum { STRIDE = sizeof(mote_source) / sizeof(float) };

/* The sum of the squared distances that find_nearest gives, over the area of an evenly spread point. */
#define SUM_OVER_AREA 11.5f
/* New points lie within this share of the way to each neighbour, or as far the other way. */
#define SCATTER 0.45f
/* The side of the cube that is filled when all the points are one. */
#define SPECK 0.02f

typedef struct spreading {
    mote_sampling *work;
    const mote_points *points;
    const mote_keyed *order;
    mote_source *sources;
    size_t count;
    int8_t (*nearest)[NEAREST]; /* for filling: each source's neighbours, counted from it */
    float farthest;
} spreading;

/* Among a point's neighbours along the curve. Returns the sum of their squared distances. */
static float find_nearest(const float *positions, size_t stride, size_t count, size_t point, int8_t *nearest)
{
    uint32_t best[NEAREST];
    memset(best, 0xff, sizeof best);
    for (size_t other = point - MOTE_MIN(point, WINDOW); other < count && other <= point + WINDOW; other++) {
        const float square =
            mote_square(mote_load(positions + stride * point) - mote_load(positions + stride * other));
        uint32_t entry;
        memcpy(&entry, &square, sizeof entry);
        entry = other == point ? UINT32_MAX : (entry & ~31U) | (uint32_t)(other + WINDOW - point);
        for (int i = 0; i < NEAREST; i++) {
            const uint32_t lesser = MOTE_MIN(entry, best[i]);
            entry = MOTE_MAX(entry, best[i]);
            best[i] = lesser;
        }
    }
    float sum = 0;
    for (int i = 0; i < NEAREST; i++) {
        const uint32_t bits = best[i] == UINT32_MAX ? WINDOW : best[i];
        float square;
        memcpy(&square, &(uint32_t){bits & ~31U}, sizeof square);
        sum += square;
        nearest[i] = (int8_t)((int)(bits & 31) - WINDOW);
    }
    return sum;
}

/* The geometric mean, which outliers hardly move, of the area that each point has. 0 if none has any. */
static float typical_area(const float *positions, size_t stride, size_t count)
{
    double sum = 0, samples = 0;
    int8_t nearest[NEAREST];
    for (size_t i = 0; i < count; i += MOTE_MIN(count / SAMPLES + 1, count - i)) {
        const float area = find_nearest(positions, stride, count, i, nearest) / SUM_OVER_AREA;
        if (area > 0 && area < INFINITY) {
            sum += mote_log(area);
            samples++;
        }
    }
    return samples ? (float)mote_exp(sum / samples) : 0;
}

static mote_vector position_of(const spreading *job, size_t index)
{
    const mote_vector at = mote_fitted(&job->points->frame, job->points->positions + 3 * index);
    return mote_clamp(at, mote_load(job->work->out->min), mote_load(job->work->out->max));
}

static void keep_all(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const spreading *job = context;
    const mote_cloud *out = job->work->out;
    for (size_t i = begin; i < end; i++) {
        out->colors[i] = (uint32_t)job->order[i];
        mote_store(out->positions + 3 * i, position_of(job, out->colors[i]));
    }
}

/* Points in one place have one key, so they are close in the order. */
static void gather_distinct(spreading *job)
{
    for (size_t i = 0, same_key = 0; i < job->points->count; i++) {
        mote_source *next = job->sources + job->count;
        next->index = (uint32_t)job->order[i];
        mote_store(next->position, position_of(job, next->index));
        same_key =
            i && job->order[i] >> 32 == job->order[i - 1] >> 32 ? MOTE_MIN(same_key, SAME_KEY_SEARCH) : 0;
        size_t back = same_key;
        while (back && mote_square(mote_load(next->position) - mote_load((next - back)->position)) > 0)
            back--;
        job->count += !back;
        same_key += !back;
    }
}

static void survey(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const spreading *job = context;
    for (size_t i = begin; i < end; i++)
        find_nearest(job->sources->position, STRIDE, job->count, i, job->nearest[i]);
}

static size_t parent_of(const spreading *job, size_t particle)
{
    return (size_t)((uint64_t)particle * job->count / job->work->out->count);
}

static bool is_original(const spreading *job, size_t particle)
{
    return !particle || parent_of(job, particle - 1) != parent_of(job, particle);
}

/* Folding back at the bounds, since stopping there would stack points. */
static void shift(const mote_cloud *out, size_t particle, mote_vector by)
{
    const mote_vector low = mote_load(out->min), high = mote_load(out->max);
    const mote_vector wanted = mote_load(out->positions + 3 * particle) + by,
                      held = mote_clamp(wanted, low, high);
    mote_store(out->positions + 3 * particle, mote_clamp(held + (held - wanted), low, high));
}

static mote_vector toward_neighbor(const spreading *job, size_t parent, int neighbor)
{
    const mote_source *own = job->sources + parent;
    mote_vector toward = mote_load(own[job->nearest[parent][neighbor]].position) - mote_load(own->position);
    if (job->count == 1)
        toward[neighbor % 3] = SPECK / 2;
    return toward;
}

static void scatter(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const spreading *job = context;
    for (size_t i = begin; i < end; i++) {
        const size_t parent = parent_of(job, i);
        mote_store(job->work->out->positions + 3 * i, mote_load(job->sources[parent].position));
        job->work->out->colors[i] = job->sources[parent].index;
        if (!job->nearest || is_original(job, i))
            continue;
        mote_vector by = {0};
        uint32_t random = (uint32_t)i ^ job->work->seed;
        for (int neighbor = 0; neighbor < NEAREST; neighbor++) {
            random = mote_hash(random + 1);
            by += SCATTER * (2 * mote_unit_float(random) - 1) * toward_neighbor(job, parent, neighbor);
        }
        shift(job->work->out, i, by);
    }
}

/* The part of a move that lies in the plane, or on the line, of the parent's neighbours. */
static mote_vector along_neighbors(const spreading *job, size_t parent, mote_vector move)
{
    mote_vector sum = {0};
    float squares = 1e-30f;
    for (int neighbor = 0; neighbor < NEAREST; neighbor++) {
        const mote_vector toward = toward_neighbor(job, parent, neighbor);
        squares += mote_square(toward);
        sum += mote_dot(move, toward) * toward;
    }
    return sum * (1.5f / squares);
}

static void move_particles(const void *context, size_t first, size_t count, const mote_vector *moves,
                           mote_vector *positions)
{
    const spreading *job = context;
    const mote_cloud *out = job->work->out;
    for (size_t i = 0, particle = first; i < count; i++, particle++) {
        if (moves && !is_original(job, particle))
            shift(out, particle, along_neighbors(job, parent_of(job, particle), moves[i]));
        positions[i] = mote_load(out->positions + 3 * particle);
    }
}

/* Taking every eighth point makes each one's area 4 times as large in a solid, 8 times on a surface
 * and 64 times on a line. Filling goes the other way by the same law. */
static float area_when_filled(const spreading *job)
{

    const double share = (double)job->count / (double)job->work->out->count;
    const float area =
        job->count > 1 ? typical_area(job->sources->position, STRIDE, job->count) : SPECK * SPECK;
    double power = job->count == 2 ? 2 : job->count == 3 ? 1 : 2.0 / 3;
    if (job->count / 8 >= WINDOW && area > 0)
        power =
            mote_log(typical_area(job->sources->position, (size_t)8 * STRIDE, job->count / 8) / area + 1e-9) /
            mote_log(8);
    return (float)(area * mote_pow(share, job->points->repeats ? 1 : MOTE_CLAMP(power, 2.0 / 3, 2)));
}

static bool fill(spreading *job)
{
    mote_sampling *work = job->work;
    mote_cloud *out = work->out;
    if (!job->points->repeats) {
        if (!(job->nearest = mote_sampling_alloc(work, job->count, sizeof *job->nearest)))
            return false;
        for (int k = 0; k < 3 && job->count == 1; k++) {
            out->min[k] -= k == 1 ? 0 : SPECK / 2;
            out->max[k] = out->min[k] + SPECK;
        }
        mote_parallel_for(work->host, job->count, GRAIN, survey, job);
    }
    mote_parallel_for(work->host, out->count, GRAIN, scatter, job);
    const float area = area_when_filled(job);
    out->area = area * (float)out->count;
    return !job->nearest || mote_relax(work, area, job->farthest + SPECK, move_particles, job);
}

/* Steps along the curve are fairly even, and are all that the largest counts get. */
static bool thin(spreading *job)
{
    mote_cloud *out = job->work->out;
    if (out->count <= MOST_THINNED) {
        const size_t choices = MOTE_MIN(job->count, MOTE_MAX(CHOICES * out->count, MANY_CHOICES));
        for (size_t i = 0; i < choices; i++)
            job->sources[i] = job->sources[(uint64_t)i * job->count / choices];
        const size_t step = MOTE_MAX(choices / out->count, 1);
        const float area = typical_area(job->sources->position, step * STRIDE, choices / step);
        if (!mote_thin(job->work, job->sources, choices, out->count, sqrtf(area), job->farthest))
            return false;
        job->count = out->count;
    }
    mote_parallel_for(job->work->host, out->count, GRAIN, scatter, job);
    out->area = typical_area(out->positions, 3, out->count) * (float)out->count;
    return true;
}

bool mote_spread_points(mote_sampling *work, const mote_points *points)
{
    mote_cloud *out = work->out;
    spreading job = {.work = work, .points = points};
    for (int k = 0; k < 3; k++)
        job.farthest = MOTE_MAX(job.farthest, MOTE_MAX(-out->min[k], out->max[k]));
    mote_sorter sorter;
    bool done = mote_sorter_create(work->host, points->count, &sorter, work->error);
    if (done) {
        mote_sort_points(work->host, &sorter, points->positions, points->count);
        job.order = sorter.items;
        done = mote_sampling_progress(work, 0.3f);
    }
    if (done && points->count == out->count) {
        mote_parallel_for(work->host, out->count, GRAIN, keep_all, &job);
        out->area = typical_area(out->positions, 3, out->count) * (float)out->count;
    } else if (done &&
               (done = (job.sources = mote_sampling_alloc(work, points->count, sizeof(mote_source))))) {
        gather_distinct(&job);
    }
    mote_sorter_free(work->host, &sorter);
    return done && (!job.sources || (job.count < out->count ? fill(&job) : thin(&job)));
}
