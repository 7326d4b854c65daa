/* A k-d tree's cells are more compact than runs of a Hilbert curve, which jumps where it leaves a surface. */
#include "pair/level.h"

#include "base/maths.h"
#include "base/parallel.h"
#include <string.h>

enum { GRAIN = 2048, AXIS_SAMPLES = 32, FAVOR = 4 };

typedef struct splitting {
    const mote_level *level;
    mote_keyed **items;
    size_t span;
} splitting;

static float spread_along(const float *along, size_t dimensions, const mote_keyed *items, size_t count)
{
    const size_t step = count / AXIS_SAMPLES + 1;
    const float first = along[(uint32_t)items[0] * dimensions];
    float samples = 1, sum = 0, squares = 0;
    for (size_t i = step; i < count; i += step) {
        const float offset = along[(uint32_t)items[i] * dimensions] - first;
        samples++;
        sum += offset;
        squares += offset * offset;
    }
    return squares * samples - sum * sum;
}

/* Quickselect. The items all differ, and the inner loop has no branch to mispredict. */
static void move_least_first(mote_keyed *items, size_t count, size_t least)
{
    for (size_t low = 0, high = count; low < least && least < high;) {
        const size_t chosen =
            low + (size_t)((uint64_t)mote_hash((uint32_t)(items[low] + high)) * (high - low) >> 32);
        const mote_keyed pivot = items[chosen];
        items[chosen] = items[high - 1];
        size_t less = low;
        for (size_t i = low; i < high - 1; i++) {
            const mote_keyed item = items[i];
            items[i] = items[less];
            items[less] = item;
            less += item < pivot;
        }
        items[high - 1] = items[less];
        items[less] = pivot;
        if (less < least)
            low = less + 1;
        else
            high = less;
    }
}

/* Returns the axis: the widest, unless `favorite` is nearly as wide. */
static size_t split_cell(const splitting *job, int side, size_t first, size_t count, size_t favorite)
{
    const size_t dimensions = job->level->dimensions;
    const float *nodes = job->level->nodes[side];
    mote_keyed *items = job->items[side] + first;
    size_t axis = 0;
    float most = 0;
    for (size_t k = 0; k < dimensions; k++) {
        const float spread = spread_along(nodes + k, dimensions, items, count) * (k == favorite ? FAVOR : 1);
        axis = spread > most ? k : axis;
        most = MOTE_MAX(spread, most);
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, nodes + (uint32_t)items[i] * dimensions + axis, sizeof bits);
        items[i] = mote_key(bits ^ (-(bits >> 31) | 1U << 31), (uint32_t)items[i]);
    }
    move_least_first(items, count, job->span / 2);
    return axis;
}

static void split_cells(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const splitting *job = context;
    for (; begin + job->span / 2 < end; begin += job->span) {
        const size_t count = MOTE_MIN(end - begin, job->span);
        split_cell(job, 1, begin, count, split_cell(job, 0, begin, count, SIZE_MAX));
    }
}

void mote_order_as_trees(const mote_host *host, const mote_level *level, mote_keyed *items[2])
{
    splitting job = {level, items, 1};
    for (size_t i = 0; i < level->count; i++)
        items[0][i] = items[1][i] = i;
    while (job.span < level->count)
        job.span *= 2;
    for (; job.span > 2; job.span /= 2)
        mote_parallel_for(host, level->count, MOTE_MAX(job.span, GRAIN), split_cells, &job);
}
