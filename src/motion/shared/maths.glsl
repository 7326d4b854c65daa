/* Cheap smooth functions and random numbers. Angles are in turns. */

uint hash(uint x)
{
    x = (x ^ (x >> 16)) * 0x7feb352du;
    x = (x ^ (x >> 15)) * 0x846ca68bu;
    return x ^ (x >> 16);
}

/* Unlike normalize, safe for zero. */
vec3 direction(vec3 a)
{
    return a * inversesqrt(dot(a, a) + 1e-12);
}

float saturate(float x)
{
    return clamp(x, 0.0, 1.0);
}

vec3 saturate(vec3 v)
{
    return clamp(v, 0.0, 1.0);
}

float square(float x)
{
    return x * x;
}

/* For x from -1 up; below 1/16 it is all but 0. It keeps clear of denormal numbers, which can take a processor
 * a hundred times as long. The floor slopes, or gcc would take the power first and apply it afterwards. */
float sixteenth_power(float x)
{
    return square(square(square(square(max(x, 0.0625 + 0.01 * x)))));
}

float ease(float x)
{
    float s = saturate(x);
    return s * s * (3.0 - 2.0 * s);
}

/* 0 at both ends, 1 halfway. */
float arch(float s)
{
    return 4.0 * s * (1.0 - s);
}

/* A sine to within 6%. */
float wave(float turns)
{
    float s = turns - nearest(turns);
    return s * (8.0 - 16.0 * abs(s));
}

/* A sine to within 0.1%, and exact at quarter turns. */
float sine(float turns)
{
    float s = wave(turns);
    return s + 0.225 * (s * abs(s) - s);
}

/* exp(-x) to within 0.01, for x >= 0. */
float decay(float x)
{
    return square(square(square(1.0 / (1.0 + x * (0.125 + x * 0.0078125)))));
}

vec3 turn_about_y(vec3 p, vec3 center, float turns)
{
    float s = sine(turns);
    float c = sine(turns + 0.25) - 1.0;
    vec3 r = p - center;
    return vec3(p.x + c * r.x + s * r.z, p.y, p.z + c * r.z - s * r.x);
}

/* Three shears in a row, which fold space into sheets without squeezing it. */
vec3 stir(vec3 p, float frequency, float amount, float phase)
{
    float x = p.x + amount * wave(frequency * (0.83 * p.y + 0.56 * p.z) + phase);
    float y = p.y + amount * wave(frequency * (0.71 * p.z - 0.70 * x) + 0.37 - phase);
    float z = p.z + amount * wave(frequency * (0.62 * x - 0.78 * y) + 0.71 + phase);
    return vec3(x, y, z);
}

/* From about -1 to 1, with features a quarter of a unit across. */
float lumps(vec3 p)
{
    float a = wave(1.3 * p.x + 0.7 * p.y - 0.5 * p.z + 0.2);
    float b = wave(1.7 * p.z - 1.1 * p.y + 0.6 * p.x + 0.25 * a);
    float c = wave(4.3 * p.x + 2.9 * p.z - 3.1 * p.y + 0.45 * b);
    float d = wave(7.9 * p.z - 6.1 * p.x + 5.3 * p.y + 0.4 * c);
    return 0.4 * a + 0.35 * b + 0.2 * c + 0.1 * d;
}

/* The same, a twentieth of a unit across and finer. */
float tatters(vec3 p)
{
    float a = wave(9.1 * p.x - 6.3 * p.y + 7.7 * p.z);
    float b = wave(14.9 * p.y + 11.3 * p.z - 8.1 * p.x + 0.35 * a);
    float c = wave(27.7 * p.x + 17.9 * p.y - 21.1 * p.z + 0.5 * b);
    return 0.45 * a + 0.33 * b + 0.22 * c;
}

/* To within a third of a level, once encoded again. */
float decode_srgb(float c)
{
    return c < 0.04045 ? c * (1.0 / 12.92) : 0.00117586 + c * (0.0256642 + c * (0.57501824 + c * (0.50030903 - c * 0.10216741)));
}

vec3 decoded(vec3 srgb)
{
    return vec3(decode_srgb(srgb.x), decode_srgb(srgb.y), decode_srgb(srgb.z));
}

/* Between 0 and 1, from the low 16 bits. */
float chance(uint bits)
{
    return float(bits & 65535u) * (1.0 / 65536.0);
}

/* More random bits from ones that are already well mixed. `salt` is a large odd number. */
uint reroll(uint random, uint salt)
{
    uint bits = random * salt;
    return bits ^ (bits >> 16);
}

/* Each coordinate evenly between -1 and 1. */
vec3 in_cube(uint bits)
{
    vec3 cell = vec3(float(bits & 2047u), float((bits >> 11) & 2047u), float((bits >> 21) & 2046u));
    return cell * (2.0 / 2047.0) - 1.0;
}

/* Nearly normal, with a deviation of 1 along each axis. */
vec3 in_bell(uint bits)
{
    uint more = hash(bits);
    return in_cube(bits) + in_cube(more) + in_cube(reroll(more, 0x9e3779b1u));
}
