/* What GLSL needs in order to compile the text that it shares with C. prelude.h is its twin. */
precision highp float;
precision highp int;
precision highp sampler2D;

#define FN
#define STRUCT(name) struct name
#define UNROLLED

#define to_int int
#define to_uint(x) uint(int(x))
#define pick(condition, a, b) ((condition) ? (a) : (b))

#define add(a, b) ((a) + (b))
#define sub(a, b) ((a) - (b))
#define mul(a, b) ((a) * (b))
#define scale(a, s) ((a) * (s))
#define add4(a, b) ((a) + (b))
#define scale4(a, s) ((a) * (s))
#define mix3 mix

#define to_float float

/* GPUs round at an eighth of the speed at which they add. For values below 2^22. */
#if __VERSION__ >= 400
float nearest(float x)
{
    precise float rounded = (x + 12582912.0) - 12582912.0;
    return rounded;
}
#else
#define nearest roundEven
#endif

vec3 direction(vec3 a)
{
    return a * inversesqrt(dot(a, a) + 1e-12);
}

uint hash(uint x)
{
    x = (x ^ (x >> 16)) * 0x7feb352du;
    x = (x ^ (x >> 15)) * 0x846ca68bu;
    return x ^ (x >> 16);
}

float nibble_at(uint bits, uint shift)
{
    return float((bits >> shift) & 15u);
}
