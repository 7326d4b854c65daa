/* Each cloud is put in Hilbert order, so that any aligned run of it can stand as one node. A first
 * stage matches all the nodes at once. For large clouds its nodes are long runs, and later stages
 * split them tile by tile, each tile in one processor's cache. */
#include "pair/pair.h"

#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "pair/level.h"
#include <string.h>

enum { GRAIN = 1 << 14, NODE_GRAIN = 256, MOST_IN_ONE_STAGE = 1 << 18, MOST_IN_FIRST_STAGE = 1 << 16 };
enum { LEAF_HEIGHT = 2, TILE = 1 << 13, MOST_FETCHED_EARLY = 8 };

/* Between shapes that are nearly the same, paths are under a spacing long, and every mistake shows. */
typedef enum task { WHOLE, WHOLE_ALIKE, TILES, TASKS } task;

static const mote_schedule schedules[][TASKS] = {
    [MOTE_PAIRING_OPTIMAL] = {[WHOLE] = {{2, 3, 4, 6, 10, 16, 24, 32, 48}, 24, 16, 5},
                              [WHOLE_ALIKE] = {{22, 12, 8, 8, 8, 8, 8, 8, 8}, 56, 24, 2},
                              [TILES] = {{1, 1}, 24, 12, 12}},
    [MOTE_PAIRING_BEST] = {[WHOLE] = {{16, 20, 28, 40, 56, 80, 100, 120, 120}, 24, 10, 2},
                           [WHOLE_ALIKE] = {{100, 60, 50, 50, 50, 50, 50, 50, 50}, 56, 20, 2},
                           [TILES] = {{6, 6}, 24, 8, 3}},
};
/* Moving or scaling one cloud does not change which pairing is shortest. */
typedef struct frame {
    float center[3], scale;
} frame;

typedef struct pairing {
    const mote_host *host;
    const mote_pair_desc *desc;
    const mote_cloud *clouds[2];
    uint32_t *partner;
    size_t count, dimensions;
    frame frames[2];
    float color_scale;
    mote_sorter sorter; /* once both clouds are sorted, item i holds the i-th index of each */
    /* The stage in hand turns pairs of runs of 2^coarse points into pairs of runs of 2^fine. */
    int coarse, fine;
    uint32_t *coarse_match, *fine_match;
    /* The first cloud's runs of 2^route_height points, in an order that keeps them together in flight.
     * Tiles follow it and the cloud's own order in turn, so that each stage mends the last one's seams. */
    uint32_t *route;
    int route_height;
    bool by_route;
    mote_level *levels; /* one for each worker */
} pairing;

static size_t side_of(mote_keyed pair, int side)
{
    return (uint32_t)(side ? pair : pair >> 32);
}

/* A Feistel network, repeated until it lands in range, shuffles with no memory and in any order. */
static void scramble(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const pairing *job = context;
    const int half = (65 - __builtin_clzll(job->count)) / 2;
    const uint32_t mask = (1U << half) - 1, seed = mote_hash(job->desc->seed + 1);
    for (size_t i = begin; i < end; i++) {
        uint32_t at = (uint32_t)i;
        while (job->desc->pairing == MOTE_PAIRING_RANDOM) {
            for (uint32_t turn = 0; turn < 4; turn++)
                at = (at & mask) << half |
                     ((at >> half ^ mote_hash((at & mask) + (turn << 16) + seed)) & mask);
            if (at < job->count)
                break;
        }
        job->partner[i] = at;
    }
}

/* The first cloud's order waits in `partner` while the second is sorted. */
static void park_order(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const pairing *job = context;
    for (size_t i = begin; i < end; i++)
        job->partner[i] = (uint32_t)job->sorter.items[i];
}

static void join_orders(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const pairing *job = context;
    for (size_t i = begin; i < end; i++)
        job->sorter.items[i] = mote_key(job->partner[i], (uint32_t)job->sorter.items[i]);
}

