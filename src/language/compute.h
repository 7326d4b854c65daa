/* The operations, on the bits of their operands: for folding constants, and for running the bytecode. */
#ifndef MOTE_LANGUAGE_COMPUTE_H
#define MOTE_LANGUAGE_COMPUTE_H

#include "language/scalar.h"

typedef enum mote_op {
#define OPERATION(name, ...) MOTE_OP_##name,
#include "language/operations.def"
    MOTE_OP_SELECT, /* a ? b : c */
    /* Only in the bytecode. All but the last do the work of two, and round as the two would. */
    MOTE_OP_MULTIPLY_ADD,     /* a * b + c */
    MOTE_OP_SUBTRACT_PRODUCT, /* c - a * b */
    MOTE_OP_CLAMP,            /* min(max(a, b), c) */
    MOTE_OP_SCALE_PRODUCT,    /* a * b * c */
    MOTE_OP_SCALE_SUM,        /* (a + b) * c */
    MOTE_OP_SCALE_DIFFERENCE, /* (a - b) * c */
    MOTE_OP_PAST_NEAREST,     /* a - nearest(a) */
    MOTE_OP_COPY,
    /* Not computed */
    MOTE_OP_CONSTANT, /* bits */
    MOTE_OP_INPUT,    /* the scalar at `bits` in the variable numbered `variable` */
    MOTE_OP_ARGUMENT, /* a, after the arguments b */
    MOTE_OP_CALL,     /* the host function numbered `bits`, on the arguments a */
    MOTE_OP_RESULT    /* the scalar at `bits` in what the call a returned */
} mote_op;

#define MOTE_C_TYPE_F float
#define MOTE_C_TYPE_W uint32_t
#define MOTE_C_TYPE_B uint32_t
#define MOTE_FROM_BITS_F mote_float_of
#define MOTE_FROM_BITS_W
#define MOTE_FROM_BITS_B
#define MOTE_TO_BITS_F mote_bits_of
#define MOTE_TO_BITS_W
#define MOTE_TO_BITS_B

MOTE_INLINE uint32_t mote_compute(mote_op op, uint32_t first, uint32_t second, uint32_t third)
{
    const float x = mote_float_of(first), y = mote_float_of(second), z = mote_float_of(third);
    switch (op) {
#define OPERATION(name, result, operand, arity, expression, ...)                                             \
    case MOTE_OP_##name: {                                                                                   \
        __attribute__((unused)) const MOTE_C_TYPE_##operand a = MOTE_FROM_BITS_##operand(first),             \
                                                            b = MOTE_FROM_BITS_##operand(second),            \
                                                            c = MOTE_FROM_BITS_##operand(third);             \
        return MOTE_TO_BITS_##result(expression);                                                            \
    }
#include "language/operations.def"
    case MOTE_OP_SELECT: return first ? second : third;
    case MOTE_OP_MULTIPLY_ADD: return mote_bits_of(x * y + z);
    case MOTE_OP_SUBTRACT_PRODUCT: return mote_bits_of(z - x * y);
    case MOTE_OP_CLAMP: return mote_bits_of(mote_minf(mote_maxf(x, y), z));
    case MOTE_OP_SCALE_PRODUCT: return mote_bits_of(x * y * z);
    case MOTE_OP_SCALE_SUM: return mote_bits_of((x + y) * z);
    case MOTE_OP_SCALE_DIFFERENCE: return mote_bits_of((x - y) * z);
    case MOTE_OP_PAST_NEAREST: return mote_bits_of(x - mote_nearestf(x));
    default: return first;
    }
}

MOTE_INLINE int mote_arity(mote_op op)
{
    static const uint8_t arities[] = {
#define OPERATION(name, result, operand, arity, ...) arity,
#include "language/operations.def"
    };
    return op < MOTE_OP_SELECT ? arities[op] : op >= MOTE_OP_PAST_NEAREST ? 1 : 3;
}

#endif
