/* The two halves of a round: finding pairs that fly together, and an auction among each block of them. */
#include "pair/level.h"

#include "base/maths.h"
#include <math.h>

/* Left alone, clang unrolls a loop this short before it can vectorise it. */
#if defined(__clang__) && !defined(MOTE_SCALAR)
#define SHORT_VECTOR_LOOP _Pragma("clang loop vectorize_width(32) interleave_count(1) unroll(disable)")
#else
#define SHORT_VECTOR_LOOP
#endif

/* One value for each pair of a block. The padding repeats the last, and keeps rows on cache lines. */
typedef float lanes[MOTE_BLOCK + 16];

MOTE_INLINE void project(const mote_level *level, size_t first, size_t count, size_t axis,
                         float unit[3][MOTE_CURVE_BATCH])
{
    float sums[3][MOTE_CURVE_BATCH] = {0};
    for (size_t i = 0; i < count; i++) {
        const float *from = level->nodes[0] + (first + i) * level->dimensions + axis;
        const float *to = level->nodes[1] + level->match[first + i] * level->dimensions + axis;
        for (int k = 0; k < 3; k++)
            sums[k][i] = from[k] + to[k];
    }
    for (int k = 0; k < 3; k++) {
        const float *row = level->view[k] + 1 + axis, shift = level->view[k][0];
        MOTE_VECTOR_LOOP
        for (int i = 0; i < MOTE_CURVE_BATCH; i++)
            unit[k][i] =
                (axis ? unit[k][i] : shift) + row[0] * sums[0][i] + row[1] * sums[1][i] + row[2] * sums[2][i];
    }
}

void MOTE_KERNEL(mote_key_midpoints)(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const mote_level *level = context;
    float unit[3][MOTE_CURVE_BATCH] = {0};
    uint32_t keys[MOTE_CURVE_BATCH];
    for (; begin < end; begin += MOTE_CURVE_BATCH) {
        const size_t count = MOTE_MIN(end - begin, MOTE_CURVE_BATCH);
        for (size_t axis = 0; axis < level->dimensions; axis += 3)
            project(level, begin, count, axis, unit);
        level->curve_keys(unit, keys);
        mote_keyed *items = level->sorter.items + begin;
        for (size_t i = 0; i < count; i++)
            items[i] = mote_key(keys[i], begin + i);
    }
}

/* A cost and a price share 16 bits with the number of their target, so one minimum finds the best.
 * While any target is unsold at price 0, no price passes DEAREST + slack, so their sum fits. */
enum { TARGET_BITS = 5, STAYING_COST = 400, DEAREST = 990, NOBODY = MOTE_BLOCK };

typedef struct auction {
    _Alignas(64) uint16_t costs[MOTE_BLOCK][MOTE_BLOCK];
    uint16_t prices[MOTE_BLOCK];
    uint32_t targets[MOTE_BLOCK + 1];
    uint8_t owners[MOTE_BLOCK];
    uint32_t count, bidder, entered;
} auction;

/* Adding in four columns gives the same order of additions at any vector width. */
MOTE_INLINE float total(const float *values)
{
    typedef float columns __attribute__((vector_size(16), aligned(4), may_alias));
    const columns *rows = (const columns *)values;
    const columns sum =
        ((rows[0] + rows[1]) + (rows[2] + rows[3])) + ((rows[4] + rows[5]) + (rows[6] + rows[7]));
    return (sum[0] + sum[2]) + (sum[1] + sum[3]);
}

/* The fourth roots keep a jump in the curve from counting for much. Inlined, clang leaves it scalar. */
__attribute__((noinline)) static float typical_step(lanes squares[2], uint32_t count)
{
    MOTE_VECTOR_LOOP
    for (int i = 0; i < MOTE_BLOCK; i++)
        squares[0][i] = sqrtf(sqrtf(squares[0][i] * squares[1][i]));
    const float root = total(squares[0]) / (float)count;
    return root * root;
}

/* Centres the ends, and scales them so that a typical step to the next pair costs `step_cost`. */
MOTE_INLINE void normalise(lanes ends[2][MOTE_MOST_DIMENSIONS], size_t dimensions, uint32_t count,
                           float step_cost, lanes own)
{
    lanes steps[2] = {0};
    for (size_t row = 0; row < 2 * dimensions; row++) {
        float *along = ends[row % 2][row / 2];
        const float mean = total(along) / MOTE_BLOCK;
        MOTE_VECTOR_LOOP
        for (int i = 0; i < MOTE_BLOCK; i++) {
            const float step = along[i + 1] - along[i];
            steps[row % 2][i] += step * step;
            along[i] -= mean;
        }
    }
    const float scale = step_cost / (typical_step(steps, count) + 1e-18f);
    for (size_t k = 0; k < dimensions; k++) {
        MOTE_VECTOR_LOOP
        for (int i = 0; i < MOTE_BLOCK; i++) {
            ends[0][k][i] *= scale;
            own[i] += ends[0][k][i] * ends[1][k][i] / 2;
        }
    }
}

/* Squared distance differs from -2 a.b only by terms that every matching pays. Adding half of each
 * pair's own a.b starts the prices where they would end if the block moved linearly. */
