/* From the stored words at both ends to a particle's place, colour and surface. */

#ifndef GLSL
/* What five or six bits lost of a colour. Only exports put it back. */
FN vec3 stored_color_error(uint detail, End end)
{
    vec3 levels = vec3(to_float((detail >> 21) & 15u) - 8.0f, to_float((detail >> 25) & 7u) - 4.0f,
                       to_float(detail >> 28) - 8.0f);
    return mul(mul(levels, end.color_scale), vec3(31.0f / 255.0f, 63.0f / 255.0f, 31.0f / 255.0f));
}

STAGE(exact_color)
{
    vec3 from = stored_color_error(p.from_detail, U.from);
    p.color = add(p.color, mix3(from, stored_color_error(p.to_detail, U.to), p.blend));
    return p;
}
#endif

STAGE(unpack)
{
    p.from = stored_position(p.from_xy, p.from_zc, U.from);
    p.to = stored_position(p.to_xy, p.to_zc, U.to);
    p.from_levels = p.from_zc;
    p.to_levels = p.to_zc;
    p.random = hash(p.index ^ U.seed);
    float own = chance(p.random);
    float banded = (nibble_at(p.index, U.band_shift) + own) * (1.0f / 16.0f);
    p.pace = pick(p.index < U.banded_count, banded, own);
    p.order = p.pace;
    return p;
}

STAGE(paint)
{
    p.color = mix3(stored_color(p.from_levels, U.from), stored_color(p.to_levels, U.to), p.blend);
    p.weight = mix(U.from.weight, U.to.weight, p.blend);
    return p;
}

STAGE(veil)
{
    p.weight = p.weight * (1.0f - mix(pick(stored_unseen(p.from_detail), 1.0f, 0.0f),
                                      pick(stored_unseen(p.to_detail), 1.0f, 0.0f), p.blend));
    return p;
}

STAGE(surface)
{
    p.normal = direction(mix3(stored_normal(p.from_detail), stored_normal(p.to_detail), p.blend));
    float openness = mix(to_float((p.from_detail >> 14) & 15u), to_float((p.to_detail >> 14) & 15u), p.blend);
    float loose = mix(to_float((p.from_detail >> 18) & 7u), to_float((p.to_detail >> 18) & 7u), p.blend);
    p.openness = mix(openness * (1.0f / 15.0f), 1.0f, 0.6f * p.flight);
    p.loose = mix(loose * (1.0f / 7.0f), 1.0f, 0.35f * p.flight);
    return p;
}
