/* The stage language's vectors in C, and a little arithmetic on them for hand-written code. */
#ifndef MOTE_MOTION_VECTORS_H
#define MOTE_MOTION_VECTORS_H

#include "base/simd.h"

typedef uint32_t uint;

/* NOLINTBEGIN(bugprone-macro-parentheses): types */
#define MOTE_VECTORS(scalar, two, three, four)                                                               \
    typedef struct two {                                                                                     \
        scalar x, y;                                                                                         \
    } two;                                                                                                   \
    typedef struct three {                                                                                   \
        scalar x, y, z;                                                                                      \
    } three;                                                                                                 \
    typedef struct four {                                                                                    \
        scalar x, y, z, w;                                                                                   \
    } four;
/* NOLINTEND(bugprone-macro-parentheses) */
MOTE_VECTORS(float, vec2, vec3, vec4)
MOTE_VECTORS(int, ivec2, ivec3, ivec4)
MOTE_VECTORS(uint, uvec2, uvec3, uvec4)
MOTE_VECTORS(uint, bvec2, bvec3, bvec4)

#define vec2(x, y) ((vec2){x, y})
#define vec3(x, y, z) ((vec3){x, y, z})
#define vec4(x, y, z, w) ((vec4){x, y, z, w})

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

MOTE_INLINE vec3 mix3(vec3 a, vec3 b, float s)
{
    return add(scale(a, 1.0f - s), scale(b, s));
}

#endif
