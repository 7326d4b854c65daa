/* Short vectors for the loops that work on one particle at a time. They may lie at any pixel. */
#ifndef MOTE_RENDER_CPU_LANES_H
#define MOTE_RENDER_CPU_LANES_H

#include "render/cpu/canvas.h"

#define LANES(type, count) __attribute__((vector_size((count) * sizeof(type)), aligned(4), may_alias))
typedef float floats2 LANES(float, 2);
typedef float floats4 LANES(float, 4);
typedef float floats8 LANES(float, 8);
typedef float floats16 LANES(float, 16);
typedef int32_t ints4 LANES(int32_t, 4);
typedef int32_t ints8 LANES(int32_t, 8);
typedef int32_t ints16 LANES(int32_t, 16);
typedef uint32_t words4 LANES(uint32_t, 4);
typedef uint32_t words8 LANES(uint32_t, 8);
typedef uint32_t words16 LANES(uint32_t, 16);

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

#define ROUNDED(count, amounts) ((words##count) __builtin_convertvector((amounts) + 0.5f, ints##count))

#endif
