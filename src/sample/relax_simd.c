#include "sample/relax.h"

MOTE_INLINE float offset_along(uint32_t own, uint32_t other, int axis)
{
    const int shift = 22 - 10 * axis;
    return (float)((int32_t)(((own << shift) & 0xffc00000) - ((other << shift) & 0xffc00000)) >> 22);
}

void MOTE_KERNEL(mote_push_apart)(const mote_flock *flock, const uint32_t *places, const mote_push *push,
                                  mote_vector moves[MOTE_FLOCK])
{
    const uint32_t first = flock->first, *own = places + first;
    const float reach = push->reach;
    float sums[3][MOTE_FLOCK] = {0}, touching[MOTE_FLOCK] = {0};
    /* Plain loads are faster than the gather instructions. */
    uint32_t others[MOTE_MOST_NEIGHBORS][MOTE_FLOCK];
    for (uint32_t row = 0; row < flock->rows; row++)
        for (int i = 0; i < MOTE_FLOCK; i++)
            others[row][i] = ((const volatile uint32_t *)places)[flock->neighbors[row][i]];
    for (uint32_t row = 0; row < flock->rows; row++) {
        MOTE_VECTOR_LOOP
        for (int32_t i = 0; i < MOTE_FLOCK; i++) {
            const int32_t neighbor = (int32_t)flock->neighbors[row][i], self = (int32_t)first + i;
            /* Parts points that are in one place. */
            const float nudge = neighbor < self ? 0.25f : neighbor > self ? -0.25f : 0;
            const float x = offset_along(own[i], others[row][i], 0) + nudge;
            const float y = offset_along(own[i], others[row][i], 1) + nudge / 2;
            const float z = offset_along(own[i], others[row][i], 2) + nudge / 4;
            const float overlap = reach / sqrtf(x * x + y * y + z * z + 0.01f) - 1;
            const float share = overlap > 0 ? overlap : 0;
            sums[0][i] += share * x;
            sums[1][i] += share * y;
            sums[2][i] += share * z;
            touching[i] += overlap > 0 && nudge != 0 ? 1 : 0;
        }
    }
    /* In a crowd, as where surfaces overlap, full pushes would overshoot. */
    const float crowd = 2.2f, gain = push->gain * crowd, length = push->length, most = MOTE_SPACING / 2.0f;
    for (int k = 0; k < 3; k++) {
        MOTE_VECTOR_LOOP
        for (int i = 0; i < MOTE_FLOCK; i++)
            sums[k][i] = MOTE_CLAMP(sums[k][i] * gain / MOTE_MAX(touching[i], crowd), -most, most) * length;
    }
    for (int i = 0; i < MOTE_FLOCK; i++)
        moves[i] = (mote_vector){sums[0][i], sums[1][i], sums[2][i]};
}
