/* The cost of a pairing, and a slow, plain auction that finds the least there can be. */
#ifndef MOTE_TESTS_OPTIMUM_H
#define MOTE_TESTS_OPTIMUM_H

#include "base/cloud.h"
#include <stdlib.h>

static inline double squared_distance(const float *a, const float *b)
{
    const double x = (double)a[0] - b[0], y = (double)a[1] - b[1], z = (double)a[2] - b[2];
    return x * x + y * y + z * z;
}

static inline double pairing_cost(const mote_cloud *a, const mote_cloud *b, const uint32_t *partner)
{
    double sum = 0;
    for (size_t i = 0; i < a->count; i++)
        sum += squared_distance(a->positions + 3 * i, b->positions + 3 * (size_t)partner[i]);
    return sum / (double)a->count;
}

enum { SHORTLIST = 48 };

/* Prices only rise, so no target off the list can come to cost less than `others`. */
typedef struct shortlist {
    size_t targets[SHORTLIST];
    double others;
} shortlist;

static inline void make_shortlist(const float *from, const mote_cloud *b, const double *prices,
                                  shortlist *out)
{
    double totals[SHORTLIST];
    for (size_t i = 0; i < SHORTLIST; i++)
        totals[i] = INFINITY;
    for (size_t j = 0; j < b->count; j++) {
        const double total = squared_distance(from, b->positions + 3 * j) + prices[j];
        if (total >= totals[SHORTLIST - 1])
            continue;
        size_t at = SHORTLIST - 1;
        for (; at && totals[at - 1] > total; at--) {
            totals[at] = totals[at - 1];
            out->targets[at] = out->targets[at - 1];
        }
        totals[at] = total;
        out->targets[at] = j;
    }
    out->others = totals[SHORTLIST - 1];
}

/* Returns the best target, with its total and the next best's. */
static inline size_t best_target(const float *from, const mote_cloud *b, const double *prices,
                                 shortlist *list, double totals[2])
{
    for (;; make_shortlist(from, b, prices, list)) {
        size_t best = 0;
        totals[0] = totals[1] = list->others;
        for (size_t i = 0; i < SHORTLIST; i++) {
            const size_t j = list->targets[i];
            const double total = squared_distance(from, b->positions + 3 * j) + prices[j];
            totals[1] = fmin(totals[1], fmax(total, totals[0]));
            best = total <= totals[0] ? j + 1 : best;
            totals[0] = fmin(total, totals[0]);
        }
        if (best && list->others > 0)
            return best - 1;
    }
}

/* A lower bound, within 0.01% of `near` of the least cost. `near` is any good pairing's cost, above 0.
 * It needs at least SHORTLIST points, and takes time as their square. */
static inline double least_cost(const mote_cloud *a, const mote_cloud *b, double near)
{
    const size_t count = a->count;
    double *prices = calloc(count, sizeof *prices), totals[2], bound = 0;
    size_t *owners = calloc(count, sizeof *owners);
    shortlist *lists = calloc(count, sizeof *lists);
    if (!prices || !owners || !lists)
        abort();
    for (int phase = 0; phase < 8; phase++) {
        for (size_t j = 0; j < count; j++)
            owners[j] = count;
        for (size_t i = 0; i < count; i++)
            for (size_t bidder = i; bidder < count;) {
                const size_t target =
                    best_target(a->positions + 3 * bidder, b, prices, lists + bidder, totals);
                const size_t outbid = owners[target];
                prices[target] += totals[1] - totals[0] + near / (1 << 2 * phase);
                owners[target] = bidder;
                bidder = outbid;
            }
    }
    for (size_t i = 0; i < count; i++) {
        best_target(a->positions + 3 * i, b, prices, lists + i, totals);
        bound += (totals[0] - prices[i]) / (double)count;
    }
    free(prices);
    free(owners);
    free(lists);
    return bound;
}

#endif
