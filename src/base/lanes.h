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

/* part_channels takes sixteen groups of four words to four runs of sixteen that lie `stride` words apart. A
 * plain loop would gather. */
#ifdef __AVX512F__
#define EVENS(a, b) __builtin_shufflevector(a, b, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30)
#define ODDS(a, b) __builtin_shufflevector(a, b, 1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31)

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
#else
/* Narrower vectors shuffle quickly only within each four lanes. */
#define JOINED(a, b) __builtin_shufflevector(a, b, 0, 1, 2, 3, 4, 5, 6, 7)
#define EVENS(a, b) __builtin_shufflevector(a, b, 0, 2, 8, 10, 4, 6, 12, 14)
#define ODDS(a, b) __builtin_shufflevector(a, b, 1, 3, 9, 11, 5, 7, 13, 15)

MOTE_INLINE void part_channels(const void *groups, void *runs, size_t stride)
{
    const words4 *in = groups;
    for (uint32_t *out = runs; out < (uint32_t *)runs + 16; out += 8, in += 8) {
        const words8 a = JOINED(in[0], in[4]), b = JOINED(in[1], in[5]), c = JOINED(in[2], in[6]),
                     d = JOINED(in[3], in[7]);
        const words8 even[2] = {EVENS(a, b), EVENS(c, d)}, odd[2] = {ODDS(a, b), ODDS(c, d)};
        *(words8 *)out = EVENS(even[0], even[1]);
        *(words8 *)(out + stride) = EVENS(odd[0], odd[1]);
        *(words8 *)(out + 2 * stride) = ODDS(even[0], even[1]);
        *(words8 *)(out + 3 * stride) = ODDS(odd[0], odd[1]);
    }
}
#endif

#endif
