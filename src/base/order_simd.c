/* Hilbert keys, by Skilling's transform ("Programming the Hilbert curve", 2004) without branches. */
#include "base/order.h"

enum { SIDE = 1024 };

MOTE_INLINE void turn(uint16_t *first, uint16_t *other, uint16_t bit)
{
    const uint16_t below = bit - 1, inverted = *other & bit ? below : 0;
    const uint16_t exchanged = (*first ^ *other) & (below ^ inverted);
    *first ^= inverted ^ exchanged;
    *other ^= exchanged;
}

MOTE_INLINE uint32_t every_third_bit(uint32_t x)
{
    x = (x | x << 16) & 0x030000ff;
    x = (x | x << 8) & 0x0300f00f;
    x = (x | x << 4) & 0x030c30c3;
    return (x | x << 2) & 0x09249249;
}

void MOTE_KERNEL(mote_curve_keys)(float points[3][MOTE_CURVE_BATCH], uint32_t keys[MOTE_CURVE_BATCH])
{
    uint16_t cells[3][MOTE_CURVE_BATCH];
    for (int k = 0; k < 3; k++) {
        MOTE_VECTOR_LOOP
        for (int i = 0; i < MOTE_CURVE_BATCH; i++) {
            const float at = points[k][i] * SIDE, above = at > 0 ? at : 0;
            cells[k][i] = (uint16_t)(int32_t)(above < SIDE - 1 ? above : SIDE - 1);
        }
    }
    for (uint16_t bit = SIDE / 2; bit > 1; bit >>= 1) {
        MOTE_VECTOR_LOOP
        for (int i = 0; i < MOTE_CURVE_BATCH; i++) {
            uint16_t x = cells[0][i];
            x ^= x & bit ? (uint16_t)(bit - 1) : 0;
            turn(&x, &cells[1][i], bit);
            turn(&x, &cells[2][i], bit);
            cells[0][i] = x;
        }
    }
    MOTE_VECTOR_LOOP
    for (int i = 0; i < MOTE_CURVE_BATCH; i++) {
        uint32_t gray = every_third_bit(cells[0][i]) << 2 | every_third_bit(cells[1][i]) << 1 |
                        every_third_bit(cells[2][i]);
        gray ^= gray >> 1;
        gray ^= gray >> 2;
        gray ^= gray >> 4;
        gray ^= gray >> 8;
        keys[i] = (gray ^ gray >> 16) << 2;
    }
}
