uniform sampler2D first_image;
uniform vec4 values[4];

/* The sprite's colour and coverage at a pixel (dx, dy) from the particle's centre. */
vec4 sprite_at(float dx, float dy, float size)
{
#if IMAGE
    vec4 texel = textureLod(first_image, 0.5 + vec2(dx, dy) * (0.5 / size), values[0].x);
    return square_coverage(dx, dy, size) * (size > LARGEST_PLAIN_SIZE ? texel : U.sprite_mean);
#elif ROUND
    return vec4(round_coverage(dx, dy, size, U.softness));
#else
    return vec4(square_coverage(dx, dy, size));
#endif
}

/* The first pixel that a particle may touch, and the one past the last. */
vec4 footprint(float x, float y, float size)
{
    float reach = coverage_reach(size, U.softness, ROUND == 1) - 0.5;
    vec2 center = vec2(x, y);
    return vec4(max(floor(center - reach), 0.0), min(ceil(center + reach), vec2(U.width, U.lines)));
}
