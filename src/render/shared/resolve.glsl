/* From a pixel's sums (weighted colour, and density) to its final colour. */

/* Premultiplied linear light. The colour is a mean, so no crowd of particles burns to white; but with
 * `glow` it goes on brightening a little after it is opaque, which shows the folds in a cloud. */
vec4 gathered_light(vec4 sums, float glow)
{
    float alpha = 1.0 - decay(sums.w);
    float crowd = min(sums.w * sums.w, 1e6);
    float share = alpha * (crowd + 45.0 + glow * crowd) / (max(sums.w, 1e-9) * (crowd + 45.0));
    return vec4(sums.rgb * share, alpha);
}

/* A slice of matter: premultiplied linear light, as with a glow, but quite opaque at a density of 4. */
vec4 slice_light(vec4 sums)
{
    float alpha = 1.0 - square(square(max(1.0 - 0.25 * sums.w, 0.0)));
    return vec4(sums.rgb * (alpha / max(sums.w, 1e-9)), alpha);
}

vec4 over(vec4 front, vec4 back)
{
    return front + back * (1.0 - front.w);
}

/* Matter blooms where it is brighter than white and, by `glow`, where it is thin. At rest it is neither. */
vec3 matter_bloom(vec4 light, float glow)
{
    float peak = max(max(light.x, light.y), max(light.z, 1e-9));
    return light.rgb * (2.0 * max(1.0 - 1.05 * light.w / peak, 0.0) + glow * (1.0 - light.w));
}

vec4 added_light(vec4 sums)
{
    return vec4(min(sums.rgb, 1.0), 0.0);
}

/* To within half a level of 255. */
float encode_srgb(float linear)
{
    float s = sqrt(linear);
    float curve = -0.0356477 + s * (1.4256353 + s * (-0.8517581 + s * (0.7040834 - s * 0.2423129)));
    return linear < 0.0031308 ? 12.92 * linear : curve;
}

vec3 encoded(vec3 linear)
{
    return vec3(encode_srgb(linear.x), encode_srgb(linear.y), encode_srgb(linear.z));
}

/* Straight up to 0.55, then a shoulder that keeps the hue and only slowly gives up saturation. */
vec4 toned(vec4 light, vec3 bloom, float exposure)
{
    vec3 c = (light.xyz + bloom) * exposure;
    float peak = max(max(c.x, c.y), max(c.z, 1e-9));
    float over = max(peak - 0.55, 0.0);
    float bend = over / (over + 0.45);
    float shown = min(peak, 0.55) + 0.45 * bend;
    float white = 0.3 * shown * square(square(bend));
    return vec4(c * ((shown - white) / peak) + white, light.w);
}

/* Changes no colour that the picture can show. What is brighter pales as a flame does, and covers more. */
vec4 toned_matter(vec4 light, vec3 bloom, float exposure)
{
    vec3 c = (light.rgb * (1.0 / max(light.w, 1e-6)) + bloom) * exposure;
    float excess = max(max(c.x, c.y), max(c.z, 1.0)), within = 1.0 / excess;
    c = mix(mix(c * within, min(c, 1.0), 0.7), vec3(1.0), 0.3 * square(square(square(1.0 - within))));
    return vec4(c, light.w / (within + light.w * (1.0 - within)));
}

/* Premultiplies encoded matter, and shows its bloom where it does not cover. */
vec4 hazed(vec4 c, vec3 bloom, float exposure)
{
    vec3 halo = min(bloom * exposure, 1.0);
    /* Near enough to sRGB for a haze. */
    halo = halo * inversesqrt(halo + 0.008);
    return vec4(c.rgb * c.w + halo * (1.0 - c.w), c.w);
}

/* Bloom's tail ends, so that far corners are exactly the background. */
const float BLOOM_FLOOR = 0.0005;

vec3 bloom_above_floor(vec3 bloom)
{
    return max(bloom - BLOOM_FLOOR, 0.0);
}

/* Lays an encoded, premultiplied colour over the background as a browser would, so a transparent
 * frame over a page looks like an opaque one. `cover` is 0 where light only adds. */
vec4 composed(vec4 c, vec4 background, float cover)
{
    float alpha = min(max(max(c.x, c.y), max(c.z, c.w)), 1.0);
    float behind = 1.0 - alpha * cover;
    return vec4(c.rgb + background.rgb * behind, alpha + background.w * (1.0 - alpha));
}

vec4 grained(vec4 c, float amount, uint cell)
{
    uint bits = hash(cell);
    float noise = amount * (chance(bits) - chance(bits >> 16));
    float gain = 1.0 + 0.3 * noise;
    float shift = 0.035 * noise * c.w;
    return vec4(c.rgb * gain + shift, c.w);
}

uint grain_cell(float x, float y, float cells_a_pixel, uint seed)
{
    return uint(x * cells_a_pixel) + (uint(y * cells_a_pixel) << 14) + seed;
}

vec4 straightened(vec4 c)
{
    float inverse = c.w > 0.5 / 255.0 ? 1.0 / max(c.w, 1e-6) : 0.0;
    return vec4(c.rgb * inverse, c.w);
}

bool is_plain(Finish finish)
{
    return finish.grain == 0.0 && finish.background.w == 1.0;
}

/* A pixel is exposed, then encoded, then displayed. Light that only adds was summed as sRGB, and is not encoded. */
vec4 exposed(Finish finish, vec4 light, vec3 glow, int resolve)
{
    return resolve == AS_ADDED    ? added_light(vec4(light.rgb + glow, 0.0))
           : resolve == AS_MATTER ? toned_matter(light, glow, finish.exposure)
                                  : toned(light, glow, finish.exposure);
}

/* `plain` is is_plain(finish), as a constant. */
vec4 displayed(Finish finish, vec4 color, vec3 glow, float x, float y, int resolve, bool plain)
{
    vec4 c = resolve == AS_ADDED    ? composed(vec4(color.rgb, 0.0), finish.background, 0.0)
             : resolve == AS_MATTER ? composed(hazed(color, glow, finish.exposure), finish.background, 1.0)
                                    : composed(vec4(color.rgb, encode_srgb(color.w)), finish.background, 1.0);
    uint cell = grain_cell(x, y, finish.grain_cells_a_pixel, finish.grain_seed);
    return plain ? vec4(c.rgb, 1.0) : straightened(grained(c, finish.grain, cell));
}

vec4 finished(Finish finish, vec4 light, vec3 bloom, float x, float y, int resolve, bool plain)
{
    vec3 glow = bloom_above_floor(bloom);
    vec4 c = exposed(finish, light, glow, resolve);
    return displayed(finish, resolve == AS_ADDED ? c : vec4(encoded(c.rgb), c.w), glow, x, y, resolve, plain);
}
