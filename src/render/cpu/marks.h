/* Where each particle of a batch goes on a layer, and what it adds there. */
#ifndef MOTE_RENDER_CPU_MARKS_H
#define MOTE_RENDER_CPU_MARKS_H

#include "render/cpu/lanes.h"
#include <string.h>

#include "motion/prelude.h"
#include "render/shared/coverage.glsl.h"

/* How many particles ahead their pixels are fetched. */
enum { AHEAD = 24 };

/* Each kind of mark has a loop of its own. A small one touches 2 by 2 pixels, and a medium one 3 by 3. */
typedef enum mark_kind { SMALL, MEDIUM, LARGE } mark_kind;

typedef struct marks {
    _Alignas(64) float deposits[MOTE_BATCH][4];
    union {
        /* A small particle's coverage of its four pixels. A medium one's of its first column and row, and
         * then of its other columns together, and its other rows. */
        float corners[MOTE_BATCH][4];
        uint32_t whole[4 * MOTE_BATCH]; /* the deposits of dots */
    };
    int32_t
        pixels[MOTE_BATCH + AHEAD]; /* the first that each touches; 0, in the margin, if unseen or large */
    int32_t slices[MOTE_BATCH + AHEAD]; /* the first pixel of each one's slice */
    uint8_t kinds[MOTE_BATCH];          /* the bit of its kind, or 0 if it is unseen */
    int32_t left, right, top, bottom, slice_bits, kind_bits;
} marks;

/* The particles of one kind. The last is repeated, for a loop that looks ahead. */
typedef struct mark_list {
    size_t count;
    uint8_t particles[MOTE_BATCH + AHEAD];
} mark_list;

/* Kinds come in no order, so this takes no branch on one. */
FN void list_marks(const marks *m, mark_kind kind, mark_list *out)
{
    size_t count = 0;
    for (size_t first = 0; first < MOTE_BATCH; first += 64) {
        uint64_t chosen = 0;
        UNROLLED
        for (size_t k = 0; k < 64; k += 8) {
            uint64_t eight;
            memcpy(&eight, m->kinds + first + k, sizeof eight);
            /* The product gathers a bit of each byte into the top one. */
            chosen |= ((eight >> kind & 0x0101010101010101U) * 0x0102040810204080U) >> 56 << k;
        }
        for (; chosen; chosen &= chosen - 1)
            out->particles[count++] = (uint8_t)(first + (size_t)__builtin_ctzll(chosen));
    }
    memset(out->particles + count, count ? out->particles[count - 1] : 0, AHEAD);
    out->count = count;
}

typedef struct target {
    const mote_canvas *canvas;
    mote_sum *sums;
    float *nearest; /* to write in the nearest pass, and otherwise to test against */
    const mote_draw *draw;
    const mote_batch *batch;
    bool has_axes; /* its particles are streaks or flakes */
} target;

FN void fetch_row(const mote_sum *first, size_t columns)
{
    __builtin_prefetch(first, 1);
    __builtin_prefetch(first + columns - 1, 1);
}

FN floats4 only_where(floats4 values, ints4 mask)
{
    return (floats4)((ints4)values & mask);
}

FN floats4 nearer_where(floats4 nearest, float depth, floats4 coverage)
{
    /* Depths are positive, so their bits are in the same order as they are. */
    const words4 old = (words4)nearest, offered = (words4)(floats4){depth, depth, depth, depth} |
                                                  ~(words4)(coverage > OCCLUDING_COVERAGE);
    return (floats4)LESSER(words4, old, offered);
}

FN words16 spread_over_four(floats4 deposit, floats4 for_color, floats4 for_density)
{
    return ROUNDED(16, REPEATED(deposit) * __builtin_shufflevector(for_color, for_density, 0, 0, 0, 4, 1, 1,
                                                                   1, 5, 2, 2, 2, 6, 3, 3, 3, 7));
}

typedef void mote_block_layer(const target *t, mote_pass pass, bool sliced, const marks *m, mark_kind kind);
MOTE_DECLARE_KERNEL(mote_block_layer, mote_lay_blocks);

#endif
