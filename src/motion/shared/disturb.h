/* Movements that can be laid over any effect. */

/* Most particles follow the flow closely, so the shape stays readable; a few are thrown wide. */
STAGE(turbulence)
{
    float stray = square(square(square(square(chance(reroll(p.random, 0x85ebca6bu))))));
    float amount = U.turbulence * p.flight * (0.52f + 0.25f * p.pace);
    float phase = 0.3f * U.time / U.longest;
    vec3 broad = stir(p.position, U.turbulence_frequency, amount, phase);
    vec3 q = stir(broad, 3.3f * U.turbulence_frequency, 0.5f * amount, 0.3f - 2.0f * phase);
    q = add(q, scale(sub(broad, p.position), 5.0f * stray));
    p.position = vec3(q.x, max(q.y, min(p.position.y, U.floor_y)), q.z);
    return p;
}

/* A step that interrupted another begins with its velocity and its airborne look, and loses them smoothly. */
STAGE(coast)
{
    vec3 cell = vec3(to_float(p.velocity & 511u), to_float((p.velocity >> 9) & 511u),
                     to_float((p.velocity >> 18) & 511u));
    float left = 1.0f - saturate(U.time / min(U.shortest, 1.5f));
    float carried = U.velocity_scale * U.time * square(square(left)) * left;
    vec3 q = add(p.position, scale(sub(cell, vec3(255.0f, 255.0f, 255.0f)), carried));
    p.position = vec3(q.x, max(q.y, min(p.position.y, U.floor_y)), q.z);
    p.flight = max(p.flight, to_float(p.velocity >> 27) * (1.0f / 31.0f) * left);
    return p;
}
