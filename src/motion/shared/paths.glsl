/* Paths that several effects share. */

/* What starts below the floor may stay there. */
vec3 kept_above_floor(vec3 q, float start_y)
{
    return vec3(q.x, max(q.y, min(start_y, U.floor_y)), q.z);
}

vec3 reflected_by_floor(vec3 q)
{
    return vec3(q.x, max(q.y, 2.0 * U.floor_y - q.y), q.z);
}

/* From `from` to `to`. With swirl, the path bows round the body's axis. */
vec3 bowed_path(Particle p)
{
    vec3 straight = mix(p.from, p.to, p.blend);
    float angle = 0.5 * U.swirl * p.flight;
    float inward = 0.5 * angle * angle;
    vec2 r = straight.xz - U.center.xz;
    return vec3(straight.x + angle * r.y - inward * r.x, straight.y, straight.z - angle * r.x - inward * r.y);
}

vec3 spiral_path(Particle p)
{
    return turn_about_y(mix(p.from, p.to, p.blend), U.center,
                        0.12 * U.swirl * p.flight * (0.7 + 0.6 * p.pace));
}

/* A walk that is 0 at both ends, as two quick waves with the particle's own phases. */
vec3 wander(uint random, float seconds, float progress, float amount)
{
    vec3 phase = in_cube(reroll(random, 0x27d4eb2fu));
    vec3 rate = vec3(1.6) + in_cube(reroll(random, 0x165667b1u));
    vec3 slow = phase + rate * seconds;
    vec3 walk = vec3(wave(slow.x) + 0.5 * wave(4.7 * slow.y), wave(slow.y) + 0.5 * wave(4.3 * slow.z),
                     wave(slow.z) + 0.5 * wave(5.1 * slow.x));
    return walk * (amount * sqrt(arch(progress)));
}
