/* From a pixel's sums (weighted colour, and density) to its final colour. */

/* Premultiplied linear light. The colour is a mean, so no crowd of particles burns to white; but with
 * `glow` it goes on brightening a little after it is opaque, which shows the folds in a cloud. */
FN vec4 gathered_light(vec4 sums, float glow)
{
    float alpha = 1.0f - decay(sums.w);
    float crowd = min(sums.w * sums.w, 1e6f);
    float share = alpha * (crowd + 45.0f + glow * crowd) / (max(sums.w, 1e-9f) * (crowd + 45.0f));
    return vec4(sums.x * share, sums.y * share, sums.z * share, alpha);
}

FN vec4 added_light(vec4 sums)
{
    return vec4(min(sums.x, 1.0f), min(sums.y, 1.0f), min(sums.z, 1.0f), 0.0f);
}

/* To within half a level of 255. */
FN float encode_srgb(float linear)
{
    float s = sqrt(linear);
    float curve = -0.0356477f + s * (1.4256353f + s * (-0.8517581f + s * (0.7040834f - s * 0.2423129f)));
    return pick(linear < 0.0031308f, 12.92f * linear, curve);
}

/* Straight up to 0.55, then a shoulder that keeps the hue and only slowly gives up saturation. */
FN vec4 toned(vec4 light, vec3 bloom, float exposure)
{
    vec3 c = scale(add(vec3(light.x, light.y, light.z), bloom), exposure);
    float peak = max(max(c.x, c.y), max(c.z, 1e-9f));
    float over = max(peak - 0.55f, 0.0f);
    float bend = over / (over + 0.45f);
    float shown = min(peak, 0.55f) + 0.45f * bend;
    float white = 0.3f * shown * square(square(bend));
    c = add(scale(c, (shown - white) / peak), vec3(white, white, white));
    return vec4(encode_srgb(c.x), encode_srgb(c.y), encode_srgb(c.z), encode_srgb(light.w));
}

FN vec4 untoned(vec4 light, vec3 bloom)
{
    return added_light(vec4(light.x + bloom.x, light.y + bloom.y, light.z + bloom.z, 0.0f));
}

/* Bloom's tail ends, so that far corners are exactly the background. */
#define BLOOM_FLOOR 0.0005f

FN vec3 bloom_above_floor(vec3 bloom)
{
    return vec3(max(bloom.x - BLOOM_FLOOR, 0.0f), max(bloom.y - BLOOM_FLOOR, 0.0f),
                max(bloom.z - BLOOM_FLOOR, 0.0f));
}

/* Lays an encoded, premultiplied colour over the background as a browser would, so a transparent
 * frame over a page looks like an opaque one. `cover` is 0 where light only adds. */
FN vec4 composed(vec4 c, vec4 background, float cover)
{
    float alpha = min(max(max(c.x, c.y), max(c.z, c.w)), 1.0f);
    float behind = 1.0f - alpha * cover;
    return vec4(c.x + background.x * behind, c.y + background.y * behind, c.z + background.z * behind,
                alpha + background.w * (1.0f - alpha));
}

FN vec4 grained(vec4 c, float amount, uint cell)
{
    uint bits = hash(cell);
    float noise = amount * (chance(bits) - chance(bits >> 16));
    float gain = 1.0f + 0.3f * noise;
    float shift = 0.035f * noise * c.w;
    return vec4(c.x * gain + shift, c.y * gain + shift, c.z * gain + shift, c.w);
}

FN uint grain_cell(float x, float y, float cells_a_pixel, uint seed)
{
    return to_uint(x * cells_a_pixel) + (to_uint(y * cells_a_pixel) << 14) + seed;
}

FN vec4 straightened(vec4 c)
{
    float inverse = pick(c.w > 0.5f / 255.0f, 1.0f / max(c.w, 1e-6f), 0.0f);
    return vec4(c.x * inverse, c.y * inverse, c.z * inverse, c.w);
}

/* `plain` promises an opaque background and no grain. */
FN vec4 finished(vec4 light, vec3 bloom, vec4 background, float exposure, float grain, uint cell,
                 bool additive, bool plain)
{
    vec3 glow = bloom_above_floor(bloom);
    vec4 c = additive ? composed(untoned(light, glow), background, 0.0f)
                      : composed(toned(light, glow, exposure), background, 1.0f);
    return plain ? vec4(c.x, c.y, c.z, 1.0f) : straightened(grained(c, grain, cell));
}
