/* A function as straight-line scalar code: calls are inlined, loops unrolled, and both sides of a branch
 * computed and then chosen between. An instruction's number names its value. */
#ifndef MOTE_LANGUAGE_CODE_H
#define MOTE_LANGUAGE_CODE_H

#include "language/compute.h"
#include "language/language.h"

/* As in operations.def. */
typedef enum mote_scalar { MOTE_SCALAR_F, MOTE_SCALAR_W, MOTE_SCALAR_B } mote_scalar;

typedef uint16_t mote_ref;

/* An operand that is not used is MOTE_FALSE. */
enum { MOTE_FALSE, MOTE_TRUE };

typedef struct mote_instruction {
    uint8_t op, scalar, variable;
    bool varies; /* from particle to particle */
    mote_ref a, b, c;
    uint32_t bits;
} mote_instruction;

typedef struct mote_code_output {
    uint8_t variable;
    uint16_t offset;
    mote_ref value;
} mote_code_output;

enum { MOTE_CODE_VARIABLES = 32, MOTE_CODE_HOST_FUNCTIONS = 16 };

typedef struct mote_code {
    const mote_syntax *function;
    const mote_instruction *instructions;
    uint32_t count;
    const mote_syntax *variables[MOTE_CODE_VARIABLES]; /* the parameters, then the uniform blocks */
    uint32_t variable_count;
    const mote_syntax *host_functions[MOTE_CODE_HOST_FUNCTIONS];
    uint32_t host_function_count;
    const mote_code_output *outputs; /* what it changes in its inout parameters */
    uint32_t output_count;
    const mote_ref *result;
} mote_code;

/* The code lasts as long as the compiler. */
bool mote_lower(mote_compiler *compiler, const mote_syntax *function, mote_code *out);
/* The value of a top-level constant, or a parameter's default, as the bits of each scalar. */
const uint32_t *mote_constant_value(mote_compiler *compiler, const mote_syntax *declaration);

static inline mote_scalar mote_scalar_of(mote_sl_base base)
{
    return base == MOTE_SL_FLOAT ? MOTE_SCALAR_F : base == MOTE_SL_BOOL ? MOTE_SCALAR_B : MOTE_SCALAR_W;
}

#endif
