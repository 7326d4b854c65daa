#include "motion/film_texel.h"
#include "motion/nodes.h"
#include "motion/order_texel.h"
#include "motion/program.h"
#include "motion/stage_loop.h"

#include "motion/loops.h"

#define loop_read_from_nodes(batch, uniforms)                                                                \
    read_batch_nodes(batch, (batch)->from_ride, (batch)->from_words.bindings)
#define loop_read_resting_nodes(batch, uniforms) read_batch_resting(batch, (uniforms)->from_ride.now)
#define loop_read_to_nodes(batch, uniforms)                                                                  \
    read_batch_nodes(batch, (batch)->to_ride, (batch)->to_words.bindings)

typedef void stage_loop(mote_batch *restrict batch, const Uniforms *restrict uniforms);

static const struct {
    stage_loop *move, *place, *shade;
} effect_loops[MOTE_EFFECT_COUNT] = {
#define EFFECT(name, ...) {loop_##name##_move, loop_##name##_place, loop_##name##_shade},
#include "motion/effects.def"
};

/* Neighbours in memory mostly leave together, and until they do, the air has no hold on them. */
static bool any_in_flight(const mote_batch *batch)
{
    int32_t any = 0;
    MOTE_VECTOR_LOOP
    for (size_t i = 0; i < MOTE_BATCH; i++)
        any |= batch->flight[i] > 0;
    return any;
}

void MOTE_KERNEL(mote_move_batch)(mote_batch *batch, const Uniforms *uniforms, mote_stage_set stages)
{
    const void *context = batch->context;
    batch->context = batch->turns;
    const mote_program *program = batch->effect->program;
#define MOVE(name)                                                                                           \
    if (MOTE_STAGE(name) == MOTE_STAGE(eddies) && stages & MOTE_STAGE(turbulence) && !any_in_flight(batch))  \
        stages &= ~(MOTE_STAGE(eddies) | MOTE_STAGE(turbulence));                                            \
    if (MOTE_STAGE(name) == MOTE_STAGE(film_from))                                                           \
        batch->context = batch->films;                                                                       \
    RUN_STAGE(name)
#define PREPARE RUN_STAGE
#define SHADE(name)
#define OF_EFFECT(name)                                                                                      \
    if ((stages & MOTE_STAGE(name)) && program)                                                              \
        MOTE_KERNEL(mote_run_bytecode)(mote_program_part(program, program->name), batch, uniforms);          \
    else if (stages & MOTE_STAGE(name))                                                                      \
        effect_loops[batch->effect->id].name(batch, uniforms);
#include "motion/stages.def"
    batch->context = context;
}
