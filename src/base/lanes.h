/* Short vectors for the loops that work on one particle at a time. They need no alignment. */
#ifndef MOTE_BASE_LANES_H
#define MOTE_BASE_LANES_H

#include "base/simd.h"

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

#endif
