/* A model, drawn in place of its resting particles. Each renderer finds its pixels and reads its maps. */

/* Where a place is on the picture, times its depth; its nearness; and that depth. */
vec4 projected(vec3 at)
{
    return vec4(along(U.row_x, at), along(U.row_y, at), clamp(along(U.nearness_row, at), 1.0, NEAREST_DEPTH), along(U.row_w, at));
}

float model_turn(vec3 at)
{
    return turn_at(U.model.front, at);
}

/* Seconds for which a place with this turn will still stand, or has stood again. Below 0, it is gone. */
float standing_for(float turn)
{
    float since = U.model.blend > 0.0 ? U.time - healed_at(turn) : broken_at(turn) - U.time;
    return since + HANDOVER * U.longest;
}

/* Which halving of a map to read, where a pixel covers so many of its texels. Most levels are read alone. */
float map_level(float texels)
{
    float level = max(0.5 * log2(max(texels, 1e-6)) - 0.15, 0.0), whole = floor(level);
    return whole + saturate(2.5 * (level - whole) - 0.75);
}

/* A cut-out's outline stays a pixel wide, however much it is enlarged. */
float sharpened(float alpha, float texels)
{
    float steepness = U.model.is_cut_out > 0.0 ? max(inversesqrt(max(texels, 1e-6)), 1.0) : 1.0;
    return saturate((alpha - 0.5) * steepness + 0.5);
}

/* The directions in which a normal map's red and green lean a normal, from two edges in space and in the map. */
vec3 leaning(vec3 first, vec3 second, vec2 first_uv, vec2 second_uv, float red, float green)
{
    float side = first_uv.x * second_uv.y < first_uv.y * second_uv.x ? -1.0 : 1.0;
    vec3 along_u = first * second_uv.y - second * first_uv.y, along_v = second * first_uv.x - first * second_uv.x;
    return (direction(along_u * 1e6) * red - direction(along_v * 1e6) * green) * side;
}

/* A normal map's blue counts as at least this, so that it cannot lay a normal flat. */
const float FLATTEST_BUMP = 0.2;

struct Surface {
    vec3 position;
    float openness;
    vec3 normal; /* outwards, of any length */
    float reversed;
    vec4 tint;  /* of its vertices: linear */
    vec4 texel; /* sRGB times alpha */
    vec3 paint; /* sRGB, laid over what is kept of its own colour */
    vec3 emission;
    vec3 lean;
    float metalness;
    float smoothness;
    float cover;
};

vec3 facing_normal(vec3 normal, float reversed)
{
    return direction(normal) * (1.0 - 2.0 * reversed);
}

/* Its texel in the light's map, and its depth there. */
vec3 model_in_light(vec3 position, vec3 normal, float reversed)
{
    vec3 place = seen_from_light(position, facing_normal(normal, reversed) * (1.3 + U.model.is_picture));
    return vec3(texel_of_place(U.maps.regions[LIGHT_MAP], place.xy) - 0.5, clamp(place.z, -1.0, 0.99));
}

/* A lamp as a surface of this roughness mirrors it: wider and dimmer as that grows, with the same total. */
float mirrored_lamp(float cosine, float width)
{
    float away = 1.0 / (width + 1.0 - cosine);
    return 0.78 * square(width * away) * away;
}

/* The studio, as seen in a direction: the key, the rim lamp, a lamp by the camera, a bright sky and a dark floor. */
float mirrored_studio(vec3 ray, vec3 view, float roughness, float sun)
{
    float width = 0.012 + 1.1 * square(square(roughness)) + 0.25 * square(roughness);
    float sky = 0.05 + 0.3 * ease(0.5 + dot(ray, U.sky) / (0.12 + 2.5 * roughness));
    return sky + sun * mirrored_lamp(dot(ray, U.key_light), width) + 0.35 * mirrored_lamp(dot(ray, U.rim_light), width + 0.03) +
           0.16 * mirrored_lamp(dot(ray, view), width + 0.35);
}

/* Premultiplied linear light. The matte part is as on its particles, so that nothing jumps when they take over. */
vec4 model_light(Surface surface, float sun)
{
    float shown = mix(1.0, sun, U.shadow);
    vec3 own = mix(vec3(1.0), decoded(surface.texel.rgb * (1.0 / max(surface.texel.a, 1e-3))), U.model.textured);
    vec3 color = own * saturate(surface.tint.rgb) * U.model.kept + decoded(surface.paint);
    vec3 view = direction(U.eye - surface.position);
    vec3 normal = direction(facing_normal(surface.normal, surface.reversed) + surface.lean);
    float facing = saturate(dot(normal, view)), openness = saturate(surface.openness) * (1.0 - 0.15 * surface.reversed);
    float rim = rim_light(normal, facing, openness);
    vec3 matte = color * (diffuse_light(normal, facing, openness, shown) + 0.5 * rim) + 0.06 * rim;

    float grazing = square(square(1.0 - facing)) * (1.0 - facing) * (0.15 + 0.85 * surface.smoothness);
    vec3 mirrors = mix(mix(vec3(0.04), color, surface.metalness), vec3(1.0), grazing);
    float studio = mirrored_studio(2.0 * facing * normal - view, view, 0.88 - 0.84 * surface.smoothness, shown);
    vec3 lit = matte * (0.96 * (1.0 - surface.metalness)) + mirrors * (studio * (0.1 + 0.9 * openness * openness));
    lit = mix(color, U.model.is_picture > 0.0 ? color * formless_light(shown) : lit, U.lighting);
    float haze = square(U.fog * max(along(U.row_w, surface.position) - U.fog_start, 0.0));
    return vec4((lit + surface.emission * U.model.kept) * U.brightness, 1.0) * (surface.cover * U.model.opacity * decay(haze));
}

/* What the edge adds, while it is near. */
vec3 model_edge_light(float turn)
{
    return edge_light(HANDOVER * U.longest - standing_for(turn));
}
