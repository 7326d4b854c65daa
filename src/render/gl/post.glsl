/* The passes from sums to a picture, each as the value of one texel. The renderer supplies sums_at. */
uniform sampler2D first_image;
uniform sampler2D second_image;
uniform vec4 values[4];

#define background_color values[0]
#define picture_size ivec2(values[1].xy)
#define bloom_span values[1].z
#define per_unit values[1].w

vec4 sums_at(ivec2 at);

vec4 clamped_texel(sampler2D image, int x, int y)
{
    return texelFetch(image, clamp(ivec2(x, y), ivec2(0), textureSize(image, 0) - 1), 0);
}

vec4 texel(int image, int x, int y)
{
    return image == LEVEL ? clamped_texel(first_image, x, y) : clamped_texel(second_image, x, y);
}

#if GATHER || FINISH
vec4 light_at(ivec2 at)
{
    vec4 sums = sums_at(at) * per_unit;
    return ADDITIVE == 1 ? added_light(sums) : gathered_light(sums, values[3].z);
}
#endif

vec4 pass(ivec2 at)
{
#if GATHER
    int span = int(bloom_span);
    ivec2 end = min((at + 1) * span, picture_size);
    vec4 sum = vec4(0.0);
    for (int y = at.y * span; y < end.y; y++)
        for (int x = at.x * span; x < end.x; x++)
            sum += light_at(ivec2(x, y));
    return sum / (bloom_span * bloom_span);
#elif HALVE
    return halved(at.x, at.y);
#elif SPREAD
    return spread(values[2].x, values[2].y, at.x, at.y);
#elif FINISH
    vec3 bloom = vec3(0.0);
#if BLOOM
    bloom = textureLod(second_image, (vec2(at) + 0.5) / (bloom_span * vec2(textureSize(second_image, 0))), 0.0).xyz;
#endif
    uint cell = grain_cell(float(at.x), float(at.y), values[2].z, uint(values[2].w));
    return finished(light_at(at), bloom, background_color, values[2].x, values[2].y, cell, ADDITIVE == 1, PLAIN == 1);
#else
    return texelFetch(first_image, at, 0);
#endif
}
