/* Coarse to fine: each level's nodes are the midpoints of two below, and its matching starts theirs. */
#include "pair/level.h"

#include "base/maths.h"
#include "base/parallel.h"
#include <math.h>

enum { KEY_GRAIN = 4096, FEW = 1 << 15 };

static float random_signed(uint32_t *state)
{
    return 2 * mote_unit_float(mote_hash(++*state)) - 1;
}

/* A fresh turn and shift for each round, so that blocks never end in the same places. */
static void choose_view(mote_level *level, uint32_t *state)
{
    const size_t dimensions = level->dimensions;
    const float scale = 0.095f;
    for (int k = 0; k < 3; k++) {
        float *row = level->view[k] + 1;
        level->view[k][0] = 0.5f + 0.1f * random_signed(state);
        for (size_t i = 0; i < dimensions; i++)
            row[i] = random_signed(state);
        /* Gram-Schmidt: the last turn takes the row's own length. */
        for (int other = 0; other <= k; other++) {
            const float *earlier = level->view[other] + 1;
            float dot = 0;
            for (size_t i = 0; i < dimensions; i++)
                dot += row[i] * earlier[i];
            for (size_t i = 0; i < dimensions; i++)
                row[i] =
                    other < k ? row[i] - dot / (scale * scale) * earlier[i] : row[i] * scale / sqrtf(dot);
        }
    }
}

static void run_round(const mote_host *host, mote_level *level, uint32_t *state)
{
    choose_view(level, state);
    mote_parallel_for(host, level->count, KEY_GRAIN, MOTE_PICK_KERNEL(host, mote_key_midpoints), level);
    mote_sort_keyed(host, &level->sorter, level->count, mote_curve_bits(level->count));
    mote_parallel_for(host, level->count, MOTE_BLOCK_BATCH, MOTE_PICK_KERNEL(host, mote_auction_blocks),
                      level);
}

static void halve(mote_level *level)
{
    const size_t dimensions = level->dimensions;
    for (int side = 0; side < 2; side++) {
        const float *from = level->nodes[side];
        float *to = level->nodes[side] += level->count * dimensions;
        for (size_t i = 0; i < level->count / 2; i++, from += 2 * dimensions)
            for (size_t k = 0; k < dimensions; k++)
                *to++ = (from[k] + from[k + dimensions]) / 2;
    }
    level->count /= 2;
}

/* An odd node out has no parent; it joins here, with its opposite number. */
static void expand(mote_level *level, size_t count)
{
    for (size_t i = count; i--;)
        level->match[i] = (uint32_t)(i / 2 < level->count ? 2 * (size_t)level->match[i / 2] + i % 2 : i);
    level->count = count;
    for (int side = 0; side < 2; side++)
        level->nodes[side] -= count * level->dimensions;
}

void mote_match_pyramid(const mote_host *host, mote_level *finest, int height, const mote_schedule *schedule,
                        uint32_t seed)
{
    mote_level level = *finest;
    level.curve_keys = MOTE_PICK_KERNEL(host, mote_curve_keys);
    uint32_t state = mote_hash(seed);
    level.step_cost = schedule->step_cost;
    /* Few points cost little, and each of their mistakes counts for more. */
    const int effort = finest->count < FEW && finest->count >> height <= MOTE_BLOCK ? 3 : 1;
    for (int i = 0; i < height; i++)
        halve(&level);
    for (size_t i = 0; i < level.count; i++)
        level.match[i] = (uint32_t)i;
    while (height--) {
        expand(&level, finest->count >> height);
        const int rounds = effort * schedule->rounds[MOTE_MIN(height, MOTE_SCHEDULE_LEVELS - 1)];
        for (int left = rounds; left--;) {
            level.slack =
                height ? schedule->slack
                       : schedule->last_slack + (schedule->slack - schedule->last_slack) * left / rounds;
            run_round(host, &level, &state);
        }
    }
}

void mote_center_level(const mote_level *level)
{
    const size_t dimensions = level->dimensions, step = (level->count / 256 + 1) * dimensions;
    const size_t end = level->count * dimensions;
    float centers[2][MOTE_MOST_DIMENSIONS] = {0}, squares = 1e-30f, samples = 0;
    for (size_t i = 0; i < end; i += step) {
        samples++;
        for (int side = 0; side < 2; side++)
            for (size_t k = 0; k < dimensions; k++) {
                const float offset = level->nodes[side][i + k] - centers[side][k];
                centers[side][k] += offset / samples;
                squares += offset * offset * (1 - 1 / samples);
            }
    }
    const float scale = sqrtf(2 * samples / squares);
    for (int side = 0; side < 2; side++)
        for (size_t k = 0; k < dimensions; k++)
            for (size_t i = k; i < end; i += dimensions)
                level->nodes[side][i] = (level->nodes[side][i] - centers[side][k]) * scale;
}