/* Sets the frame from evenly spread points, and returns their longest side. */
static float find_frame(pairing *job, int side)
{
    const size_t step = job->count / 4096 + 1;
    double variance = 0, longest = 0;
    for (int k = 0; k < 3; k++) {
        const float *along = job->clouds[side]->positions + k;
        const double first = along[3 * side_of(job->sorter.items[0], side)];
        double samples = 0, sum = 0, squares = 0, low = 0, high = 0;
        for (size_t i = 0; i < job->count; i += step) {
            const double offset = along[3 * side_of(job->sorter.items[i], side)] - first;
            samples++;
            sum += offset;
            squares += offset * offset;
            low = MOTE_MIN(offset, low);
            high = MOTE_MAX(offset, high);
        }
        job->frames[side].center[k] = (float)(first + sum / samples);
        variance += (squares - sum * sum / samples) / samples;
        longest = MOTE_MAX(high - low, longest);
    }
    job->frames[side].scale = variance > 0 ? (float)(1 / sqrt(variance)) : 1;
    return (float)longest * job->frames[side].scale;
}

static void find_frames(pairing *job)
{
    const float sides = find_frame(job, 0) * find_frame(job, 1);
    /* Colours enter on both sides of a product, and black to white is sqrt(3) long. */
    const float spread = job->dimensions > 3 ? job->desc->color_weight * sqrtf(MOTE_MAX(sides, 1) / 3) : 0;
    const float shrink = 1 / MOTE_MAX(1, spread / 2);
    job->color_scale = spread * shrink / 255;
    job->frames[0].scale *= shrink;
    job->frames[1].scale *= shrink;
}

/* The mean of one aligned run of 2^height points. */
static void load_node(const pairing *job, int side, size_t node, int height, float *out)
{
    const mote_cloud *cloud = job->clouds[side];
    const frame *view = &job->frames[side];
    const size_t count = (size_t)1 << height;
    const mote_keyed *items = job->sorter.items + node * count;
    const float share = 1 / (float)count;
    float sum[3] = {0};
    for (size_t i = 0; i < count; i++)
        for (int k = 0; k < 3; k++)
            sum[k] += cloud->positions[3 * side_of(items[i], side) + k] - view->center[k];
    for (int k = 0; k < 3; k++)
        out[k] = sum[k] * (share * view->scale);
    for (size_t k = 3; k < job->dimensions; k++) {
        uint32_t channel = 0;
        for (size_t i = 0; i < count; i++)
            channel += cloud->colors[side_of(items[i], side)] >> 8 * (k - 3) & 255;
        out[k] = ((float)channel * share - 128) * job->color_scale;
    }
}

typedef struct tile {
    const pairing *job;
    mote_level *level;
    size_t first; /* among the stage's fine nodes */
} tile;

/* Carries a map between runs of 2^height down to the stage's fine nodes. Those past the last whole run
 * stay where they are. */
static size_t follow(const pairing *job, const uint32_t *map, int height, size_t node)
{
    const int shift = height - job->fine;
    const size_t run = node >> shift;
    return run < job->count >> height ? ((size_t)map[run] << shift) + node - (run << shift) : node;
}

static size_t fine_node(const tile *part, size_t index, int side)
{
    const pairing *job = part->job;
    const size_t at = part->first + index,
                 from = job->by_route ? follow(job, job->route, job->route_height, at) : at;
    return side ? follow(job, job->coarse_match, job->coarse, from) : from;
}

static void load_tile(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const tile *part = context;
    const pairing *job = part->job;
    const size_t points = (size_t)1 << job->fine;
    size_t nodes[NODE_GRAIN];
    for (int side = 0; side < 2; side++) {
        /* A cloud in no order misses the cache at every point. */
        for (size_t i = 0; i < end - begin; i++) {
            nodes[i] = fine_node(part, begin + i, side);
            for (size_t j = 0; j < points && points <= MOST_FETCHED_EARLY; j++)
                __builtin_prefetch(job->clouds[side]->positions +
                                   3 * side_of(job->sorter.items[nodes[i] * points + j], side));
        }
        for (size_t i = 0; i < end - begin; i++)
            load_node(job, side, nodes[i], job->fine,
                      part->level->nodes[side] + (begin + i) * job->dimensions);
    }
}

