/* What the loops that work on one particle at a time do with short vectors. */
#ifndef MOTE_RENDER_CPU_LANES_H
#define MOTE_RENDER_CPU_LANES_H

#include "base/lanes.h"
#include "render/cpu/canvas.h"

/* Adds to one, two or four pixels. Sums stop at full, which no order of adding can change. */
#ifdef __clang__
#define LESSER(type, a, b) __builtin_elementwise_min(a, b)
#else
#define LESSER(type, a, b) ((b) ^ (((a) ^ (b)) & (type)((a) < (b))))
#endif
#define DEFINE_ADD(count)                                                                                    \
    MOTE_INLINE void add_words##count(mote_sum *at, words##count amount)                                     \
    {                                                                                                        \
        const words##count sum = *(words##count *)at + amount, full = (words##count){0} + MOTE_FULL_SUM;     \
        *(words##count *)at = LESSER(words##count, sum, full);                                               \
    }
DEFINE_ADD(4)
DEFINE_ADD(8)
DEFINE_ADD(16)

/* Four lanes to sixteen: each four times over, or all four times over. */
#define FOURFOLD(a) __builtin_shufflevector(a, a, 0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3)
#define REPEATED(a) __builtin_shufflevector(a, a, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3)

#define ROUNDED(count, amounts) ((words##count) __builtin_convertvector((amounts) + 0.5f, ints##count))

#endif
