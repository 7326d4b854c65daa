/* The light on matter: one soft key, which casts the shadows, a sky, and a rim from behind. The lamps are
 * white, and together come to about 1 on a surface that faces the camera, so colours stay their own. */

/* The share of the key that reaches a depth, from a texel's four moments: the least shadow that any matter
 * with those moments could cast (Peters and Klein, "Moment Shadow Mapping", 2015). */
float light_reaching(vec4 texel, float z)
{
    /* As if a few cells were always empty. Otherwise the first that is would change the answer, and flicker. */
    vec4 m = mix(0.97 * texel + 1.0, vec4(0.0, 0.375, 0.0, 0.375), 1e-4);
    float variance = m.y - m.x * m.x, skew = m.z - m.x * m.y, flatness = m.w - m.y * m.y;
    /* The two other depths at which such matter could lie are the roots of a x^2 + b x + c. */
    float lead = z - m.x;
    float a = (z * z - m.y) * variance - skew * lead;
    float rest = max(flatness * variance - skew * skew, 1e-14);
    float b = lead * rest - skew * a;
    a *= variance;
    float c = rest * variance - b * m.x - a * m.y;
    float inverse = 1.0 / (abs(a) > 1e-30 ? a : 1e-30);
    float middle = -0.5 * b * inverse, product = c * inverse;
    float apart = sqrt(max(middle * middle - product, 1e-12));
    float first = middle - apart, second = middle + apart;
    bool behind_both = second < z;
    float over = behind_both ? product - 2.0 * middle * m.x + m.y : z * second - m.x * (z + second) + m.y;
    float under = behind_both ? (z - first) * (z - second) : (first - z) * (first - second);
    float share = over / max(under, 1e-20);
    float shadow = behind_both ? 1.0 - share : first < z ? share : 0.0;
    return saturate(1.04 - 1.14 * shadow);
}

/* A place in the light's map: x and y in spans, and z from -1 to 1. It is lifted off its surface, by more where
 * the map is coarse, so that a surface does not shade itself. */
vec3 seen_from_light(vec3 position, vec3 lift)
{
    vec3 place = vec3(along(U.light_x, position), along(U.light_y, position), along(U.light_z, position));
    float cell = U.light_cell * (1.0 + 0.7 * dot(place.xy, place.xy));
    vec3 moved = lift + U.key_light;
    return place + vec3(dot(U.light_x.xyz, moved), dot(U.light_y.xyz, moved), dot(U.light_z.xyz, moved)) * (2.0 * cell);
}

/* What a matte surface gives back of its colour. `sun` is the share of the key that reaches it. */
float diffuse_light(vec3 normal, float facing, float openness, float sun)
{
    float toward = saturate(0.12 + 0.95 * dot(normal, U.key_light));
    float key = toward * (1.35 - 0.35 * toward) * sun;
    float sky = 0.125 + 0.06 * dot(normal, U.sky) + 0.1 * facing;
    return 0.79 * key * (0.6 + 0.4 * openness) + sky * (0.12 + 0.88 * openness * openness);
}

float rim_light(vec3 normal, float facing, float openness)
{
    return square(square(1.0 - facing)) * saturate(0.25 + dot(normal, U.rim_light)) * openness * openness;
}

/* The same for what has no form of its own: dust, a picture, a cloud of points. */
float formless_light(float sun)
{
    return mix(0.13, 1.0, sun);
}
