/* The passes, each as the value of one texel. The renderer supplies sums_at and map_cell. */
layout(std140) uniform PassBlock
{
    Pass P;
};
#define SUMS P.sums
uniform sampler2D first_image;
uniform sampler2D second_image;
uniform highp usampler2D map_image;

#define MAKES_MAPS (GATHER_CELLS + FILTER_ACROSS + FILTER_DOWN)
const int RESOLVE = MATTER == 1 ? AS_MATTER : ADDITIVE == 1 ? AS_ADDED : AS_GLOW;

vec4 sums_at(ivec2 at, int slice);

vec4 clamped_texel(sampler2D image, int x, int y)
{
    return texelFetch(image, clamp(ivec2(x, y), ivec2(0), textureSize(image, 0) - 1), 0);
}

vec4 texel(int image, int x, int y)
{
    return image == LEVEL ? clamped_texel(first_image, x, y) : clamped_texel(second_image, x, y);
}

/* Maps are kept as bits, since WebGL can always draw into whole numbers, but not always into floats. */
vec4 map_texel(int x, int y)
{
    return uintBitsToFloat(texelFetch(map_image, clamp(ivec2(x, y), ivec2(0), textureSize(map_image, 0) - 1), 0));
}

#if GATHER || FINISH
vec4 light_at(ivec2 at)
{
#if MATTER
    return texelFetch(first_image, at, 0);
#else
    vec4 sums = sums_at(at, 0) * P.per_unit;
    return ADDITIVE == 1 ? added_light(sums) : gathered_light(sums, P.finish.glow);
#endif
}
#endif

vec4 pass(ivec2 at)
{
#if MAKES_MAPS
    float row = float(at.y);
    int map = row < P.maps.regions[LIGHT_MAP].top ? VIEW_MAP : row < P.maps.regions[FLOOR_MAP].top ? LIGHT_MAP : FLOOR_MAP;
    /* Branches, since each side reads many texels. */
#if GATHER_CELLS
#define FILTERED(map) gathered_texel(map, at.x, at.y)
#elif FILTER_ACROSS
#define FILTERED(map) filtered_across(map, at.x, at.y)
#else
#define FILTERED(map) filtered_down(map, at.x, at.y, P.maps.view_cell)
#endif
    if (map == VIEW_MAP)
        return FILTERED(VIEW_MAP);
    if (map == LIGHT_MAP)
        return FILTERED(LIGHT_MAP);
    return FILTERED(FLOOR_MAP);
#elif COMBINE
    vec4 light = vec4(0.0);
    for (int slice = 0; slice < 3; slice++)
        light = over(light, slice_light(sums_at(at, slice) * P.per_unit));
    return BEHIND == 1 ? over(light, texelFetch(second_image, at, 0)) : light;
#elif GATHER
    int span = int(P.bloom_span);
    ivec2 end = min((at + 1) * span, P.picture_size);
    vec3 sum = vec3(0.0);
    for (int y = at.y * span; y < end.y; y++)
        for (int x = at.x * span; x < end.x; x++) {
            vec4 light = light_at(ivec2(x, y));
            sum += MATTER == 1 ? matter_bloom(light, P.finish.glow) : light.rgb;
        }
    return vec4(sum / (P.bloom_span * P.bloom_span), 0.0);
#elif HALVE
    return halved(at.x, at.y);
#elif SPREAD
    return spread(P.weight, P.coarser_weight, at.x, at.y);
#elif FINISH
    vec2 middle = vec2(at) + 0.5;
    vec4 light = light_at(at);
    vec3 bloom = vec3(0.0);
#if BLOOM
    bloom = textureLod(second_image, middle / (P.bloom_span * vec2(textureSize(second_image, 0))), 0.0).xyz;
#endif
#if MATTER
    if (P.finish.ground.map_height > 0.0 && floor_place(P.finish.ground, middle.x, middle.y).x != ABOVE_HORIZON)
        light = over(light, ground_light(P.finish.ground, middle.x, middle.y));
#endif
    return finished(P.finish, light, bloom, float(at.x), float(at.y), RESOLVE, PLAIN == 1);
#else
    return texelFetch(first_image, at, 0);
#endif
}
