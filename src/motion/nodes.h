/* The processor's way to do read_nodes of motion/shared/riding.glsl. Whole matrices are blended and then
 * parted, which is many times faster than gathering each of their numbers. */
#ifndef MOTE_MOTION_NODES_H
#define MOTE_MOTION_NODES_H

#include "base/lanes.h"
#include "base/maths.h"
#include "motion/stages.h"
#include "rig/ride.h"

/* The generated loops for those stages are never run, but must compile. */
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

enum { NODES_PARTED = 16 };

/* Where each particle's nodes lie in the table, in floats, and their weights. */
typedef struct node_lanes {
    uint32_t places[MOTE_BINDING_WORDS][MOTE_BATCH];
    float weights[MOTE_BINDING_WORDS][MOTE_BATCH];
    const uint32_t *next_bindings; /* to fetch ahead */
} node_lanes;

/* Returns the most nodes that any follows. */
MOTE_INLINE int find_nodes(mote_batch *restrict batch, const mote_ride *ride, const uint32_t *bindings,
                           bool has_own_frames, node_lanes *restrict out)
{
    const uint32_t node_count = ride->node_count, joint_count = ride->joint_count;
    const float last_frame = (float)(ride->frame_count - 1);
    uint32_t any[MOTE_BINDING_WORDS] = {0};
    out->next_bindings = bindings + MOTE_BINDING_WORDS * MOTE_BATCH;
    for (size_t i = 0; i < MOTE_BATCH; i += NODES_PARTED)
        part_channels(bindings + MOTE_BINDING_WORDS * i, &out->places[0][i], MOTE_BATCH);
    MOTE_VECTOR_LOOP
    for (size_t i = 0; i < MOTE_BATCH; i++)
        batch->on_joints[i] = (out->places[0][i] & MOTE_NODE_MASK) < joint_count ? 1.0f : 0.0f;
    for (int j = 0; j < MOTE_BINDING_WORDS; j++) {
        uint32_t all = 0;
        MOTE_VECTOR_LOOP
        for (size_t i = 0; i < MOTE_BATCH; i++) {
            const uint32_t word = out->places[j][i];
            const float frame = has_own_frames ? MOTE_CLAMP(batch->frame[i], 0.0f, last_frame) : 0;
            all |= word;
            out->weights[j][i] = (float)(int32_t)(word >> MOTE_NODE_BITS) * (1.0f / MOTE_FULL_WEIGHT);
            out->places[j][i] = 12 * ((uint32_t)(int32_t)frame * node_count + (word & MOTE_NODE_MASK));
        }
        any[j] = all >> MOTE_NODE_BITS;
    }
    return any[3] ? 4 : any[2] ? 3 : any[1] ? 2 : 1;
}

/* A frame of the table; or with `mixes`, a share of the way from it to the next. */
typedef struct node_frame {
    const float *first, *next;
    float share;
} node_frame;

#define DEFINE_BLEND(type)                                                                                   \
    MOTE_INLINE type blended_##type(const float *table, const node_lanes *nodes, size_t i, int count)        \
    {                                                                                                        \
        type sum = nodes->weights[0][i] * *(const type *)(table + nodes->places[0][i]);                      \
        for (int j = 1; j < count; j++)                                                                      \
            sum += nodes->weights[j][i] * *(const type *)(table + nodes->places[j][i]);                      \
        return sum;                                                                                          \
    }
DEFINE_BLEND(floats4)
DEFINE_BLEND(floats16)

/* The three rows of one particle's matrix. */
MOTE_INLINE void blend_nodes(node_frame frame, bool mixes, const node_lanes *nodes, size_t i, int count,
                             floats4 *rows)
{
#ifdef __AVX512F__
    /* The last four numbers are the next node's, or the ride's padding. */
    floats16 sum = blended_floats16(frame.first, nodes, i, count);
    if (mixes)
        sum += frame.share * (blended_floats16(frame.next, nodes, i, count) - sum);
    rows[0] = __builtin_shufflevector(sum, sum, 0, 1, 2, 3);
    rows[NODES_PARTED] = __builtin_shufflevector(sum, sum, 4, 5, 6, 7);
    rows[2 * NODES_PARTED] = __builtin_shufflevector(sum, sum, 8, 9, 10, 11);
#else
    for (size_t row = 0; row < 3; row++) {
        floats4 sum = blended_floats4(frame.first + 4 * row, nodes, i, count);
        if (mixes)
            sum += frame.share * (blended_floats4(frame.next + 4 * row, nodes, i, count) - sum);
        rows[row * NODES_PARTED] = sum;
    }
#endif
}

MOTE_INLINE void read_frame(node_frame frame, bool mixes, const node_lanes *nodes, int count,
                            float *const lanes[3])
{
    _Alignas(64) floats4 rows[MOTE_BATCH / NODES_PARTED][3][NODES_PARTED];
    for (size_t group = 0; group < MOTE_BATCH / NODES_PARTED; group++) {
        for (size_t k = 0; k < MOTE_BINDING_WORDS; k++)
            __builtin_prefetch(nodes->next_bindings + (MOTE_BINDING_WORDS * group + k) * NODES_PARTED, 0, 2);
        for (size_t i = 0; i < NODES_PARTED; i++)
            blend_nodes(frame, mixes, nodes, group * NODES_PARTED + i, count, &rows[group][0][i]);
    }
    for (size_t group = 0; group < MOTE_BATCH / NODES_PARTED; group++)
        for (size_t row = 0; row < 3; row++)
            part_channels(rows[group][row], lanes[row] + group * NODES_PARTED, MOTE_BATCH);
}

/* Neighbours mostly follow as many nodes as each other, so there is a loop for each number. */
MOTE_INLINE void read_frame_by_count(node_frame frame, bool mixes, const node_lanes *nodes, int count,
                                     float *const lanes[3])
{
    if (MOTE_COMPACT)
        read_frame(frame, mixes, nodes, count, lanes);
    else if (count == 1)
        read_frame(frame, mixes, nodes, 1, lanes);
    else if (count == 2)
        read_frame(frame, mixes, nodes, 2, lanes);
    else if (count == 3)
        read_frame(frame, mixes, nodes, 3, lanes);
    else
        read_frame(frame, mixes, nodes, 4, lanes);
}

static __attribute__((noinline)) void read_batch_nodes(mote_batch *restrict batch, const mote_ride *ride,
                                                       const uint32_t *bindings)
{
    _Alignas(64) node_lanes nodes;
    const int count = find_nodes(batch, ride, bindings + MOTE_BINDING_WORDS * batch->first, true, &nodes);
    float *const lanes[2][3] = {{*batch->before_x, *batch->before_y, *batch->before_z},
                                {*batch->after_x, *batch->after_y, *batch->after_z}};
    for (size_t later = 0; later < 2; later++)
        read_frame_by_count((node_frame){.first = (const float *)mote_ride_frame(ride, later)}, false, &nodes,
                            count, lanes[later]);
}

static __attribute__((noinline)) void read_batch_resting(mote_batch *restrict batch, float now)
{
    const mote_ride *ride = batch->from_ride;
    _Alignas(64) node_lanes nodes;
    const int count = find_nodes(batch, ride, batch->from_words.bindings + MOTE_BINDING_WORDS * batch->first,
                                 false, &nodes);
    const uint32_t whole = (uint32_t)now;
    const node_frame frame = {(const float *)mote_ride_frame(ride, whole),
                              (const float *)mote_ride_frame(ride, whole + 1), now - (float)whole};
    read_frame_by_count(frame, true, &nodes, count,
                        (float *const[]){*batch->before_x, *batch->before_y, *batch->before_z});
}

#endif