static void store_tile(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const tile *part = context;
    const pairing *job = part->job;
    for (size_t i = begin; i < end; i++) {
        const size_t from = fine_node(part, i, 0), to = fine_node(part, part->level->match[i], 1);
        if (job->fine)
            job->fine_match[from] = (uint32_t)to;
        else
            job->partner[side_of(job->sorter.items[from], 0)] = (uint32_t)side_of(job->sorter.items[to], 1);
    }
}

static void match_tile(const mote_host *host, tile part, size_t count, int height, task kind)
{
    const mote_pair_desc *desc = part.job->desc;
    part.level->count = count;
    mote_parallel_for(host, count, NODE_GRAIN, load_tile, &part);
    if (kind == TILES)
        mote_center_level(part.level);
    mote_match_pyramid(host, part.level, height, &schedules[desc->pairing][kind],
                       desc->seed + (uint32_t)part.first);
    mote_parallel_for(host, count, GRAIN, store_tile, &part);
}

static void match_tile_alone(void *context, size_t begin, size_t end, uint32_t worker)
{
    const pairing *job = context;
    const mote_host serial = mote_serial_host(job->host);
    match_tile(&serial, (tile){job, &job->levels[worker], begin}, end - begin, job->coarse - job->fine,
               TILES);
}

static void load_leaves(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const pairing *job = context;
    for (int side = 0; side < 2; side++)
        for (size_t i = begin; i < end; i++)
            load_node(job, side, i, job->coarse, job->levels->nodes[side] + i * job->dimensions);
}

/* Lays the two k-d trees side by side. Returns whether their leaves are then close together. */
static bool pair_leaves(pairing *job)
{
    mote_level *level = job->levels;
    mote_keyed *orders[2] = {level->sorter.items, level->sorter.spare};
    level->count = job->count >> job->coarse;
    job->route_height = job->coarse;
    mote_parallel_for(job->host, level->count, NODE_GRAIN, load_leaves, job);
    mote_order_as_trees(job->host, level, orders);
    float squares = 0;
    for (size_t i = 0; i < level->count; i++) {
        const size_t from = (uint32_t)orders[0][i], to = (uint32_t)orders[1][i];
        job->route[i] = (uint32_t)from;
        job->coarse_match[from] = (uint32_t)to;
        for (size_t k = 0; k < job->dimensions; k++) {
            const float path =
                level->nodes[0][from * job->dimensions + k] - level->nodes[1][to * job->dimensions + k];
            squares += path * path;
        }
    }
    /* The second term allows for the leaves' own size. */
    return squares < 0.02f * (float)level->count + 100;
}

/* A run of the curve may straddle a jump. That is seldom worth avoiding, unless the paths are short. */
static void match_all(pairing *job)
{
    const size_t count = job->count >> job->fine;
    const bool alike = pair_leaves(job) && !job->fine;
    if (alike) {
        job->coarse = 0;
        pair_leaves(job);
    }
    int height = 1;
    while (count >> height > MOTE_BLOCK / 2)
        height++;
    const tile whole = {job, job->levels, 0};
    match_tile(job->host, whole, count, height, alike ? WHOLE_ALIKE : WHOLE);
    if (!job->fine)
        return;
    for (size_t i = 0; i < count; i++)
        job->levels->match[i] = (uint32_t)fine_node(&whole, (uint32_t)job->levels->sorter.items[i], 0);
    memcpy(job->route, job->levels->match, count * sizeof *job->route);
    job->route_height = job->fine;
}

/* One block of memory holds all of a level's arrays. */
static bool make_levels(pairing *job, mote_arena *arena, size_t levels, size_t count, mote_error *error)
{
    const size_t room = count + count % 2, floats = 2 * room * job->dimensions;
    if (!(job->levels = mote_arena_alloc(arena, levels, sizeof *job->levels, error)))
        return false;
    for (size_t i = 0; i < levels; i++) {
        mote_keyed *items = mote_arena_alloc(arena, 5 * room + 2 * floats, sizeof(float), error);
        if (!items)
            return false;
        float *nodes = (float *)(items + 2 * room);
        job->levels[i] = (mote_level){.dimensions = job->dimensions,
                                      .nodes = {nodes, nodes + floats},
                                      .match = (uint32_t *)(nodes + 2 * floats),
                                      .sorter = {items, items + room, job->sorter.tallies}};
    }
    return true;
}

