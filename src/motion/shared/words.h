/* What the stored words mean; pose/pose.h gives their layout. */

FN vec3 stored_position(uint xy, uint zc, End end)
{
    vec3 cell = vec3(to_float(xy & 65535u), to_float(xy >> 16), to_float(zc & 65535u));
    return add(end.origin, mul(cell, end.step));
}

FN vec3 stored_color(uint zc, End end)
{
    vec3 levels = vec3(to_float((zc >> 16) & 31u), to_float((zc >> 21) & 63u), to_float(zc >> 27));
    return add(end.color_offset, mul(levels, end.color_scale));
}

/* Loose and with no openness: on a clear part of a surface. */
FN bool stored_unseen(uint detail)
{
    return ((detail >> 14) & 127u) == 112u;
}

FN vec3 stored_normal(uint detail)
{
    float u = to_float(detail & 127u) - 63.0f;
    float v = to_float((detail >> 7) & 127u) - 63.0f;
    float z = 63.0f - abs(u) - abs(v);
    float fold = min(z, 0.0f);
    return vec3(u + pick(u < 0.0f, -fold, fold), v + pick(v < 0.0f, -fold, fold), z);
}
