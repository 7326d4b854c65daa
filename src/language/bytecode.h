/* A stage as steps over whole batches, so that the cost of choosing each step is shared by 256 particles.
 * What is the same for every particle is worked out first, once, among the scalars. */
#ifndef MOTE_LANGUAGE_BYTECODE_H
#define MOTE_LANGUAGE_BYTECODE_H

#include "language/code.h"

enum { MOTE_MOST_STEPS = 10000, MOTE_MOST_SCALARS = 4096, MOTE_MOST_REGISTERS = 128 };

/* A place below MOTE_MOST_REGISTERS is a register; from there up, one of the particle's scalars, in order. */
typedef struct mote_bytecode_step {
    uint8_t op;
    uint8_t scalars; /* a bit for each operand that is a scalar and not a place */
    uint16_t result, operands[3];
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
