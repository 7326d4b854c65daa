/* A stage as steps over whole batches, so that the cost of choosing each step is shared by 256 particles.
 * What is the same for every particle is worked out first, once, among the scalars. */
#ifndef MOTE_LANGUAGE_BYTECODE_H
#define MOTE_LANGUAGE_BYTECODE_H

#include "language/code.h"

enum { MOTE_MOST_STEPS = 10000, MOTE_MOST_SCALARS = 4096, MOTE_MOST_REGISTERS = 128 };

/* An address is an offset in bytes plus, in its two low bits, what it is an offset into. A register, and each
 * scalar of a particle's fields, is a word for each particle of a batch. */
enum { MOTE_IN_REGISTERS, MOTE_IN_FIELDS, MOTE_IN_SCALARS, MOTE_SPACE_BITS = 3 };
enum { MOTE_BYTECODE_BATCH = 256 };

/* `scalars` has a bit for each operand that is a scalar. */
#define MOTE_ACTION(op, scalars) ((op)*8 + (scalars))

typedef struct mote_bytecode_step {
    uint32_t action;
    uint32_t result, operands[3];
} mote_bytecode_step;

/* Followed by a word for each constant, a word for each uniform with its offset in bytes, and the steps. The
 * scalars are numbered in that order too. It holds no pointer, so it may be copied anywhere. */
typedef struct mote_bytecode {
    uint32_t size; /* of the whole, a multiple of 4 */
    uint32_t constant_count, uniform_count, scalar_step_count, step_count;
    uint32_t words[];
} mote_bytecode;

/* From a stage that reads one uniform block at most, and calls no host function. Mistakes are reported at
 * `where`. It lasts as long as the compiler. */
const mote_bytecode *mote_assemble(mote_compiler *compiler, const mote_code *code, const mote_token *where);

#endif
