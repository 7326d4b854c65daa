/* For hand-written C that works beside the stages: their library, and GLSL's short names. */
#ifndef MOTE_MOTION_PRELUDE_H
#define MOTE_MOTION_PRELUDE_H

#include "base/maths.h"
#include "motion/shared/maths.glsl.h"
#include "motion/stages.h"

#define FN MOTE_INLINE
#define UNROLLED _Pragma("GCC unroll 16")

#define sqrt __builtin_sqrtf
#define abs __builtin_fabsf
#define min(a, b) mote_minf(a, b)
#define max(a, b) mote_maxf(a, b)
#define nearest(x) mote_nearestf(x)

/* Through int32_t, which every instruction set converts in one step: values must be below 2^31. */
#define to_float(x) ((float)(int32_t)(x))
#define to_int(x) ((int32_t)(x))
#define to_uint(x) ((uint)(int32_t)(x))

FN float pick(bool condition, float a, float b)
{
    return condition ? a : b;
}

FN float clamp(float x, float low, float high)
{
    return min(max(x, low), high);
}

FN float mix(float a, float b, float s)
{
    return a * (1.0f - s) + b * s;
}

FN vec4 add4(vec4 a, vec4 b)
{
    return vec4(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w);
}

FN vec4 scale4(vec4 a, float s)
{
    return vec4(a.x * s, a.y * s, a.z * s, a.w * s);
}

#endif
