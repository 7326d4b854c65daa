/* The passes, each as the value of one texel. The renderer supplies sums_at and map_cell. */
layout(std140) uniform PassBlock
{
    Pass P;
};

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

vec4 light_at(ivec2 at)
{
    if (MATTER == 1)
        return texelFetch(first_image, at, 0);
    vec4 sums = sums_at(at, 0) * P.per_unit;
    return ADDITIVE == 1 ? added_light(sums) : gathered_light(sums, P.finish.glow);
}

vec4 filtered(int map, ivec2 at)
{
    if (GATHER_CELLS == 1)
        return gathered_texel(map, at.x, at.y);
    if (FILTER_ACROSS == 1)
        return filtered_across(map, at.x, at.y);
    return filtered_down(map, at.x, at.y, P.maps.view_cell);
}

vec4 map_pass(ivec2 at)
{
    /* Branches, since each side reads many texels. */
    if (float(at.y) < P.maps.regions[LIGHT_MAP].top)
        return filtered(VIEW_MAP, at);
    if (float(at.y) < P.maps.regions[FLOOR_MAP].top)
        return filtered(LIGHT_MAP, at);
    return filtered(FLOOR_MAP, at);
}

vec4 combined_slices(ivec2 at)
{
    vec4 light = vec4(0.0);
    for (int slice = 0; slice < 3; slice++)
        light = over(light, slice_light(sums_at(at, slice) * P.per_unit));
    return BEHIND == 1 ? over(light, texelFetch(second_image, at, 0)) : light;
}

vec4 gathered_bloom(ivec2 at)
{
    int span = int(P.bloom_span);
    ivec2 end = min((at + 1) * span, P.picture_size);
    vec3 sum = vec3(0.0);
    for (int y = at.y * span; y < end.y; y++)
        for (int x = at.x * span; x < end.x; x++) {
            vec4 light = light_at(ivec2(x, y));
            sum += MATTER == 1 ? matter_bloom(light, P.finish.glow) : light.rgb;
        }
    return vec4(sum / (P.bloom_span * P.bloom_span), 0.0);
}

vec4 light_pass(ivec2 at)
{
    if (COMBINE == 1)
        return combined_slices(at);
    if (GATHER == 1)
        return gathered_bloom(at);
    if (HALVE == 1)
        return halved(at.x, at.y);
    return spread(P.weight, P.coarser_weight, at.x, at.y);
}

vec4 finished_pixel(ivec2 at)
{
    vec2 middle = vec2(at) + 0.5;
    vec4 light = light_at(at);
    vec3 bloom = vec3(0.0);
    if (BLOOM == 1)
        bloom = textureLod(second_image, middle / (P.bloom_span * vec2(textureSize(second_image, 0))), 0.0).xyz;
    if (MATTER == 1 && P.finish.ground.map_height > 0.0 && floor_place(P.finish.ground, middle.x, middle.y).x != ABOVE_HORIZON)
        light = over(light, ground_light(P.finish.ground, middle.x, middle.y));
    return finished(P.finish, light, bloom, float(at.x), float(at.y), RESOLVE, PLAIN == 1);
}

/* As a host's target wants it. */
vec4 premultiplied(vec4 color)
{
    vec4 straight = clamp(color, 0.0, 1.0);
    return vec4(straight.rgb * straight.a, straight.a);
}
