/* The language's arithmetic in C, shared by generated code, the bytecode and constant folding. None of it
 * branches, and all of it gives the same bits on every instruction set. */
#ifndef MOTE_LANGUAGE_SCALAR_H
#define MOTE_LANGUAGE_SCALAR_H

#include "base/simd.h"

MOTE_INLINE uint32_t mote_bits_of(float x)
{
    uint32_t bits;
    __builtin_memcpy(&bits, &x, sizeof bits);
    return bits;
}

MOTE_INLINE float mote_float_of(uint32_t bits)
{
    float x;
    __builtin_memcpy(&x, &bits, sizeof x);
    return x;
}

MOTE_INLINE float mote_minf(float a, float b)
{
    return a < b ? a : b;
}

#ifdef MOTE_WASM_VECTORS
/* Clang 14 finds WebAssembly's one-step maximum only in this form, and only if it cannot see a constant. */
extern const float mote_unseen_zero;

MOTE_INLINE float mote_maxf(float a, float b)
{
    const float bound = __builtin_constant_p(b) ? b + mote_unseen_zero : b;
    return bound < a ? a : bound;
}
#else
MOTE_INLINE float mote_maxf(float a, float b)
{
    return a > b ? a : b;
}
#endif

/* Ties to even, for |x| below 2^22. SSE2 has no instruction for it. */
MOTE_INLINE float mote_nearestf(float x)
{
    return (x + 12582912.0f) - 12582912.0f;
}

MOTE_INLINE float mote_roundf(float x)
{
    const float size = __builtin_fabsf(x);
    return __builtin_copysignf(size < 0x1p23f ? (size + 0x1p23f) - 0x1p23f : size, x);
}

MOTE_INLINE float mote_floorf(float x)
{
#if defined(__SSE4_1__) || defined(__aarch64__) || defined(__wasm__)
    return __builtin_floorf(x);
#else
    const float rounded = mote_roundf(x);
    return rounded - (rounded > x ? 1.0f : 0.0f);
#endif
}

/* The sine of x + quarters * pi / 2. Two parts of pi keep it within 2e-7 up to x = 1000. */
MOTE_INLINE float mote_shifted_sinf(float x, float quarters)
{
    const float halves = mote_nearestf(x * 0.318309886f + 0.5f * quarters), taken = halves - 0.5f * quarters;
    const float r = mote_minf(mote_maxf((x - taken * 3.140625f) - taken * 9.67653590e-4f, -1.6f), 1.6f);
    const float s = r * r;
    const float sine =
        r + r * s * (-0.166666597f + s * (8.33307858e-3f + s * (-1.98106907e-4f + s * 2.60831598e-6f)));
    return mote_float_of(mote_bits_of(sine) ^ mote_bits_of(halves + 12582912.0f) << 31);
}

MOTE_INLINE float mote_exp2f(float x)
{
    const float bounded = mote_minf(mote_maxf(x, -127.0f), 128.0f), whole = mote_nearestf(bounded);
    const float r = bounded - whole;
    const float high = 9.61843736e-3f + r * (1.33988744e-3f + r * 1.53533619e-4f);
    const float power = 1.0f + r * (0.693147203f + r * (0.240226479f + r * (5.55033247e-2f + r * high)));
    return power * mote_float_of((uint32_t)((int32_t)whole + 127) << 23);
}

/* Minus infinity for 0 or less. */
MOTE_INLINE float mote_log2f(float x)
{
    const uint32_t shifted = mote_bits_of(x) + (0x3f800000U - 0x3f3504f3U);
    const float mantissa = mote_float_of((shifted & 0x7fffffU) + 0x3f3504f3U);
    const float r = (mantissa - 1.0f) / (mantissa + 1.0f), s = r * r;
    const float fraction = r * (2.88539008f + s * (0.961796694f + s * (0.576584541f + s * 0.434255941f)));
    return x > 0.0f ? (float)((int32_t)(shifted >> 23) - 127) + fraction : -__builtin_inff();
}

#endif
