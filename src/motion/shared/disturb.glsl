/* Movements that can be laid over any effect. */

/* Most particles follow the flow closely, so the shape stays readable; a few are thrown wide. */
void turbulence(inout Particle p)
{
    float stray = square(square(square(square(chance(reroll(p.random, 0x85ebca6bu))))));
    float amount = U.turbulence * p.flight * (0.52 + 0.25 * p.pace);
    float phase = 0.3 * U.time / U.longest;
    vec3 broad = stir(p.position, U.turbulence_frequency, amount, phase);
    vec3 q = stir(broad, 3.3 * U.turbulence_frequency, 0.5 * amount, 0.3 - 2.0 * phase);
    q += (broad - p.position) * (5.0 * stray);
    p.position = kept_above_floor(q, p.position.y);
}

/* A step that interrupted another begins with its velocity and its airborne look, and loses them smoothly. */
void coast(inout Particle p)
{
    vec3 cell = vec3(float(p.stored.velocity & 511u), float((p.stored.velocity >> 9) & 511u),
                     float((p.stored.velocity >> 18) & 511u));
    float left = 1.0 - saturate(U.time / min(U.shortest, 1.5));
    float carried = U.velocity_scale * U.time * square(square(left)) * left;
    vec3 q = p.position + (cell - vec3(255.0)) * carried;
    p.position = kept_above_floor(q, p.position.y);
    p.flight = max(p.flight, float(p.stored.velocity >> 27) * (1.0 / 31.0) * left);
}

/* A slight living movement. It runs through every step, so that a hold never starts with a jolt. */
void drift(inout Particle p)
{
    float own = chance(reroll(p.random, 0xc2b2ae35u));
    float amount = (U.drift + U.sway * max(p.flight, U.cloudiness)) * (0.3 + 3.0 * square(square(square(own))));
    vec3 q = stir(p.position, 2.3, amount, U.drift_phase + 0.35 * p.pace);
    p.position = kept_above_floor(q, p.position.y);
}
