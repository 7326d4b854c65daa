/* Runs a user's effect: each step of its bytecode is one vector loop over the batch. */
#include "language/bytecode.h"
#include "motion/program.h"

typedef uint32_t __attribute__((may_alias)) word;

_Static_assert(offsetof(mote_batch, random) == 0, "a batch begins with the particle's scalars, in order");

typedef struct operands {
    word *result;
    const word *a, *b, *c;
} operands;

/* `op` and `scalars` are constants wherever this is inlined. */
MOTE_INLINE void run_loop(mote_op op, unsigned scalars, operands at)
{
    const uint32_t a = *at.a, b = *at.b, c = *at.c;
    MOTE_LONG_VECTOR_LOOP(4)
    for (size_t i = 0; i < MOTE_BATCH; i++)
        at.result[i] =
            mote_compute(op, scalars & 1 ? a : at.a[i], scalars & 2 ? b : at.b[i], scalars & 4 ? c : at.c[i]);
}

/* Only a copy may have nothing but scalars. */
#define FORM(bits)                                                                                           \
    case bits:                                                                                               \
        if ((bits) < (1 << mote_arity(op)) - (op != MOTE_OP_COPY))                                           \
            run_loop(op, bits, at);                                                                          \
        break;

MOTE_INLINE void run_form(mote_op op, unsigned scalars, operands at)
{
    switch (scalars) {
        FORM(0) FORM(1) FORM(2) FORM(3) FORM(4) FORM(5) FORM(6) default : break;
    }
}

#define RUN(name)                                                                                            \
    case MOTE_OP_##name: run_form(MOTE_OP_##name, step->scalars, at); break;

static void run_step(const mote_bytecode_step *step, operands at)
{
    switch (step->op) {
#define OPERATION(name, ...) RUN(name)
#include "language/operations.def"
        RUN(SELECT) RUN(MULTIPLY_ADD) RUN(SUBTRACT_PRODUCT) RUN(CLAMP) RUN(COPY) default : break;
    }
}

typedef struct machine {
    _Alignas(64) word registers[MOTE_MOST_REGISTERS][MOTE_BATCH];
    word scalars[MOTE_MOST_SCALARS];
    word *fields;
} machine;

static word *place(machine *m, size_t number)
{
    return number < MOTE_MOST_REGISTERS ? m->registers[number]
                                        : m->fields + (number - MOTE_MOST_REGISTERS) * MOTE_BATCH;
}

static const word *operand(machine *m, const mote_bytecode_step *step, int k)
{
    return step->scalars >> k & 1 ? m->scalars + step->operands[k] : place(m, step->operands[k]);
}

void MOTE_KERNEL(mote_run_bytecode)(const mote_bytecode *code, mote_batch *batch, const Uniforms *uniforms)
{
    machine m;
    m.fields = (word *)batch;
    const uint32_t given = code->constant_count + code->uniform_count;
    __builtin_memcpy(m.scalars, code->words, code->constant_count * sizeof(word));
    for (uint32_t i = code->constant_count; i < given; i++)
        m.scalars[i] = *(const word *)((const char *)uniforms + code->words[i]);
    const mote_bytecode_step *const steps = (const mote_bytecode_step *)(code->words + given), *step = steps;
    for (; step < steps + code->scalar_step_count; step++)
        m.scalars[step->result] = mote_compute(step->op, m.scalars[step->operands[0]],
                                               m.scalars[step->operands[1]], m.scalars[step->operands[2]]);
    for (; step < steps + code->step_count; step++)
        run_step(step, (operands){place(&m, step->result), operand(&m, step, 0), operand(&m, step, 1),
                                  operand(&m, step, 2)});
}
