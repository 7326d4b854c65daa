/* A k-d tree's cells are more compact than runs of a Hilbert curve, which jumps where it leaves a surface. */
#include "pair/level.h"

#include "base/maths.h"
#include "base/parallel.h"
#include <string.h>

enum { GRAIN = 2048, AXIS_SAMPLES = 32 };

typedef struct splitting {
    const float *nodes;
    size_t dimensions, span;
    mote_keyed *items;
} splitting;

static size_t widest_axis(const splitting *job, const mote_keyed *items, size_t count)
{
    const size_t step = count / AXIS_SAMPLES + 1;
    size_t widest = 0;
    float most = 0;
    for (size_t k = 0; k < job->dimensions; k++) {
        const float first = job->nodes[(uint32_t)items[0] * job->dimensions + k];
        float samples = 1, sum = 0, squares = 0;
        for (size_t i = step; i < count; i += step) {
            const float offset = job->nodes[(uint32_t)items[i] * job->dimensions + k] - first;
            samples++;
            sum += offset;
            squares += offset * offset;
        }
        const float spread = squares * samples - sum * sum;
        widest = spread > most ? k : widest;
        most = MOTE_MAX(spread, most);
    }
    return widest;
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

static void split_cells(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const splitting *job = context;
    for (; begin + job->span / 2 < end; begin += job->span) {
        mote_keyed *items = job->items + begin;
        const size_t count = MOTE_MIN(end - begin, job->span), axis = widest_axis(job, items, count);
        for (size_t i = 0; i < count; i++) {
            uint32_t bits;
            memcpy(&bits, job->nodes + (uint32_t)items[i] * job->dimensions + axis, sizeof bits);
            items[i] = mote_key(bits ^ (-(bits >> 31) | 1U << 31), (uint32_t)items[i]);
        }
        move_least_first(items, count, job->span / 2);
    }
}

void mote_order_as_tree(const mote_host *host, const float *nodes, size_t dimensions, mote_keyed *items,
                        size_t count)
{
    splitting job = {nodes, dimensions, 1, items};
    for (size_t i = 0; i < count; i++)
        items[i] = i;
    while (job.span < count)
        job.span *= 2;
    for (; job.span > 2; job.span /= 2)
        mote_parallel_for(host, count, MOTE_MAX(job.span, GRAIN), split_cells, &job);
}
