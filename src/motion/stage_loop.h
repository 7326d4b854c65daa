/* STAGE_LOOP(name) defines loop_name, which runs that stage over a batch. */
#ifndef MOTE_MOTION_STAGE_LOOP_H
#define MOTE_MOTION_STAGE_LOOP_H

#include "motion/prelude.h"
#include "motion/stages.h"
#include <string.h>

#define LOAD_SCALAR(name) p.name = batch->name[i];
#define LOAD_VEC3(name) p.name = vec3(batch->name[0][i], batch->name[1][i], batch->name[2][i]);

/* The compiler drops the loads that the stage does not use. */
FN Particle load_particle(const mote_batch *batch, mote_words from, mote_words to, size_t first, size_t i)
{
    Particle p;
    p.index = (uint)first + (uint)i;
    p.from_xy = (from.places + 2 * first)[2 * i];
    p.from_zc = (from.places + 2 * first)[2 * i + 1];
    p.to_xy = (to.places + 2 * first)[2 * i];
    p.to_zc = (to.places + 2 * first)[2 * i + 1];
    /* An unoptimised build keeps every load, so absent arrays need somewhere safe to point. */
    p.from_detail = (from.details ? from.details : from.places)[first + i];
    p.to_detail = (to.details ? to.details : to.places)[first + i];
    p.velocity = (from.velocities ? from.velocities : from.places)[first + i];
    PARTICLE_FIELDS(LOAD_SCALAR, LOAD_SCALAR, LOAD_VEC3)
    return p;
}

FN uint bits_of(float x)
{
    uint bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

/* Where the compiler can tell that a stage left a field alone, it is not stored. */
#define STORE_UNLESS(same, slot, value)                                                                      \
    if (!(__builtin_constant_p(same) && (same)))                                                             \
        (slot) = (value);
#define STORE_LANE(slot, field) STORE_UNLESS(bits_of(p.field) == bits_of(old.field), slot, p.field)
#define STORE_UINT(name) STORE_UNLESS(p.name == old.name, batch->name[i], p.name)
#define STORE_FLOAT(name) STORE_LANE(batch->name[i], name)
/* NOLINTBEGIN(bugprone-macro-parentheses): `name` is a field */
#define STORE_VEC3(name)                                                                                     \
    STORE_LANE(batch->name[0][i], name.x)                                                                    \
    STORE_LANE(batch->name[1][i], name.y) STORE_LANE(batch->name[2][i], name.z)

/* NOLINTEND(bugprone-macro-parentheses) */

#define STAGE_LOOP(name)                                                                                     \
    static __attribute__((noinline)) void loop_##name(mote_batch *restrict batch,                            \
                                                      const Uniforms *restrict uniforms)                     \
    {                                                                                                        \
        const mote_words from = batch->from_words, to = batch->to_words;                                     \
        const size_t first = batch->first;                                                                   \
        MOTE_LONG_VECTOR_LOOP(4)                                                                             \
        for (size_t i = 0; i < MOTE_BATCH; i++) {                                                            \
            const Particle old = load_particle(batch, from, to, first, i);                                   \
            const Particle p = stage_##name(old, uniforms);                                                  \
            PARTICLE_FIELDS(STORE_UINT, STORE_FLOAT, STORE_VEC3)                                             \
        }                                                                                                    \
    }

#define RUN_STAGE(name)                                                                                      \
    if (stages & MOTE_STAGE(name))                                                                           \
        loop_##name(batch, uniforms);

#endif
