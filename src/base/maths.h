/* Maths whose bits are the same on every platform, which the C library's sin, exp and pow are not. */
#ifndef MOTE_BASE_MATHS_H
#define MOTE_BASE_MATHS_H

#include <stdint.h>

#define MOTE_PI 3.14159265358979323846

#define MOTE_MIN(a, b) ((a) < (b) ? (a) : (b))
#define MOTE_MAX(a, b) ((a) > (b) ? (a) : (b))
#define MOTE_CLAMP(x, low, high) MOTE_MIN(MOTE_MAX(x, low), high)

/* In radians; good to about 1e-15. */
double mote_sin(double angle);
double mote_cos(double angle);
double mote_exp(double x);
double mote_log(double x);                     /* x > 0 */
double mote_pow(double base, double exponent); /* 0 where base <= 0 */

/* Both ways between sRGB and linear light, 0 to 1. Exact but slow: make tables for loops. */
float mote_srgb_to_linear(float encoded);
float mote_linear_to_srgb(float linear);

static inline uint32_t mote_hash(uint32_t x)
{
    x = (x ^ (x >> 16)) * 0x7feb352dU;
    x = (x ^ (x >> 15)) * 0x846ca68bU;
    return x ^ (x >> 16);
}

/* In [0, 1), from the top 24 bits. */
static inline float mote_unit_float(uint32_t bits)
{
    return (float)(int32_t)(bits >> 8) * 0x1p-24f;
}

#endif
