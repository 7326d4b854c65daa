/* The colours of a moving picture, in place of those that a particle has stored. */

/* Of the start (0) or the end (1). */
vec4 film_texel(int end, int x, int y);

vec4 film_at(int end, Film film, vec3 at)
{
    vec2 place = vec2(dot(film.across.xyz, at) + film.across.w, dot(film.down.xyz, at) + film.down.w) - 0.5;
    place = clamp(place, vec2(0.0), film.last_texel);
    vec2 first = floor(place), next = min(first + 1.0, film.last_texel), s = place - first;
    return mix(mix(film_texel(end, int(first.x), int(first.y)), film_texel(end, int(next.x), int(first.y)), s.x),
               mix(film_texel(end, int(first.x), int(next.y)), film_texel(end, int(next.x), int(next.y)), s.x), s.y);
}

void recolor(inout Particle p, vec4 texel, uint levels, End end, float share)
{
    p.color += (end.color_offset + texel.rgb * (31.0 * end.color_scale.x) - stored_color(levels, end)) * share;
    p.weight *= mix(1.0, texel.a, share);
}

void film_from(inout Particle p)
{
    recolor(p, film_at(0, U.from_film, p.from), p.from_levels, U.from, 1.0 - p.blend);
}

void film_to(inout Particle p)
{
    recolor(p, film_at(1, U.to_film, p.to), p.to_levels, U.to, p.blend);
}
