/* What the stored words mean; pose/pose.h gives their layout. */

vec3 stored_position(uint xy, uint zc, End end)
{
    vec3 cell = vec3(float(xy & 65535u), float(xy >> 16), float(zc & 65535u));
    return end.origin + cell * end.step;
}

vec3 stored_color(uint zc, End end)
{
    vec3 levels = vec3(float((zc >> 16) & 31u), float((zc >> 21) & 63u), float(zc >> 27));
    return end.color_offset + levels * end.color_scale;
}

/* Loose and with no openness: on a clear part of a surface. */
bool stored_unseen(uint detail)
{
    return ((detail >> 14) & 127u) == 112u;
}

/* Loose and quite open. */
bool stored_formless(uint detail)
{
    return ((detail >> 14) & 127u) == 127u;
}

vec3 stored_normal(uint detail)
{
    float u = float(detail & 127u) - 63.0;
    float v = float((detail >> 7) & 127u) - 63.0;
    float z = 63.0 - abs(u) - abs(v);
    float fold = min(z, 0.0);
    return vec3(u + (u < 0.0 ? -fold : fold), v + (v < 0.0 ? -fold : fold), z);
}
