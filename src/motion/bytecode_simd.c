/* Runs a user's effect: each step of its bytecode is one vector loop over the batch. */
#include "language/bytecode.h"
#include "motion/program.h"

typedef uint32_t __attribute__((may_alias)) word;

_Static_assert(offsetof(mote_batch, random) == 0, "a batch begins with the particle's scalars, in order");
_Static_assert((int)MOTE_BYTECODE_BATCH == (int)MOTE_BATCH, "addresses are worked out for this size");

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
#define FORM(op, scalars)                                                                                    \
    case MOTE_ACTION(op, scalars):                                                                           \
        if ((scalars) < (1 << mote_arity(op)) - ((op) != MOTE_OP_COPY))                                      \
            run_loop(op, scalars, at);                                                                       \
        break;
#define FORMS(op) FORM(op, 0) FORM(op, 1) FORM(op, 2) FORM(op, 3) FORM(op, 4) FORM(op, 5) FORM(op, 6)

MOTE_INLINE void run_step(uint32_t action, operands at)
{
    switch (action) { /* NOLINTBEGIN(bugprone-branch-clone): forms that cannot occur are empty */
#define OPERATION(name, ...) FORMS(MOTE_OP_##name)
#include "language/operations.def"
        FORMS(MOTE_OP_SELECT)
        FORMS(MOTE_OP_MULTIPLY_ADD)
        FORMS(MOTE_OP_SUBTRACT_PRODUCT)
        FORMS(MOTE_OP_CLAMP)
        FORMS(MOTE_OP_SCALE_PRODUCT)
        FORMS(MOTE_OP_SCALE_SUM)
        FORMS(MOTE_OP_SCALE_DIFFERENCE)
        FORMS(MOTE_OP_PAST_NEAREST)
        FORMS(MOTE_OP_COPY)
    default: break;
    } /* NOLINTEND(bugprone-branch-clone) */
}

MOTE_INLINE word *word_at(char *const spaces[], uint32_t address)
{
    return (word *)(spaces[address & MOTE_SPACE_BITS] + (address & ~(uint32_t)MOTE_SPACE_BITS));
}

MOTE_INLINE operands operands_of(char *const spaces[], const mote_bytecode_step *step)
{
    return (operands){word_at(spaces, step->result), word_at(spaces, step->operands[0]),
                      word_at(spaces, step->operands[1]), word_at(spaces, step->operands[2])};
}

void MOTE_KERNEL(mote_run_bytecode)(const mote_bytecode *code, mote_batch *batch, const Uniforms *uniforms)
{
    _Alignas(64) word registers[MOTE_MOST_REGISTERS][MOTE_BATCH];
    word scalars[MOTE_MOST_SCALARS];
    char *const spaces[MOTE_SPACE_BITS + 1] = {[MOTE_IN_REGISTERS] = (char *)registers,
                                               [MOTE_IN_FIELDS] = (char *)batch,
                                               [MOTE_IN_SCALARS] = (char *)scalars};
    const uint32_t given = code->constant_count + code->uniform_count;
    __builtin_memcpy(scalars, code->words, code->constant_count * sizeof(word));
    for (uint32_t i = code->constant_count; i < given; i++)
        scalars[i] = *(const word *)((const char *)uniforms + code->words[i]);
    const mote_bytecode_step *step = (const mote_bytecode_step *)(code->words + given);
    const mote_bytecode_step *const first_varying = step + code->scalar_step_count, *const end =
                                                                                        step +
                                                                                        code->step_count;
    for (; step < first_varying; step++) {
        const operands at = operands_of(spaces, step);
        *at.result = mote_compute(step->action / MOTE_ACTION(1, 0), *at.a, *at.b, *at.c);
    }
    for (; step < end; step++)
        run_step(step->action, operands_of(spaces, step));
}
