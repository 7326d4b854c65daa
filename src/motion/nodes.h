/* The processor's way to do read_nodes of motion/shared/riding.glsl. Whole matrices are blended and then
 * parted, which is many times faster than gathering each of their numbers. */
#ifndef MOTE_MOTION_NODES_H
#define MOTE_MOTION_NODES_H

#include "base/lanes.h"
#include "base/maths.h"
#include "motion/stages.h"
#include "rig/ride.h"

/* The generated loops for those two stages are never run, but must compile. */
MOTE_INLINE uvec4 binding_of(const void *context, int end, uint index)
{
    (void)context, (void)end, (void)index;
    return (uvec4){0};
}

MOTE_INLINE vec4 ride_row(const void *context, int end, uint row)
{
    (void)context, (void)end, (void)row;
    return (vec4){0};
}

enum { NODE_ROWS = 6, NODES_PARTED = 16 };

MOTE_INLINE void blend_nodes(const mote_ride *ride, const uint32_t *binding, uint32_t frame, floats4 *rows)
{
    const float *before = (const float *)mote_ride_frame(ride, frame),
                *after = before + 12 * (size_t)ride->node_count;
    floats8 first_two[2] = {{0}, {0}};
    floats4 third[2] = {{0}, {0}};
    for (int j = 0; j < MOTE_BINDING_WORDS && (!j || binding[j] >> MOTE_NODE_BITS); j++) {
        const size_t at = 12 * (size_t)(binding[j] & MOTE_NODE_MASK);
        const float weight = (float)(int32_t)(binding[j] >> MOTE_NODE_BITS) * (1.0f / MOTE_FULL_WEIGHT);
        first_two[0] += weight * *(const floats8 *)(before + at);
        first_two[1] += weight * *(const floats8 *)(after + at);
        third[0] += weight * *(const floats4 *)(before + at + 8);
        third[1] += weight * *(const floats4 *)(after + at + 8);
    }
    for (size_t k = 0; k < 2; k++, rows += 3 * NODES_PARTED) {
        rows[0] = __builtin_shufflevector(first_two[k], first_two[k], 0, 1, 2, 3);
        rows[NODES_PARTED] = __builtin_shufflevector(first_two[k], first_two[k], 4, 5, 6, 7);
        rows[2 * NODES_PARTED] = third[k];
    }
}

static __attribute__((noinline)) void read_batch_nodes(mote_batch *restrict batch, const mote_ride *ride,
                                                       const uint32_t *bindings)
{
    bindings += MOTE_BINDING_WORDS * batch->first;
    _Alignas(64) floats4 rows[MOTE_BATCH / NODES_PARTED][NODE_ROWS][NODES_PARTED];
    for (size_t i = 0; i < MOTE_BATCH; i++) {
        const uint32_t *binding = bindings + MOTE_BINDING_WORDS * i;
        __builtin_prefetch(binding + MOTE_BINDING_WORDS * MOTE_BATCH);
        blend_nodes(ride, binding, MOTE_MIN((uint32_t)(int32_t)batch->frame[i], ride->frame_count - 1),
                    &rows[i / NODES_PARTED][0][i % NODES_PARTED]);
        batch->on_joints[i] = (binding[0] & MOTE_NODE_MASK) < ride->joint_count;
    }
    float *const lanes[NODE_ROWS] = {*batch->before_x, *batch->before_y, *batch->before_z,
                                     *batch->after_x,  *batch->after_y,  *batch->after_z};
    for (size_t i = 0; i < MOTE_BATCH; i += NODES_PARTED)
        for (size_t row = 0; row < NODE_ROWS; row++)
            part_channels(rows[i / NODES_PARTED][row], lanes[row] + i, MOTE_BATCH);
}

#endif
