/* GLSL's types in C, and the uniforms that both languages share. */
#ifndef MOTE_MOTION_TYPES_H
#define MOTE_MOTION_TYPES_H

#include "base/simd.h"

typedef uint32_t uint;

typedef struct vec3 {
    float x, y, z;
} vec3;

typedef struct vec4 {
    float x, y, z, w;
} vec4;

#define vec3(x, y, z) ((vec3){x, y, z})
#define vec4(x, y, z, w) ((vec4){x, y, z, w})
#define STRUCT(name)                                                                                         \
    typedef struct name name;                                                                                \
    struct name

#include "motion/shared/particle.h"
#include "motion/shared/uniforms.h"

MOTE_INLINE vec3 add(vec3 a, vec3 b)
{
    return vec3(a.x + b.x, a.y + b.y, a.z + b.z);
}

MOTE_INLINE vec3 sub(vec3 a, vec3 b)
{
    return vec3(a.x - b.x, a.y - b.y, a.z - b.z);
}

MOTE_INLINE vec3 mul(vec3 a, vec3 b)
{
    return vec3(a.x * b.x, a.y * b.y, a.z * b.z);
}

MOTE_INLINE vec3 scale(vec3 a, float s)
{
    return vec3(a.x * s, a.y * s, a.z * s);
}

MOTE_INLINE float dot(vec3 a, vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

MOTE_INLINE vec3 cross(vec3 a, vec3 b)
{
    return vec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

MOTE_INLINE float length(vec3 a)
{
    return __builtin_sqrtf(dot(a, a));
}

/* Unlike normalize, safe for zero. */
MOTE_INLINE vec3 direction(vec3 a)
{
    return scale(a, 1.0f / __builtin_sqrtf(dot(a, a) + 1e-12f));
}

MOTE_INLINE vec3 mix3(vec3 a, vec3 b, float s)
{
    return add(scale(a, 1.0f - s), scale(b, s));
}

#endif
