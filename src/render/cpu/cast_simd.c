/* A batch of casters into the cells of the three maps. */
#include "render/cpu/canvas.h"
#include <string.h>

#include "motion/prelude.h"
#include "motion/shared/unpack.glsl.h"
#include "render/shared/matter.glsl.h"

/* Casters lie apart in a pose, so their words are copied together. */
typedef struct gathered_words {
    uint32_t places[2 * MOTE_BATCH], details[MOTE_BATCH], velocities[MOTE_BATCH];
    uint32_t bindings[MOTE_BINDING_WORDS * MOTE_BATCH];
} gathered_words;

FN mote_words gather_words(mote_words words, const uint32_t *indices, gathered_words *out)
{
    for (size_t i = 0; i < MOTE_BATCH; i += CASTER_RUN) {
        memcpy(out->places + 2 * i, words.places + 2 * (size_t)indices[i], 2 * sizeof(uint32_t[CASTER_RUN]));
        if (words.details)
            memcpy(out->details + i, words.details + indices[i], sizeof(uint32_t[CASTER_RUN]));
        if (words.velocities)
            memcpy(out->velocities + i, words.velocities + indices[i], sizeof(uint32_t[CASTER_RUN]));
        if (words.bindings)
            memcpy(out->bindings + MOTE_BINDING_WORDS * i,
                   words.bindings + MOTE_BINDING_WORDS * (size_t)indices[i],
                   sizeof(uint32_t[CASTER_RUN][MOTE_BINDING_WORDS]));
    }
    return (mote_words){out->places, words.details ? out->details : NULL,
                        words.velocities ? out->velocities : NULL, words.bindings ? out->bindings : NULL};
}

static void fetch_ahead(const Uniforms *u, mote_words words, uint32_t first, uint32_t stride)
{
    for (uint32_t nth = first; nth < first + MOTE_BATCH; nth += CASTER_RUN) {
        const size_t index = caster_index(u, nth, stride);
        __builtin_prefetch(words.places + 2 * index);
        __builtin_prefetch(words.places + 2 * index + CASTER_RUN);
        if (words.details)
            __builtin_prefetch(words.details + index);
        for (size_t k = 0; k < CASTER_RUN && words.bindings; k += 4)
            __builtin_prefetch(words.bindings + MOTE_BINDING_WORDS * (index + k));
    }
}

FN int32_t lesser(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

FN int32_t greater(int32_t a, int32_t b)
{
    return a > b ? a : b;
}

FN void mark_cells(const Uniforms *restrict u, const mote_batch *restrict batch, int map, int32_t count,
                   size_t stride, mote_cell_layer *layer)
{
    /* The nearness for a mark's first cell, and then for its other three: 0 where it has none. */
    uint32_t values[MOTE_BATCH];
    int32_t cells[MOTE_BATCH];
    mote_box box = layer->marked[map];
    int32_t left = box.left, top = box.top, right = box.right, bottom = box.bottom;
    MOTE_VECTOR_LOOP
    for (int32_t i = 0; i < MOTE_BATCH; i++) {
        const Particle p = {.position = mote_lane(batch->position, (size_t)i),
                            .x = batch->x[i],
                            .y = batch->y[i],
                            .size = batch->size[i],
                            .weight = pick(i < count, batch->weight[i], 0),
                            .blend = batch->blend[i],
                            .nearness = batch->nearness[i],
                            .random = batch->random[i]};
        const vec4 mark = caster_mark(u, map, p);
        const int32_t x = to_int(mark.x), y = to_int(mark.y);
        cells[i] = y * (int32_t)stride + x;
        values[i] = to_uint(mark.z) | to_uint(pick(mark.w > 1, mark.z, 0)) << 16;
        left = lesser(left, to_int(pick(mark.w > 0, mark.x, 1e9f)));
        top = lesser(top, to_int(pick(mark.w > 0, mark.y, 1e9f)));
        right = greater(right, to_int(mark.x + mark.w));
        bottom = greater(bottom, to_int(mark.y + mark.w));
    }
    layer->marked[map] = (mote_box){left, top, right, bottom};
    uint16_t *all = layer->cells;
    for (size_t i = 0; i < MOTE_BATCH; i++) {
        uint16_t *upper = all + cells[i], *lower = upper + stride;
        const uint16_t first = (uint16_t)values[i], other = (uint16_t)(values[i] >> 16);
        upper[0] = MOTE_MAX(upper[0], first);
        upper[1] = MOTE_MAX(upper[1], other);
        lower[0] = MOTE_MAX(lower[0], other);
        lower[1] = MOTE_MAX(lower[1], other);
    }
}

void MOTE_KERNEL(mote_cast_batch)(const mote_host *host, const mote_draw *draw, size_t first, size_t count,
                                  size_t stride, mote_cell_layer *layer)
{
    const mote_moment *moment = &draw->moment;
    const Uniforms *u = &moment->uniforms;
    uint32_t indices[MOTE_BATCH];
    const uint32_t last = (uint32_t)(first + count) - CASTER_RUN, caster_stride = draw->caster_stride;
    for (uint32_t i = 0; i < MOTE_BATCH; i += CASTER_RUN) {
        const uint32_t start = caster_index(u, MOTE_MIN((uint32_t)first + i, last), caster_stride);
        for (uint32_t k = 0; k < CASTER_RUN; k++)
            indices[i + k] = start + k;
    }
    mote_batch batch;
    gathered_words from, to;
    mote_moment_bind(moment, &batch);
    batch.first = 0;
    batch.from_words = gather_words(batch.from_words, indices, &from);
    batch.to_words =
        moment->to == moment->from ? batch.from_words : gather_words(batch.to_words, indices, &to);
    MOTE_PICK_KERNEL(host, mote_move_batch)(&batch, u, MOTE_STAGE(unpack));
    MOTE_VECTOR_LOOP
    for (size_t i = 0; i < MOTE_BATCH; i++) {
        batch.random[i] = random_of(u, indices[i]);
        batch.order[i] = batch.pace[i] = pace_of(u, indices[i], batch.random[i]);
    }
    const bool goes_on = first + 2 * (size_t)MOTE_BATCH <= mote_caster_count(draw);
    if (goes_on)
        fetch_ahead(u, mote_pose_words(moment->from), (uint32_t)first + MOTE_BATCH, caster_stride);
    const mote_stage_set stages = mote_caster_stages(moment->stages) & ~MOTE_STAGE(unpack);
    MOTE_PICK_KERNEL(host, mote_move_batch)(&batch, u, stages);
    if (goes_on)
        fetch_ahead(u, mote_pose_words(moment->to), (uint32_t)first + MOTE_BATCH, caster_stride);
    MOTE_PICK_KERNEL(host, mote_shade_batch)(&batch, u, stages);
    mark_cells(u, &batch, VIEW_MAP, (int32_t)count, stride, layer);
    if (u->maps.regions[LIGHT_MAP].height > 0)
        mark_cells(u, &batch, LIGHT_MAP, (int32_t)count, stride, layer);
    if (u->maps.regions[FLOOR_MAP].height > 0)
        mark_cells(u, &batch, FLOOR_MAP, (int32_t)count, stride, layer);
}
