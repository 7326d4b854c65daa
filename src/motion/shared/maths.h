/* Cheap smooth functions and random numbers. Angles are in turns. */

FN float saturate(float x)
{
    return clamp(x, 0.0f, 1.0f);
}

FN float square(float x)
{
    return x * x;
}

FN float ease(float x)
{
    float s = saturate(x);
    return s * s * (3.0f - 2.0f * s);
}

/* 0 at both ends, 1 halfway. */
FN float arch(float s)
{
    return 4.0f * s * (1.0f - s);
}

/* A sine to within 6%. */
FN float wave(float turns)
{
    float s = turns - nearest(turns);
    return s * (8.0f - 16.0f * abs(s));
}

/* A sine to within 0.1%, and exact at quarter turns. */
FN float sine(float turns)
{
    float s = wave(turns);
    return s + 0.225f * (s * abs(s) - s);
}

/* exp(-x) to within 0.01, for x >= 0. */
FN float decay(float x)
{
    return square(square(square(1.0f / (1.0f + x * (0.125f + x * 0.0078125f)))));
}

FN vec3 turn_about_y(vec3 p, vec3 center, float turns)
{
    float s = sine(turns);
    float c = sine(turns + 0.25f) - 1.0f;
    vec3 r = sub(p, center);
    return vec3(p.x + c * r.x + s * r.z, p.y, p.z + c * r.z - s * r.x);
}

/* Three shears in a row, which fold space into sheets without squeezing it. */
FN vec3 stir(vec3 p, float frequency, float amount, float phase)
{
    float x = p.x + amount * wave(frequency * (0.83f * p.y + 0.56f * p.z) + phase);
    float y = p.y + amount * wave(frequency * (0.71f * p.z - 0.70f * x) + 0.37f - phase);
    float z = p.z + amount * wave(frequency * (0.62f * x - 0.78f * y) + 0.71f + phase);
    return vec3(x, y, z);
}

/* From about -1 to 1, with features a quarter of a unit across. */
FN float lumps(vec3 p)
{
    float a = wave(1.3f * p.x + 0.7f * p.y - 0.5f * p.z + 0.2f);
    float b = wave(1.7f * p.z - 1.1f * p.y + 0.6f * p.x + 0.25f * a);
    float c = wave(4.3f * p.x + 2.9f * p.z - 3.1f * p.y + 0.45f * b);
    float d = wave(7.9f * p.z - 6.1f * p.x + 5.3f * p.y + 0.4f * c);
    return 0.4f * a + 0.35f * b + 0.2f * c + 0.1f * d;
}

FN float decode_srgb(float c)
{
    return c * (0.012522878f + c * (0.682171111f + c * 0.305306011f));
}

FN vec3 decoded(vec3 srgb)
{
    return vec3(decode_srgb(srgb.x), decode_srgb(srgb.y), decode_srgb(srgb.z));
}

/* The radius of the heap that a shape of this height falls into. */
FN float heap_width(float height)
{
    return 0.09f + 0.28f * height;
}

/* Between 0 and 1, from the low 16 bits. */
FN float chance(uint bits)
{
    return to_float(bits & 65535u) * (1.0f / 65536.0f);
}

/* More random bits from ones that are already well mixed. `salt` is a large odd number. */
FN uint reroll(uint random, uint salt)
{
    uint bits = random * salt;
    return bits ^ (bits >> 16);
}

/* Each coordinate evenly between -1 and 1. */
FN vec3 in_cube(uint bits)
{
    vec3 cell = vec3(to_float(bits & 2047u), to_float((bits >> 11) & 2047u), to_float((bits >> 21) & 2046u));
    return sub(scale(cell, 2.0f / 2047.0f), vec3(1.0f, 1.0f, 1.0f));
}

/* Nearly normal, with a deviation of 1 along each axis. */
FN vec3 in_bell(uint bits)
{
    uint more = hash(bits);
    return add(add(in_cube(bits), in_cube(more)), in_cube(reroll(more, 0x9e3779b1u)));
}
