/* Coarse to fine: each level's nodes are the midpoints of two below, and its matching starts theirs. */
#include "pair/level.h"

#include "base/maths.h"
#include "base/parallel.h"
#include <math.h>

enum { KEY_GRAIN = 4096, ALIKE_AT = 1024 };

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

/* Then paths are only a few nodes long, and every small mistake shows. */
static bool shapes_are_alike(const mote_level *level)
{
    float sum = 0;
    for (size_t i = 0; i < level->count; i++)
        for (size_t k = 0; k < level->dimensions; k++) {
            const float path = level->nodes[0][i * level->dimensions + k] -
                               level->nodes[1][level->match[i] * level->dimensions + k];
            sum += path * path;
        }
    return sum < 0.02f * (float)level->count;
}

void mote_match_pyramid(const mote_host *host, mote_level *finest, int height, const mote_schedule *schedule,
                        uint32_t seed)
{
    mote_level level = *finest;
    level.curve_keys = MOTE_PICK_KERNEL(host, mote_curve_keys);
    uint32_t state = mote_hash(seed);
    int factor = 1;
    for (int i = 0; i < height; i++)
        halve(&level);
    for (size_t i = 0; i < level.count; i++)
        level.match[i] = (uint32_t)i;
    while (height--) {
        expand(&level, finest->count >> height);
        for (int left = factor * schedule->rounds[MOTE_MIN(height, MOTE_SCHEDULE_LEVELS - 1)]; left--;) {
            level.slack = height           ? schedule->slack
                          : left >= factor ? (schedule->slack + schedule->last_slack) / 2
                                           : schedule->last_slack;
            run_round(host, &level, &state);
        }
        if (level.count / ALIKE_AT == 1 && shapes_are_alike(&level))
            factor = schedule->alike_factor;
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
