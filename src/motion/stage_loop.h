/* What the generated loops are made of. Define any host functions before including those loops. */
#ifndef MOTE_MOTION_STAGE_LOOP_H
#define MOTE_MOTION_STAGE_LOOP_H

#include "motion/effects.h"

typedef struct mote_streams {
    mote_words from, to;
    size_t first;
} mote_streams;

/* The compiler drops the loads that a stage does not use. */
MOTE_INLINE Stored load_stored(mote_streams streams, size_t i)
{
    const mote_words from = streams.from, to = streams.to;
    const size_t first = streams.first;
    /* An unoptimised build keeps every load, so absent arrays need somewhere safe to point. */
    return (Stored){.index = (uint)first + (uint)i,
                    .from_xy = (from.places + 2 * first)[2 * i],
                    .from_zc = (from.places + 2 * first)[2 * i + 1],
                    .from_detail = (from.details ? from.details : from.places)[first + i],
                    .to_xy = (to.places + 2 * first)[2 * i],
                    .to_zc = (to.places + 2 * first)[2 * i + 1],
                    .to_detail = (to.details ? to.details : to.places)[first + i],
                    .velocity = (from.velocities ? from.velocities : from.places)[first + i]};
}

#define STAGE_LOOP(name)                                                                                     \
    static __attribute__((noinline, unused)) void name(mote_batch *restrict batch,                           \
                                                       const Uniforms *restrict U __attribute__((unused)))

#define STAGE_LOCALS                                                                                         \
    __attribute__((unused)) const mote_streams streams = {batch->from_words, batch->to_words, batch->first}; \
    __attribute__((unused)) const void *const context = batch->context;

/* NOLINTNEXTLINE(bugprone-macro-parentheses): a declaration */
#define FOR_EACH_PARTICLE(i) MOTE_LONG_VECTOR_LOOP(2) for (size_t i = 0; i < MOTE_BATCH; i++)

#define RUN_STAGE(name)                                                                                      \
    if (stages & MOTE_STAGE(name))                                                                           \
        loop_##name(batch, uniforms);

#endif
