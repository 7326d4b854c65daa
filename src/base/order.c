#include "base/order.h"

#include "base/maths.h"
#include "base/memory.h"
#include "base/parallel.h"
#include <math.h>
#include <string.h>

enum { MOST_BITS = 24, MOST_DIGITS = 1 << MOST_BITS / 2, MOST_SHARES = 64, LEAST_SHARE = 1 << 13 };
enum { SHORT_RUN = 24, MOST_DEPTH = 8 };

bool mote_sorter_create(const mote_host *host, size_t count, mote_sorter *out, mote_error *error)
{
    const size_t shares = MOTE_MIN(host->jobs.workers, MOST_SHARES);
    *out = (mote_sorter){0};
    return (out->items = mote_alloc(host, count, sizeof *out->items, error)) &&
           (out->spare = mote_alloc(host, count, sizeof *out->spare, error)) &&
           (out->tallies = mote_alloc(host, shares * MOST_DIGITS, sizeof *out->tallies, error));
}

void mote_sorter_free(const mote_host *host, mote_sorter *sorter)
{
    mote_free(host, sorter->items);
    mote_free(host, sorter->spare);
    mote_free(host, sorter->tallies);
    *sorter = (mote_sorter){0};
}

/* Items for each thread. No result here depends on it. */
static size_t share_of(const mote_host *host, size_t count)
{
    return MOTE_MAX(count / MOTE_CLAMP(host->jobs.workers, 1, MOST_SHARES) + 1, LEAST_SHARE);
}

typedef struct radix_pass {
    mote_keyed *from, *to;
    uint32_t *tallies;
    size_t share, digits;
    int shift;
} radix_pass;

static void tally(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const radix_pass pass = *(radix_pass *)context;
    uint32_t *tallies = pass.tallies + begin / pass.share * pass.digits;
    memset(tallies, 0, pass.digits * sizeof *tallies);
    for (size_t i = begin; i < end; i++)
        tallies[pass.from[i] >> pass.shift & (pass.digits - 1)]++;
}

static void deal(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const radix_pass pass = *(radix_pass *)context;
    uint32_t *places = pass.tallies + begin / pass.share * pass.digits;
    for (size_t i = begin; i < end; i++)
        pass.to[places[pass.from[i] >> pass.shift & (pass.digits - 1)]++] = pass.from[i];
}

/* Never inlined, so that the tallies are not on the stack of each level of sort_run. */
__attribute__((noinline)) void mote_sort_keyed(const mote_host *host, const mote_sorter *sorter, size_t count,
                                               int bits)
{
    uint32_t own_tallies[MOST_DIGITS];
    const int width = (bits + 1) / 2;
    radix_pass pass = {.share = share_of(host, count), .digits = (size_t)1 << width};
    const size_t shares = (count + pass.share - 1) / pass.share;
    pass.tallies = shares > 1 ? sorter->tallies : own_tallies;
    for (int left = 2; left && count; left--) {
        pass.from = left == 2 ? sorter->items : sorter->spare;
        pass.to = left == 2 ? sorter->spare : sorter->items;
        pass.shift = 64 - left * width;
        mote_parallel_for(host, count, pass.share, tally, &pass);
        uint32_t place = 0;
        for (size_t digit = 0; digit < pass.digits; digit++)
            for (size_t at = digit; at < shares * pass.digits; at += pass.digits) {
                const uint32_t tallied = pass.tallies[at];
                pass.tallies[at] = place;
                place += tallied;
            }
        mote_parallel_for(host, count, pass.share, deal, &pass);
    }
}

int mote_curve_bits(size_t count)
{
    const int octaves = 64 - __builtin_clzll(count | 16);
    return MOTE_MIN(octaves * 3 / 4 * 2, MOST_BITS);
}

/* Points that are sorted within their own bounds. Those that then share a key are a run in turn. */
typedef struct run {
    const mote_host *host;
    mote_sorter sorter;
    const float *points;
    size_t share;
    int depth, shift;
    float scale, bounds[MOST_SHARES][2][3];
    size_t cuts[MOST_SHARES + 1];
} run;

static void bound(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    run *job = context;
    float box[2][3] = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (size_t i = begin; i < end; i++) {
        if (!job->depth)
            job->sorter.items[i] = i;
        const float *point = job->points + 3 * (size_t)(uint32_t)job->sorter.items[i];
        for (int k = 0; k < 3; k++) {
            box[0][k] = MOTE_MIN(point[k], box[0][k]);
            box[1][k] = MOTE_MAX(point[k], box[1][k]);
        }
    }
    memcpy(job->bounds[begin / job->share], box, sizeof box);
}

