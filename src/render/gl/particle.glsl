uniform sampler2D first_image;
uniform sampler2D second_image;
uniform highp usampler2D map_image;
#define SUMS U.run.sums

void read_view_map(inout Particle p)
{
    p.texel = uintBitsToFloat(texelFetch(map_image, ivec2(p.in_map), 0));
}
#define read_light_map read_view_map

/* The sprite's colour and coverage at a pixel (dx, dy) from the particle's centre. */
vec4 sprite_at(float dx, float dy, float size)
{
#if IMAGE
    vec4 texel = textureLod(first_image, 0.5 + vec2(dx, dy) * (0.5 / size), U.run.image_level);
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
    return vec4(max(floor(center - reach), 0.0), min(ceil(center + reach), vec2(U.picture_width, U.picture_height)));
}
