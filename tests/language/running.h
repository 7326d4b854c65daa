/* Compiles an effect's text, and runs its move() on one batch. */
#ifndef MOTE_TESTS_LANGUAGE_RUNNING_H
#define MOTE_TESTS_LANGUAGE_RUNNING_H

#include "base/memory.h"
#include "motion/program.h"
#include "support/testing.h"
#include <string.h>

static inline mote_program *try_compiling(const char *text, mote_error *error)
{
    const mote_host host = mote_host_defaults();
    return mote_program_compile(&host, "test.glsl", text, strlen(text), error);
}

static inline void free_program(mote_program *program)
{
    const mote_host host = mote_host_defaults();
    mote_free(&host, program);
}

/* Checks on the way that every instruction set of this processor gives the same bits. */
static inline void run_move(const mote_program *program, mote_batch *batch, const Uniforms *uniforms)
{
    static mote_batch start, first;
    start = *batch;
    mote_host host = mote_host_defaults();
    for (int best = (int)host.isa, isa = best; isa >= 0; isa--) {
        host.isa = (mote_isa)isa;
        *batch = start;
        MOTE_PICK_KERNEL(&host, mote_run_bytecode)
        (mote_program_part(program, program->move), batch, uniforms);
        if (isa == best)
            first = *batch;
        assert_memory_equal(batch->position, first.position, sizeof first.position);
    }
}

#endif
