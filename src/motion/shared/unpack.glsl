/* From the stored words at both ends to a particle's place, colour and surface. */

/* What five or six bits lost of a colour. Pictures and exports put it back. */
vec3 stored_color_error(uint detail, End end)
{
    vec3 levels =
        vec3(float((detail >> 21) & 15u) - 8.0, float((detail >> 25) & 7u) - 4.0, float(detail >> 28) - 8.0);
    return levels * end.color_scale * vec3(31.0 / 255.0, 63.0 / 255.0, 31.0 / 255.0);
}

void exact_color(inout Particle p)
{
    vec3 from = stored_color_error(p.stored.from_detail, U.from);
    p.color += mix(from, stored_color_error(p.stored.to_detail, U.to), p.blend);
}

uint random_of(uint index)
{
    return hash(index ^ U.seed);
}

float pace_of(uint index, uint random)
{
    float own = chance(random);
    return index < U.banded_count ? (float(int(index & U.band_mask)) * U.per_band + own) * (1.0 / 16.0) : own;
}

/* Of the particles in the generations before its own. */
uint elders(Stored stored)
{
    return (U.generations.first + stored.generation) * U.generations.stored;
}

void unpack(inout Particle p)
{
    p.from = stored_position(p.stored.from_xy, p.stored.from_zc, U.from);
    p.to = stored_position(p.stored.to_xy, p.stored.to_zc, U.to);
    p.from_levels = p.stored.from_zc;
    p.to_levels = p.stored.to_zc;
    p.random = random_of(elders(p.stored) + p.stored.index);
    p.pace = pace_of(p.stored.index, p.random);
    p.order = p.pace;
    p.rate = 1.0 / (1.0 - U.spread);
}

/* At right angles to the normal (Duff and others, "Building an Orthonormal Basis, Revisited", 2017). */
vec3 along_surface(uint detail, vec2 offset)
{
    vec3 n = stored_normal(detail);
    float size = length(n), side = n.z < 0.0 ? -1.0 : 1.0, rise = size + side * n.z;
    return vec3(offset, 0.0) - vec3(n.xy, side * rise) * (1.0 / (size * rise)) * dot(offset, n.xy);
}

/* A parent's children lie on a sunflower's spiral, so they are even at any count. */
void descend(inout Particle p)
{
    float nth = float(int(U.generations.first + p.stored.generation));
    float angle = 0.381966 * nth + chance(hash(p.stored.index));
    vec2 offset = vec2(wave(angle), wave(angle + 0.25)) * sqrt((nth + 0.5) * U.generations.share);
    p.from += along_surface(p.stored.from_detail, offset * U.from.patch_radius);
    p.to += along_surface(p.stored.to_detail, offset * U.to.patch_radius);
}

void paint(inout Particle p)
{
    p.color = mix(stored_color(p.from_levels, U.from), stored_color(p.to_levels, U.to), p.blend);
    p.weight = mix(U.from.weight, U.to.weight, p.blend);
}

void veil(inout Particle p)
{
    float from = float(stored_unseen(p.stored.from_detail)), to = float(stored_unseen(p.stored.to_detail));
    p.weight *= p.stored.index <= U.generations.drawn - elders(p.stored) - 1u ? 1.0 - mix(from, to, p.blend) : 0.0;
}

void surface(inout Particle p)
{
    p.normal =
        direction(mix(stored_normal(p.stored.from_detail), stored_normal(p.stored.to_detail), p.blend));
    float openness =
        mix(float((p.stored.from_detail >> 14) & 15u), float((p.stored.to_detail >> 14) & 15u), p.blend);
    float loose =
        mix(float((p.stored.from_detail >> 18) & 7u), float((p.stored.to_detail >> 18) & 7u), p.blend);
    p.openness = mix(openness * (1.0 / 15.0), 1.0, 0.6 * p.flight);
    p.loose = mix(loose * (1.0 / 7.0), 1.0, 0.35 * p.flight);
}

/* An effect's shade() runs between these two, and sees its size and opacity as factors. */
void before_shade(inout Particle p)
{
    p.size = 1.0;
    p.opacity = 1.0;
}

void after_shade(inout Particle p)
{
    p.color = max(p.color, 0.0);
    p.weight *= max(p.opacity, 0.0);
    p.growth = clamp(p.size, 0.001, LARGEST_GROWTH);
}
