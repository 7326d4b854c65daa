/* The shadow on the floor, and the pool of light, as a pixel sees them. */

/* Far outside the map. */
const float ABOVE_HORIZON = 1e9;

vec2 floor_place(Ground ground, float x, float y)
{
    vec3 pixel = vec3(x, y, 1.0);
    float w = dot(ground.row_w, pixel);
    return w > 1e-9 ? vec2(dot(ground.row_x, pixel), dot(ground.row_z, pixel)) * (1.0 / w) : vec2(ABOVE_HORIZON);
}

/* Premultiplied linear light. */
vec4 ground_light(Ground ground, float x, float y)
{
    vec2 place = floor_place(ground, x, y);
    vec2 at = texel_of_place(region_of(ground), place) - 0.5, first = floor(at), s = at - first;
    int i = int(first.x), j = int(first.y);
    float covered = mix(mix(map_texel(i, j).x, map_texel(i + 1, j).x, s.x),
                        mix(map_texel(i, j + 1).x, map_texel(i + 1, j + 1).x, s.x), s.y);
    vec2 sharpness = sharpness_at(place);
    /* Casters mark several times what they cover, so that a faint shadow has enough marks to be smooth. */
    covered *= 0.4 + covered * (0.1 + 0.45 * covered * covered);
    float shadow = ground.shadow * covered * saturate(4.0 * min(sharpness.x, sharpness.y));
    /* Its faint skirt ends inside the picture, so that a transparent one shows no box on a page. */
    vec2 inset = min(vec2(x, y), ground.picture_size - vec2(x, y)) / ground.picture_size;
    float skirt = 0.05 * (1.0 - ease(5.0 * min(inset.x, inset.y)));
    shadow = max(shadow - skirt, 0.0);
    float reach = square(square(max(1.0 - ground.pool_spread * dot(place, place), 0.0)));
    /* A pool is faint and bright, as the light of a lamp is, so that it suits any dark background. */
    float lit = 0.3 * reach * square(square(1.0 - shadow)) * float(ground.pool_spread > 0.0);
    return vec4(ground.pool * lit, lit + shadow * (1.0 - lit));
}
