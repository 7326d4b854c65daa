/* A ride in a .mote file. Each node's frames lie together, so that the block coder sees only how it changes.
 */
#include "bake/ride.h"

#include "base/error.h"
#include "pose/order.h"
#include <string.h>

enum { JOINTS, VERTICES, KINDS };
enum { TURNS, SHIFTS, RUNS };
enum { STORED_WEIGHT = 255, HIGH_BITS = MOTE_BINDING_WORDS, FIRST_WEIGHT };

typedef struct stored_head {
    uint32_t joint_count, node_count, frame_count, played_count, keeps_travel;
    float seconds, start, speed, travel[3];
    float min[3], max[3];
    float steps[KINDS][RUNS];
} stored_head;

_Static_assert(sizeof(stored_head) == 84, "it is stored as it stands");

/* The number that field `k` holds, in a record of a run; NULL if it holds none. */
static float *number_of(const mote_ride *ride, size_t record, int run, int k)
{
    mote_affine *matrix = mote_ride_frame(ride, record % ride->frame_count) + record / ride->frame_count;
    if (run == SHIFTS)
        return k < 3 ? &matrix->rows[k][3] : NULL;
    return k < 9 ? &matrix->rows[k / 3][k % 3] : NULL;
}

static int kind_of(const mote_ride *ride, size_t record)
{
    return record / ride->frame_count < ride->joint_count ? JOINTS : VERTICES;
}

/* A vertex's turn is only for normals, and can be rough. */
static void choose_steps(const mote_pose *pose, float steps[KINDS][RUNS])
{
    const mote_ride *ride = pose->ride;
    steps[JOINTS][TURNS] = 1.0f / 8192;
    steps[VERTICES][TURNS] = 1.0f / 48;
    steps[JOINTS][SHIFTS] = steps[VERTICES][SHIFTS] = MOTE_MAX(mote_longest_side(pose), 1e-20f) / 8192;
    for (size_t record = 0; record < (size_t)ride->frame_count * ride->node_count; record++)
        for (int run = 0; run < RUNS; run++) {
            float *step = &steps[kind_of(ride, record)][run];
            for (int k = 0; number_of(ride, record, run, k); k++)
                *step = MOTE_MAX(*step, fabsf(*number_of(ride, record, run, k)) / INT16_MAX);
        }
}

