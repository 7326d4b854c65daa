/* Each cloud is put in Hilbert order, so that any aligned run of it can stand as one node. A first
 * stage matches all the nodes at once. For large clouds its nodes are long runs, and later stages
 * split them tile by tile, each tile in one processor's cache. */
#include "pair/pair.h"

#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "pair/level.h"

enum { GRAIN = 1 << 14, NODE_GRAIN = 256, MOST_IN_ONE_STAGE = 1 << 18, MOST_IN_FIRST_STAGE = 1 << 16 };
enum { LEAF_HEIGHT = 2, STAGE_HEIGHT = 4, TILE = 1 << 14 };

/* For the first stage, then for tiles. */
static const mote_schedule schedules[][2] = {
    [MOTE_PAIRING_OPTIMAL] = {{{2, 3, 4, 6, 10, 16, 24, 32, 48}, 3, 16, 5}, {{1, 1, 1, 2}, 1, 12, 12}},
    [MOTE_PAIRING_BEST] = {{{16, 20, 28, 40, 56, 80, 100, 120, 120}, 2, 10, 2}, {{6, 6, 8, 12}, 1, 6, 3}},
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
    mote_keyed *coarse_pairs, *fine_pairs;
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

/* Runs past the last whole coarse one go with their opposite numbers. */
static size_t fine_node(const tile *part, size_t index, int side)
{
    const pairing *job = part->job;
    const int height = job->coarse - job->fine;
    const size_t at = part->first + index, parent = at >> height;
    if (parent >= job->count >> job->coarse)
        return at;
    return (side_of(job->coarse_pairs[parent], side) << height) + at - (parent << height);
}

static void load_tile(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const tile *part = context;
    for (int side = 0; side < 2; side++)
        for (size_t i = begin; i < end; i++)
            load_node(part->job, side, fine_node(part, i, side), part->job->fine,
                      part->level->nodes[side] + i * part->job->dimensions);
}

static void store_tile(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const tile *part = context;
    const pairing *job = part->job;
    for (size_t i = begin; i < end; i++) {
        const size_t node = job->fine ? (uint32_t)part->level->sorter.items[i] : i;
        const size_t from = fine_node(part, node, 0), to = fine_node(part, part->level->match[node], 1);
        if (job->fine)
            job->fine_pairs[part->first + i] = mote_key((uint32_t)from, to);
        else
            job->partner[side_of(job->sorter.items[from], 0)] = (uint32_t)side_of(job->sorter.items[to], 1);
    }
}

static void match_tile(const mote_host *host, tile part, size_t count, int height, bool first_stage)
{
    const mote_pair_desc *desc = part.job->desc;
    part.level->count = count;
    mote_parallel_for(host, count, NODE_GRAIN, load_tile, &part);
    if (!first_stage)
        mote_center_level(part.level);
    mote_match_pyramid(host, part.level, height, &schedules[desc->pairing][!first_stage],
                       desc->seed + (uint32_t)part.first);
    mote_parallel_for(host, count, GRAIN, store_tile, &part);
}

static void match_tile_alone(void *context, size_t begin, size_t end, uint32_t worker)
{
    const pairing *job = context;
    const mote_host serial = mote_serial_host(job->host);
    match_tile(&serial, (tile){job, &job->levels[worker], begin}, end - begin, job->coarse - job->fine,
               false);
}

static void load_leaves(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const pairing *job = context;
    for (int side = 0; side < 2; side++)
        for (size_t i = begin; i < end; i++)
            load_node(job, side, i, job->coarse, job->levels->nodes[side] + i * job->dimensions);
}

/* The two k-d trees, laid side by side, give the first stage its pyramid. */
static void match_all(pairing *job)
{
    mote_level *level = job->levels;
    const size_t leaves = job->count >> job->coarse, count = job->count >> job->fine;
    mote_keyed *orders[2] = {job->coarse_pairs, level->sorter.items};
    mote_parallel_for(job->host, leaves, NODE_GRAIN, load_leaves, job);
    for (int side = 0; side < 2; side++)
        mote_order_as_tree(job->host, level->nodes[side], job->dimensions, orders[side], leaves);
    for (size_t i = 0; i < leaves; i++)
        job->coarse_pairs[i] = mote_key((uint32_t)orders[0][i], (uint32_t)orders[1][i]);
    int height = 1;
    while (count >> height > MOTE_BLOCK / 2)
        height++;
    match_tile(job->host, (tile){job, level, 0}, count, height, true);
}

/* One block of memory holds a level and all its arrays. */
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
                       (!job->fine || (job->fine_pairs = mote_alloc(host, count, sizeof(mote_keyed), error)));
    if (ready && first)
        match_all(job);
    else if (ready)
        mote_parallel_for(host, count, TILE, match_tile_alone, job);
    mote_arena_free(&arena);
    mote_free(host, job->coarse_pairs);
    job->coarse_pairs = job->fine_pairs;
    job->fine_pairs = NULL;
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
    job->coarse_pairs = mote_alloc(job->host, job->count >> job->coarse, sizeof(mote_keyed), error);
    if (!job->coarse_pairs || !run_stage(job, true, error))
        return false;
    while (job->fine) {
        job->coarse = job->fine;
        job->fine = (job->fine - 1) / STAGE_HEIGHT * STAGE_HEIGHT;
        if (!run_stage(job, false, error))
            return false;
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
    mote_free(host, job.coarse_pairs);
    mote_sorter_free(host, &job.sorter);
    return done;
}
