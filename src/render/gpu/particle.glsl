/* What every shader that draws particles needs, beside the stages. */

/* Written for each variant. False for a particle that turns out to be hidden. */
bool run_stages(inout Particle p);

/* Four to a texel. */
float order_texel(int x, int y)
{
    return dot(texelFetch(order_image, ivec2(x >> 2, y), 0), vec4(equal(ivec4(x & 3), ivec4(0, 1, 2, 3))));
}

/* A list lies in rows of LIST_WIDTH texels. */
ivec2 place_in_list(uint index)
{
    return ivec2(int(index % uint(LIST_WIDTH)), int(index / uint(LIST_WIDTH)));
}

uvec4 binding_of(int end, uint index)
{
    if (end == 0)
        return texelFetch(from_bindings, place_in_list(index), 0);
    return texelFetch(to_bindings, place_in_list(index), 0);
}

vec4 ride_row(int end, uint row)
{
    if (end == 0)
        return uintBitsToFloat(texelFetch(from_nodes, place_in_list(row), 0));
    return uintBitsToFloat(texelFetch(to_nodes, place_in_list(row), 0));
}

vec4 film_texel(int end, int x, int y)
{
    if (end == 0)
        return texelFetch(from_film_image, ivec2(x, y), 0);
    return texelFetch(to_film_image, ivec2(x, y), 0);
}

void read_view_map(inout Particle p)
{
    p.texel = uintBitsToFloat(texelFetch(map_image, ivec2(p.in_map), 0));
}

void read_light_map(inout Particle p)
{
    read_view_map(p);
}

void read_model(inout Particle p)
{
    ivec2 at = clamp(ivec2(p.x, p.y), ivec2(0), textureSize(model_depths, 0) - 1);
    /* Among a host's geometry, its depth test does this. */
    p.texel.x = DIRECT == 1 ? 0.0 : (1.0 - texelFetch(model_depths, at, 0).x) * NEAREST_DEPTH;
}

const bool HAS_AXIS = STREAK + FLAKE > 0;

/* What decides how a particle covers the pixels round it. */
struct Outline {
    float size;
    float bead;
    vec2 axis;
};

Outline outline_of(Particle p)
{
    return Outline(p.size, BEADS == 1 ? p.bead : 0.0, HAS_AXIS ? p.axis : vec2(0.0));
}

/* The sprite's colour and coverage at a pixel that lies so far from the particle's centre. */
vec4 sprite_at(vec2 offset, Outline outline)
{
    vec2 at = offset, axis = outline.axis;
    if (STREAK == 1)
        at -= axis * along_streak(at.x, at.y, axis.x, axis.y);
    float size = outline.size;
    if (IMAGE == 1) {
        vec4 texel = textureLod(first_image, 0.5 + at * (0.5 / size), U.run.image_level);
        return square_coverage(at.x, at.y, size) * (size > LARGEST_PLAIN_SIZE ? texel : U.sprite_mean);
    }
    if (FLAKE == 1)
        return vec4(flake_coverage(at.x, at.y, axis.x, axis.y, size));
    if (ROUND == 0)
        return vec4(square_coverage(at.x, at.y, size));
    float covered = round_coverage(at.x, at.y, size, U.softness);
    if (BEADS == 0 || NEAREST == 1)
        return vec4(covered);
    return vec4(vec3(bead_shade(at.x, at.y, size, outline.bead)), 1.0) * (covered * bead_weight(at.x, at.y, size, outline.bead));
}

/* From its centre, or from its axis. */
float reach_of(Outline outline)
{
    return coverage_reach(outline.size, U.softness, ROUND == 1);
}

/* The first pixel that a particle may touch, and the one past the last. */
vec4 footprint(vec2 center, Outline outline)
{
    vec2 reach = reach_of(outline) - 0.5 + abs(outline.axis);
    return vec4(max(floor(center - reach), 0.0), min(ceil(center + reach), vec2(U.picture_width, U.picture_height)));
}
