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

#define EVENS(a, b) __builtin_shufflevector(a, b, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30)
#define ODDS(a, b) __builtin_shufflevector(a, b, 1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31)

/* Sixteen groups of four words, to four runs of sixteen that lie `stride` words apart. Compilers turn two
 * rounds of taking alternate words into shuffles, where a plain loop would gather. */
MOTE_INLINE void part_channels(const void *groups, void *runs, size_t stride)
{
    const words16 *in = groups;
    const words16 even[2] = {EVENS(in[0], in[1]), EVENS(in[2], in[3])};
    const words16 odd[2] = {ODDS(in[0], in[1]), ODDS(in[2], in[3])};
    uint32_t *out = runs;
    *(words16 *)out = EVENS(even[0], even[1]);
    *(words16 *)(out + stride) = EVENS(odd[0], odd[1]);
    *(words16 *)(out + 2 * stride) = ODDS(even[0], even[1]);
    *(words16 *)(out + 3 * stride) = ODDS(odd[0], odd[1]);
}

/* Four lanes to sixteen: each four times over, or all four times over. */
#define FOURFOLD(a) __builtin_shufflevector(a, a, 0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3)
#define REPEATED(a) __builtin_shufflevector(a, a, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3)

#define ROUNDED(count, amounts) ((words##count) __builtin_convertvector((amounts) + 0.5f, ints##count))

#endif
