/* Particles that stream off a shape. Each leaves its spot over and over, so it needs no state: its age follows from
 * the time, and from its age, where the spot was and how fast it went. */

void find_shed_frame(inout Particle p)
{
    float age = fract(U.shedding.phase + p.pace) * U.shedding.life;
    p.away = max(age + p.time - U.shedding.now, 1e-5);
    find_frame(p, U.from_ride, p.time - p.away);
}

/* The wind takes hold as the particle's own speed runs out. */
void shed(inout Particle p)
{
    float s = saturate(p.away / U.shedding.life);
    float gust = 1.0 + U.shedding.patchy * 0.3 * lumps(1.7 * p.bound_from + 0.4);
    float carried = s * gust * (0.35 + 0.65 * saturate(2.5 * s));
    vec3 outward = direction(p.from_normal) * (0.025 * U.height * (1.0 - square(square(1.0 - s))));
    vec3 astray = in_cube(reroll(p.random, 0x27d4eb2fu)) * (U.shedding.scatter * s * sixteenth_power(chance(p.random >> 3)));
    p.position = kept_above_floor(p.from + U.shedding.wind * carried + outward + astray, p.from.y);
    p.progress = s;
    p.blend = 0.0;
    p.flight = s * (1.6 - 0.6 * s);
    p.turn = p.arrival_turn = 0.0;
}

/* Fast spots shed more than slow ones. Most of a trail is gone early, and a little of it lingers. */
void fade_shed(inout Particle p)
{
    uint bits = reroll(p.random, 0x165667b1u);
    float plenty = 1.0 - U.shedding.by_speed * (1.0 - saturate(p.speed * U.shedding.per_speed));
    float span = 1.0 - U.shedding.patchy * 0.45 * chance(bits >> 16);
    bool was_shed = chance(bits) < plenty && p.away < U.shedding.oldest && p.time - p.away < p.leaves;
    p.weight *= was_shed ? saturate(30.0 * p.progress) * ease(1.4 - 1.4 * p.progress / span) * U.shedding.lasting : 0.0;
}
