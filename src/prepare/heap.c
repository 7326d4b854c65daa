#include "prepare/heap.h"

#include "motion/prelude.h"
#include <string.h>

enum { CELLS = MOTE_HEAP_CELLS, MOST_COUNTED_BATCHES = 2048 };
#define MEAN_SLOPE (0.88f * MOTE_SAND_SLOPE)

typedef struct spot {
    int row, column;
    float down, across;
} spot;

static spot spot_at(const mote_heap *heap, float x, float z)
{
    const float u = clamp((x - heap->left) * heap->cells_a_unit, 0, CELLS - 1.001f);
    const float v = clamp((z - heap->back) * heap->cells_a_unit, 0, CELLS - 1.001f);
    return (spot){(int)v, (int)u, v - (float)(int)v, u - (float)(int)u};
}

static void count_grains(const mote_host *host, const mote_moment *moment, mote_heap *heap)
{
    const size_t count = moment->from->count;
    const size_t stride = MOTE_BATCH * (count / MOTE_BATCH / MOST_COUNTED_BATCHES | 1);
    mote_batch batch = {0};
    for (batch.first = 0; batch.first < count; batch.first += stride) {
        mote_moment_move(host, moment, 0, &batch);
        for (size_t i = 0; i < MOTE_MIN(count - batch.first, (size_t)MOTE_BATCH); i++) {
            const spot at = spot_at(heap, batch.position[0][i], batch.position[2][i]);
            heap->height[at.row + (at.down > 0.5f)][at.column + (at.across > 0.5f)] += 1;
        }
    }
}

/* Blurs along rows and transposes, so two calls blur both ways. */
static void blur_and_turn(float field[CELLS][CELLS])
{
    float old[CELLS][CELLS];
    memcpy(old, field, sizeof old);
    for (int row = 0; row < CELLS; row++)
        for (int column = 0; column < CELLS; column++)
            field[column][row] =
                0.5f * old[row][column] +
                0.25f * (old[row][MOTE_MAX(column - 1, 0)] + old[row][MOTE_MIN(column + 1, CELLS - 1)]);
}

/* The height, then its slopes along x and z. */
static vec3 surface_at(const mote_heap *heap, spot at)
{
    const float *near = &heap->height[at.row][at.column], *far = &heap->height[at.row + 1][at.column];
    const float near_height = mix(near[0], near[1], at.across), far_height = mix(far[0], far[1], at.across);
    return vec3(mix(near_height, far_height, at.down),
                mix(near[1] - near[0], far[1] - far[0], at.down) * heap->cells_a_unit,
                (far_height - near_height) * heap->cells_a_unit);
}

static void scale_to_slope(mote_heap *heap, float tallest)
{
    float slopes = 0, grains = 0, peak = 0;
    for (int row = 0; row + 1 < CELLS; row++)
        for (int column = 0; column + 1 < CELLS; column++) {
            const vec3 surface = surface_at(heap, (spot){row, column, 0.5f, 0.5f});
            slopes += surface.x * sqrt(square(surface.y) + square(surface.z));
            grains += surface.x;
            peak = max(peak, surface.x);
        }
    const float factor = min(MEAN_SLOPE * grains / max(slopes, 1e-9f), tallest / max(peak, 1e-9f));
    for (int row = 0; row < CELLS; row++)
        for (int column = 0; column < CELLS; column++)
            heap->height[row][column] *= factor;
}

/* Where slides have left it higher and lower. */
static void roughen(mote_heap *heap, float per_radius)
{
    for (int row = 0; row < CELLS; row++)
        for (int column = 0; column < CELLS; column++) {
            const vec3 at = scale(vec3((float)column, 0, (float)row), per_radius / heap->cells_a_unit);
            heap->height[row][column] *=
                1.0f + 0.22f * lumps(scale(at, 0.55f)) - 0.08f * abs(lumps(scale(at, 1.3f)));
        }
}

/* Nothing stands steeper than sand can, which leaves cones and ridges with straight sides. */
static void slump(mote_heap *heap)
{
    static const int steps[][2] = {{0, 1}, {1, 0}, {1, 1}, {1, -1}, {1, 2}, {1, -2}, {2, 1}, {2, -1}};
    const float drop = 1.3f * MOTE_SAND_SLOPE / heap->cells_a_unit;
    for (int way = 1; way >= -1; way -= 2)
        for (int i = 0; i < CELLS * CELLS; i++) {
            const int cell = way > 0 ? i : CELLS * CELLS - 1 - i, row = cell / CELLS, column = cell % CELLS;
            for (size_t k = 0; k < MOTE_COUNT_OF(steps); k++) {
                const int y = row - way * steps[k][0], x = column - way * steps[k][1];
                const float distance = sqrt((float)(steps[k][0] * steps[k][0] + steps[k][1] * steps[k][1]));
                if (y >= 0 && y < CELLS && x >= 0 && x < CELLS)
                    heap->height[row][column] =
                        max(heap->height[row][column], heap->height[y][x] - drop * distance);
            }
        }
}

void mote_heap_pile(const mote_host *host, const mote_moment *moment, mote_heap *heap)
{
    const Uniforms *u = &moment->uniforms;
    const mote_pose_stats *stats = &moment->from->stats;
    const float side = max(stats->max[0] - stats->min[0], stats->max[2] - stats->min[2]) +
                       2.6f * u->reach * u->heap_radius + 0.2f * u->height + 0.01f;
    *heap =
        (mote_heap){u->center.x - side / 2, u->center.z - side / 2, (CELLS - 1) / side, u->floor_y, {{0}}};
    count_grains(host, moment, heap);
    const int blurs = moment->from->count < 20000 ? 36 : moment->from->count < 150000 ? 12 : 6;
    for (int i = 0; i < blurs; i++)
        blur_and_turn(heap->height);
    scale_to_slope(heap, 0.36f * u->height);
    roughen(heap, 1 / (u->heap_radius + 1e-6f));
    slump(heap);
}

void mote_heap_settle(const mote_heap *heap, mote_batch *batch)
{
    for (size_t i = 0; i < MOTE_BATCH; i++) {
        const vec3 surface = surface_at(heap, spot_at(heap, batch->position[0][i], batch->position[2][i]));
        const uint random = reroll(batch->random[i], 0x2545f491U);
        batch->position[1][i] = heap->floor_y + surface.x * (1 - 0.03f * chance(random >> 8));
        mote_set_lane(batch->normal, i,
                      add(vec3(-1.5f * surface.y, 1, -1.5f * surface.z), scale(in_cube(random), 0.22f)));
        batch->openness[i] = 0.9f;
        batch->loose[i] = 1 - saturate(30 * surface.x);
    }
}