static bool run_stage(pairing *job, bool first, mote_error *error)
{
    const mote_host *host = job->host;
    const size_t count = job->count >> job->fine;
    const size_t workers = MOTE_CLAMP(host->jobs.workers, 1, count / TILE + 1);
    mote_arena arena = {.host = host};
    const bool ready = mote_progress(host, "pairing", 0.15f + 0.3f / (float)(1 + job->fine), error) &&
                       make_levels(job, &arena, first ? 1 : workers, first ? count : TILE, error) &&
                       (!job->fine || (job->fine_match = mote_alloc(host, count, sizeof(uint32_t), error)));
    if (ready && first)
        match_all(job);
    else if (ready)
        mote_parallel_for(host, count, TILE, match_tile_alone, job);
    mote_arena_free(&arena);
    mote_free(host, job->coarse_match);
    job->coarse_match = job->fine_match;
    job->fine_match = NULL;
    return ready;
}

static bool sort_clouds(pairing *job, mote_error *error)
{
    const mote_host *host = job->host;
    if (!mote_sorter_create(host, job->count, &job->sorter, error))
        return false;
    for (int side = 0; side < 2; side++) {
        if (!mote_progress(host, "pairing", 0.075f * (float)side, error))
            return false;
        mote_sort_points(host, &job->sorter, job->clouds[side]->positions, job->count);
        mote_parallel_for(host, job->count, GRAIN, side ? join_orders : park_order, job);
    }
    mote_free(host, job->sorter.spare);
    job->sorter.spare = NULL;
    return true;
}

static bool run_stages(pairing *job, mote_error *error)
{
    find_frames(job);
    while (job->count > MOST_IN_ONE_STAGE && job->count >> job->fine > MOST_IN_FIRST_STAGE)
        job->fine++;
    job->coarse = job->fine + LEAF_HEIGHT;
    job->by_route = true;
    if (!(job->route = mote_alloc(job->host, job->count >> job->fine, sizeof(uint32_t), error)) ||
        !(job->coarse_match = mote_alloc(job->host, job->count >> job->fine, sizeof(uint32_t), error)) ||
        !run_stage(job, true, error))
        return false;
    while (job->fine) {
        job->coarse = job->fine;
        /* Down through the odd heights to 0, so that the last seams are the finest. */
        job->fine = job->fine > 1 ? (job->fine - 2) | 1 : 0;
        if (!run_stage(job, false, error))
            return false;
        job->by_route = !job->by_route;
    }
    return mote_progress(job->host, "pairing", 1, error);
}

bool mote_pair(const mote_host *host, const mote_cloud *a, const mote_cloud *b, const mote_pair_desc *desc,
               uint32_t *partner, mote_error *error)
{
    if (a->count != b->count)
        return mote_fail(error, MOTE_ERROR_ARGUMENT, "cannot pair %zu points with %zu", a->count, b->count);
    if ((uint64_t)a->count >> 32)
        return mote_fail(error, MOTE_ERROR_LIMIT, "cannot pair more than %u points", UINT32_MAX);
    const bool by_color = desc->color_weight > 0 && a->colors && b->colors;
    pairing job = {host, desc, {a, b}, partner, a->count, .dimensions = by_color ? 6 : 3};
    if (!job.count)
        return true;
    if (desc->pairing > MOTE_PAIRING_BEST) {
        mote_parallel_for(host, job.count, GRAIN, scramble, &job);
        return true;
    }
    const bool done = sort_clouds(&job, error) && run_stages(&job, error);
    mote_free(host, job.coarse_match);
    mote_free(host, job.route);
    mote_sorter_free(host, &job.sorter);
    return done;
}
