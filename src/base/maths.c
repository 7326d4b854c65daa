#include "base/maths.h"

#include <math.h>
#include <string.h>

#define LN2 0.69314718055994530942

double mote_sin(double angle)
{
    const double half_turns = floor(angle / MOTE_PI + 0.5);
    const double x = angle - half_turns * MOTE_PI;
    double sum = 1;
    for (int n = 20; n > 0; n -= 2)
        sum = 1 - sum * x * x / (n * (n + 1));
    return floor(half_turns / 2) * 2 == half_turns ? x * sum : -x * sum;
}

double mote_cos(double angle)
{
    return mote_sin(angle + MOTE_PI / 2);
}

double mote_exp(double x)
{
    x = MOTE_CLAMP(x, -700, 700);
    const double octaves = floor(x / LN2 + 0.5), rest = x - octaves * LN2;
    double sum = 1, scale;
    for (int n = 13; n > 0; n--)
        sum = 1 + sum * rest / n;
    const uint64_t bits = (uint64_t)(1023 + (int)octaves) << 52;
    memcpy(&scale, &bits, sizeof scale);
    return sum * scale;
}

double mote_log(double x)
{
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    const int octaves = (int)(bits >> 52) - 1023;
    bits = (bits & 0xfffffffffffffULL) | 1023ULL << 52;
    memcpy(&x, &bits, sizeof x);
    const double z = (x - 1) / (x + 1);
    double sum = 0;
    for (int n = 31; n > 0; n -= 2)
        sum = sum * z * z + 1.0 / n;
    return 2 * z * sum + octaves * LN2;
}

double mote_pow(double base, double exponent)
{
    return base > 0 ? mote_exp(mote_log(base) * exponent) : 0;
}

float mote_srgb_to_linear(float encoded)
{
    return (float)(encoded <= 0.04045f ? encoded / 12.92 : mote_pow((encoded + 0.055) / 1.055, 2.4));
}

float mote_linear_to_srgb(float linear)
{
    return (float)(linear <= 0.0031308f ? linear * 12.92 : 1.055 * mote_pow(linear, 1 / 2.4) - 0.055);
}

#ifdef __wasm__
/* See max in motion/prelude.h. */
const float mote_unseen_zero = 0;
#endif