static void make_keys(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const run *job = context;
    float unit[3][MOTE_CURVE_BATCH] = {0};
    uint32_t keys[MOTE_CURVE_BATCH];
    for (; begin < end; begin += MOTE_CURVE_BATCH) {
        mote_keyed *items = job->sorter.items + begin;
        const size_t count = MOTE_MIN(end - begin, MOTE_CURVE_BATCH);
        for (size_t i = 0; i < count; i++)
            for (int k = 0; k < 3; k++)
                unit[k][i] =
                    (job->points[3 * (size_t)(uint32_t)items[i] + k] - job->bounds[0][0][k]) * job->scale;
        MOTE_PICK_KERNEL(job->host, mote_curve_keys)(unit, keys);
        for (size_t i = 0; i < count; i++)
            items[i] = mote_key(keys[i], (uint32_t)items[i]);
    }
}

static void sort_run(const mote_host *host, mote_sorter sorter, const float *points, size_t count, int depth);

static void sort_ties(const mote_host *host, const run *job, size_t begin, size_t end)
{
    mote_keyed *items = job->sorter.items;
    for (size_t next; begin < end; begin = next) {
        for (next = begin + 1; next < end && items[next] >> job->shift == items[begin] >> job->shift;)
            next++;
        if (next - begin > SHORT_RUN) {
            const mote_sorter part = {items + begin, job->sorter.spare + begin, job->sorter.tallies};
            sort_run(host, part, job->points, next - begin, job->depth + 1);
            continue;
        }
        for (size_t i = begin + 1; i < next; i++) {
            const mote_keyed item = items[i];
            size_t to = i;
            for (; to > begin && items[to - 1] > item; to--)
                items[to] = items[to - 1];
            items[to] = item;
        }
    }
}

/* A far outlier crowds the rest into a few keys, and those need every thread. */
static bool is_crowded(const run *job, size_t cut)
{
    return job->cuts[cut + 1] - job->cuts[cut] > job->cuts[MOST_SHARES] / 8;
}

static void sort_ties_in_cut(void *context, size_t cut, size_t end, uint32_t worker)
{
    (void)end, (void)worker;
    const run *job = context;
    const mote_host serial = mote_serial_host(job->host);
    if (!is_crowded(job, cut))
        sort_ties(&serial, job, job->cuts[cut], job->cuts[cut + 1]);
}

static void sort_ties_in_parallel(run *job, size_t count)
{
    const mote_keyed *items = job->sorter.items;
    job->cuts[0] = 0;
    for (size_t cut = 1, at = 0; cut <= MOST_SHARES; cut++) {
        at = MOTE_MAX(at, (count / MOST_SHARES + 1) * cut);
        while (at < count && items[at] >> job->shift == items[at - 1] >> job->shift)
            at++;
        job->cuts[cut] = MOTE_MIN(at, count);
    }
    mote_parallel_for(job->host, MOST_SHARES, 1, sort_ties_in_cut, job);
    for (size_t cut = 0; cut < MOST_SHARES; cut++)
        if (is_crowded(job, cut))
            sort_ties(job->host, job, job->cuts[cut], job->cuts[cut + 1]);
}

static void sort_run(const mote_host *host, mote_sorter sorter, const float *points, size_t count, int depth)
{
    const int bits = mote_curve_bits(count);
    run job;
    job.host = host;
    job.sorter = sorter;
    job.points = points;
    job.share = share_of(host, count);
    job.depth = depth;
    job.shift = 64 - bits;
    mote_parallel_for(host, count, job.share, bound, &job);
    float side = 0;
    for (int k = 0; k < 3; k++)
        for (size_t share = 0; share * job.share < count; share++) {
            job.bounds[0][0][k] = MOTE_MIN(job.bounds[share][0][k], job.bounds[0][0][k]);
            job.bounds[0][1][k] = MOTE_MAX(job.bounds[share][1][k], job.bounds[0][1][k]);
            side = MOTE_MAX(job.bounds[0][1][k] - job.bounds[0][0][k], side);
        }
    if (!side || depth == MOST_DEPTH)
        return;
    job.scale = 1 / side;
    mote_parallel_for(host, count, LEAST_SHARE, make_keys, &job);
    mote_sort_keyed(host, &sorter, count, bits);
    if (count > job.share)
        sort_ties_in_parallel(&job, count);
    else
        sort_ties(host, &job, 0, count);
}

void mote_sort_points(const mote_host *host, const mote_sorter *sorter, const float *points, size_t count)
{
    sort_run(host, *sorter, points, count, 0);
}
