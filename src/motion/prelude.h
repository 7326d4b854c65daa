/* What C needs in order to compile the text that it shares with GLSL. prelude.glsl is its twin.
 * Shared text has no branches or open-ended loops: it computes both sides and chooses with pick. */
#ifndef MOTE_MOTION_PRELUDE_H
#define MOTE_MOTION_PRELUDE_H

#include "base/maths.h"
#include "motion/types.h"

#define FN MOTE_INLINE
#define STAGE(name) FN Particle stage_##name(Particle p, const Uniforms *uniforms __attribute__((unused)))
#define U (*uniforms)
#define UNROLLED _Pragma("GCC unroll 16")

#define sqrt __builtin_sqrtf
#define abs __builtin_fabsf
#define hash mote_hash

/* Through int32_t, which every instruction set converts in one step: values must be below 2^31. */
#define to_float(x) ((float)(int32_t)(x))
#define to_int(x) ((int32_t)(x))
#define to_uint(x) ((uint)(int32_t)(x))

FN float pick(bool condition, float a, float b)
{
    return condition ? a : b;
}

FN float min(float a, float b)
{
    return a < b ? a : b;
}

#ifdef MOTE_WASM_VECTORS
/* Clang 14 finds WebAssembly's one-step maximum only in this form, and only if it cannot see a constant. */
extern const float mote_unseen_zero;

FN float max(float a, float b)
{
    const float bound = __builtin_constant_p(b) ? b + mote_unseen_zero : b;
    return bound < a ? a : bound;
}
#else
FN float max(float a, float b)
{
    return a > b ? a : b;
}
#endif

FN float clamp(float x, float low, float high)
{
    return min(max(x, low), high);
}

FN float mix(float a, float b, float s)
{
    return a * (1.0f - s) + b * s;
}

/* Ties to even, for |x| below 2^22. SSE2 has no instruction for it. */
FN float nearest(float x)
{
    return (x + 12582912.0f) - 12582912.0f;
}

FN float nibble_at(uint bits, uint shift)
{
#ifdef MOTE_WASM_VECTORS
    /* Clang 14 would shift by a variable one lane at a time. */
    return to_float(bits & (15U << shift)) * (1.0f / to_float(1U << shift));
#else
    return to_float((bits >> shift) & 15U);
#endif
}

FN vec4 add4(vec4 a, vec4 b)
{
    return vec4(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w);
}

FN vec4 scale4(vec4 a, float s)
{
    return vec4(a.x * s, a.y * s, a.z * s, a.w * s);
}

#include "motion/shared/maths.h"

#endif
