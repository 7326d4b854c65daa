/* The pointer's trail. Each stop on it pushes through a spring, from when the pointer came to when it left.
 */
#include "frame/frame.h"

#define SETTLING_SECONDS 1.1
#define SHORTEST_STOP (SETTLING_SECONDS / (MOTE_POINTER_TRAIL - 1))

_Static_assert(MOTE_POINTER_TRAIL == MOTE_POINTER_SAMPLES, "one uniform for each stop");

/* How far a spring has followed a push that began `age` seconds ago. */
static double followed(double age)
{
    const double left = 1 - MOTE_CLAMP(age / SETTLING_SECONDS, 0, 1);
    return 1 - left * left * left * mote_cos(7.5 * (1 - left));
}

static float strength(const mote_pointer *pointer, uint32_t stop)
{
    return (float)(followed(pointer->now - pointer->trail[stop].arrived) -
                   followed(pointer->now - pointer->trail[stop].left));
}

static bool pushes(const mote_pointer *pointer)
{
    bool any = false;
    for (uint32_t stop = 0; stop < MOTE_POINTER_TRAIL; stop++)
        any |= strength(pointer, stop) != 0;
    return any;
}

bool mote_pointer_update(mote_pointer *pointer, bool present, float x, float y, double now)
{
    uint32_t stop = pointer->newest % MOTE_POINTER_TRAIL;
    present = present && x > -2 && x < 3 && y > -2 && y < 3;
    if (pointer->present)
        pointer->trail[stop].left = now;
    const bool moved = x != pointer->trail[stop].x || y != pointer->trail[stop].y;
    if (present && (!pointer->present || (moved && now - pointer->trail[stop].arrived >= SHORTEST_STOP))) {
        pointer->newest = stop = (stop + 1) % MOTE_POINTER_TRAIL;
        pointer->trail[stop].arrived = pointer->trail[stop].left = now;
    }
    if (present) {
        pointer->trail[stop].x = x;
        pointer->trail[stop].y = y;
    }
    pointer->present = present;
    pointer->now = now;
    return present || pushes(pointer);
}

bool mote_pointer_samples(const mote_pointer *pointer, float width, float height, vec4 *samples)
{
    for (uint32_t stop = 0; pointer && stop < MOTE_POINTER_TRAIL; stop++)
        samples[stop] =
            vec4(pointer->trail[stop].x * width, pointer->trail[stop].y * height, strength(pointer, stop), 0);
    return pointer && pushes(pointer);
}