/* By node, since neighbours share their nodes but not which is heaviest. */
static mote_record record_of(const uint32_t *binding)
{
    uint32_t sorted[MOTE_BINDING_WORDS] = {0}, count = 0;
    for (; count < MOTE_BINDING_WORDS && binding[count] >> MOTE_NODE_BITS; count++) {
        uint32_t at = count;
        for (; at && (sorted[at - 1] & MOTE_NODE_MASK) > (binding[count] & MOTE_NODE_MASK); at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = binding[count];
    }
    mote_record record = {{0}};
    for (uint32_t j = 0, sum = 0, stored = 0; j < count; j++) {
        sum += sorted[j] >> MOTE_NODE_BITS;
        record.fields[j] = (uint16_t)sorted[j];
        record.fields[HIGH_BITS] |= (uint16_t)((sorted[j] >> 16 & 15) << 4 * j);
        const uint32_t reached = (sum * STORED_WEIGHT + MOTE_FULL_WEIGHT / 2) / MOTE_FULL_WEIGHT;
        if (j)
            record.fields[FIRST_WEIGHT + j - 1] = (uint16_t)(reached - stored);
        stored = reached;
    }
    return record;
}

static bool fill_binding(const uint16_t *fields, uint32_t node_count, uint32_t *binding)
{
    uint32_t nodes[MOTE_BINDING_WORDS];
    float weights[MOTE_BINDING_WORDS];
    int left = STORED_WEIGHT;
    for (int j = MOTE_BINDING_WORDS - 1; j >= 0; j--) {
        const int weight = j ? fields[FIRST_WEIGHT + j - 1] : left;
        nodes[j] = fields[j] | (fields[HIGH_BITS] >> 4 * j & 15U) << 16;
        weights[j] = (float)weight / STORED_WEIGHT;
        if ((left -= weight) < 0 || nodes[j] >= node_count)
            return false;
    }
    mote_pack_binding(nodes, weights, binding);
    return true;
}

static bool put_bindings(mote_baking *out, const uint32_t *bindings, size_t count, mote_order order,
                         mote_record *records)
{
    for (size_t i = 0; i < count; i++)
        records[mote_order_source(order, (uint32_t)i)] = record_of(bindings + MOTE_BINDING_WORDS * i);
    return mote_put_records(out, records, count);
}

static bool take_bindings(mote_unbaking *in, uint32_t *bindings, size_t count, mote_order order,
                          uint32_t node_count)
{
    mote_arena arena = {.host = in->host};
    const mote_record *records = mote_take_records(in, &arena, count);
    bool done = records;
    for (size_t i = 0; done && i < count; i++)
        done = fill_binding(records[mote_order_source(order, (uint32_t)i)].fields, node_count,
                            bindings + MOTE_BINDING_WORDS * i) ||
               mote_damaged(in, "a particle rides something that is not there");
    mote_arena_free(&arena);
    return done;
}

static mote_order order_of(const mote_pose *pose)
{
    return mote_order_of(pose->count, pose->stats.flags & MOTE_BANDED);
}

bool mote_put_ride(mote_baking *out, const mote_pose *pose)
{
    const mote_ride *ride = pose->ride;
    stored_head head = {.joint_count = ride->joint_count,
                        .node_count = ride->node_count,
                        .frame_count = ride->frame_count,
                        .played_count = ride->played_count,
                        .keeps_travel = ride->keeps_travel,
                        .seconds = ride->seconds,
                        .start = ride->start,
                        .speed = ride->speed};
    memcpy(head.travel, ride->travel, sizeof head.travel);
    memcpy(head.min, pose->stats.min, sizeof head.min);
    memcpy(head.max, pose->stats.max, sizeof head.max);
    choose_steps(pose, head.steps);
    const size_t count = (size_t)ride->frame_count * ride->node_count,
                 vertices = pose->model ? pose->model->vertex_count : 0;
    mote_record *records =
        mote_alloc(out->host, MOTE_MAX(MOTE_MAX(count, vertices), pose->count), sizeof *records, out->error);
    bool done = records && mote_put(out, &head, sizeof head) &&
                mote_put(out, mote_ride_jumps(ride), ride->frame_count);
    for (int run = 0; done && run < RUNS; run++) {
        memset(records, 0, count * sizeof *records);
        for (size_t i = 0; i < count; i++)
            for (int k = 0; number_of(ride, i, run, k); k++)
                records[i].fields[k] = (uint16_t)(int)floorf(
                    *number_of(ride, i, run, k) / head.steps[kind_of(ride, i)][run] + 0.5f);
        done = mote_put_records(out, records, count);
    }
    done = done && put_bindings(out, pose->bindings, pose->count, order_of(pose), records) &&
           (!vertices ||
            put_bindings(out, mote_model_bindings(pose->model), vertices, (mote_order){0}, records));
    mote_free(out->host, records);
    return done;
}

static bool is_sound(const stored_head *head, size_t bytes_left)
{
    const float largest = 1e15f;
    const uint64_t count = (uint64_t)head->frame_count * head->node_count;
    bool sound = count && head->joint_count <= head->node_count && head->played_count <= head->frame_count &&
                 count / MOTE_BLOCK_RECORDS * MOTE_BLOCK_SMALLEST <= bytes_left && head->seconds > 1e-3f &&
                 head->seconds < 1e6f && head->start >= 0 && head->start <= 1e6f && head->speed >= 0 &&
                 head->speed <= 100;
    for (int k = 0; k < 3; k++)
        sound &= -largest < head->min[k] && head->min[k] <= head->max[k] && head->max[k] < largest &&
                 fabsf(head->travel[k]) < largest;
    for (int k = 0; k < KINDS * RUNS; k++)
        sound &= fabsf(head->steps[k / RUNS][k % RUNS]) < largest;
    return sound;
}

static bool take_frames(mote_unbaking *in, const stored_head *head, mote_ride *ride)
{
    const size_t count = (size_t)ride->frame_count * ride->node_count;
    mote_bytes jumps;
    bool done = mote_take(in, ride->frame_count, &jumps);
    for (int run = 0; done && run < RUNS; run++) {
        mote_arena arena = {.host = in->host};
        const mote_record *records = mote_take_records(in, &arena, count);
        for (size_t i = 0; records && i < count; i++)
            for (int k = 0; number_of(ride, i, run, k); k++)
                *number_of(ride, i, run, k) =
                    (float)(int16_t)records[i].fields[k] * head->steps[kind_of(ride, i)][run];
        done = records;
        mote_arena_free(&arena);
    }
    if (done) {
        memcpy(mote_ride_frame(ride, ride->frame_count), mote_ride_frame(ride, 0),
               ride->node_count * sizeof(mote_affine));
        memcpy(mote_ride_jumps(ride), jumps.data, jumps.size);
        mote_ride_finish(in->host, ride);
    }
    return done;
}

bool mote_take_ride(mote_unbaking *in, mote_pose *pose, uint64_t memory_limit)
{
    stored_head stored;
    mote_bytes bytes;
    if (!mote_take(in, sizeof stored, &bytes))
        return false;
    memcpy(&stored, bytes.data, sizeof stored);
    if (!is_sound(&stored, in->rest.size))
        return mote_damaged(in, "an animation's counts, times or bounds make no sense");
    mote_ride head = {.joint_count = stored.joint_count,
                      .node_count = stored.node_count,
                      .frame_count = stored.frame_count,
                      .played_count = stored.played_count,
                      .keeps_travel = stored.keeps_travel,
                      .seconds = stored.seconds,
                      .start = stored.start,
                      .speed = stored.speed};
    memcpy(head.travel, stored.travel, sizeof head.travel);
    memcpy(head.low, pose->stats.min, sizeof head.low);
    memcpy(head.high, pose->stats.max, sizeof head.high);
    if (!mote_part_fits(in, "animation", mote_ride_size(&head), memory_limit))
        return false;
    mote_model *model = pose->model;
    if (!(pose->ride = mote_ride_create(in->host, &head, in->error)) ||
        !take_frames(in, &stored, pose->ride) ||
        !take_bindings(in, pose->bindings, pose->count, order_of(pose), head.node_count) ||
        (model && !take_bindings(in, mote_model_bindings(model), model->vertex_count, (mote_order){0},
                                 head.node_count)))
        return false;
    if (model)
        mote_model_finish(in->host, model);
    mote_pose_mount(in->host, pose, pose->ride, stored.min, stored.max);
    return true;
}