MOTE_INLINE void set_costs(auction *sale, lanes ends[2][MOTE_MOST_DIMENSIONS], size_t dimensions,
                           const lanes own)
{
    lanes *from = ends[0], *to = ends[1], with_color;
    for (uint32_t i = 0; i < sale->count; i++) {
        const float *base = own;
        if (dimensions > 3) {
            MOTE_VECTOR_LOOP
            for (int j = 0; j < MOTE_BLOCK; j++)
                with_color[j] =
                    own[j] - from[3][i] * to[3][j] - from[4][i] * to[4][j] - from[5][i] * to[5][j];
            base = with_color;
        }
        const float x = from[0][i], y = from[1][i], z = from[2][i], offset = own[i] + STAYING_COST + 0.5f;
        SHORT_VECTOR_LOOP
        for (int j = 0; j < MOTE_BLOCK; j++) {
            const float cost = base[j] + offset - x * to[0][j] - y * to[1][j] - z * to[2][j];
            const float above = cost > 0 ? cost : 0;
            sale->costs[i][j] =
                (uint16_t)((uint16_t)(int32_t)(above < DEAREST ? above : DEAREST) << TARGET_BITS);
        }
        /* A tie keeps what it has. */
        sale->costs[i][i] = (STAYING_COST - 1) << TARGET_BITS;
    }
}

static void open_auction(const mote_level *level, const mote_keyed *items, uint32_t count, auction *sale)
{
    _Alignas(64) lanes ends[2][MOTE_MOST_DIMENSIONS], own = {0};
    const size_t dimensions = level->dimensions;
    for (size_t axis = 0; axis < dimensions; axis += 3)
        for (uint32_t i = 0; i <= MOTE_BLOCK; i++) {
            const uint32_t node = (uint32_t)items[MOTE_MIN(i, count - 1)], target = level->match[node];
            sale->targets[i] = target;
            for (size_t k = axis; k < axis + 3; k++) {
                ends[0][k][i] = level->nodes[0][node * dimensions + k];
                ends[1][k][i] = level->nodes[1][target * dimensions + k];
            }
        }
    for (uint32_t i = 0; i < MOTE_BLOCK; i++) {
        sale->owners[i] = NOBODY;
        sale->prices[i] = (uint16_t)(i < count ? i : (2047 - DEAREST) << TARGET_BITS);
    }
    sale->count = count;
    sale->bidder = sale->entered = 0;
    normalise(ends, dimensions, count, level->step_cost, own);
    set_costs(sale, ends, dimensions, own);
}

MOTE_INLINE uint16_t least_total(const auction *sale, uint16_t offset)
{
    const uint16_t *costs = sale->costs[sale->bidder];
    uint16_t least = UINT16_MAX;
    SHORT_VECTOR_LOOP
    for (int j = 0; j < MOTE_BLOCK; j++) {
        const uint16_t sum = costs[j] + sale->prices[j] + offset;
        if (sum < least)
            least = sum;
    }
    return least;
}

/* One bid waits on the last, so several auctions take turns to keep the processor busy. */
MOTE_INLINE void run_auctions(auction **open, size_t count, uint32_t raise)
{
    uint16_t best[MOTE_BLOCK_BATCH / MOTE_BLOCK], leads[MOTE_BLOCK_BATCH / MOTE_BLOCK];
    while (count) {
        for (size_t i = 0; i < count; i++)
            best[i] = least_total(open[i], 0);
        /* Taking away the best and 1 more wraps it round to the worst, and leaves the next best's lead. */
        for (size_t i = 0; i < count; i++)
            leads[i] = least_total(open[i], ~best[i]);
        size_t still_open = 0;
        for (size_t i = 0; i < count; i++) {
            auction *sale = open[i];
            const uint32_t target = best[i] % MOTE_BLOCK, outbid = sale->owners[target];
            const uint32_t was_unsold = outbid / NOBODY;
            sale->prices[target] += (leads[i] & -MOTE_BLOCK) + raise;
            sale->owners[target] = (uint8_t)sale->bidder;
            sale->entered += was_unsold;
            sale->bidder = outbid % NOBODY | (sale->entered & -was_unsold);
            open[still_open] = sale;
            still_open += sale->entered < sale->count;
        }
        count = still_open;
    }
}

void MOTE_KERNEL(mote_auction_blocks)(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const mote_level *level = context;
    auction sales[MOTE_BLOCK_BATCH / MOTE_BLOCK], *open[MOTE_BLOCK_BATCH / MOTE_BLOCK];
    const mote_keyed *items = level->sorter.items;
    size_t count = 0;
    for (size_t at = begin; at < end; at += MOTE_BLOCK, count++) {
        open[count] = &sales[count];
        open_auction(level, items + at, (uint32_t)MOTE_MIN(end - at, MOTE_BLOCK), open[count]);
    }
    run_auctions(open, count, (uint32_t)level->slack << TARGET_BITS);
    for (size_t i = 0; i < count; i++, begin += MOTE_BLOCK)
        for (uint32_t j = 0; j < sales[i].count; j++)
            level->match[(uint32_t)items[begin + sales[i].owners[j]]] = sales[i].targets[j];
}
