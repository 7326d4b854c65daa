/* Movements that can be laid over any effect. */

/* Most particles follow the flow closely, so the shape stays readable; a few are thrown wide. */
STAGE(turbulence)
{
    float stray = square(square(square(square(chance(reroll(p.random, 0x85ebca6bu))))));
    float amount = U.turbulence * p.flight * (0.5f + 0.25f * p.pace + 3.0f * stray);
    float phase = 0.3f * U.time / U.longest;
    vec3 q = stir(p.position, U.turbulence_frequency, amount, phase);
    q = stir(q, 3.3f * U.turbulence_frequency, 0.5f * amount, 0.3f - 2.0f * phase);
    p.position = vec3(q.x, max(q.y, min(p.position.y, U.floor_y)), q.z);
    return p;
}

/* A step that interrupted another begins at the old velocity, and loses it smoothly. */
STAGE(coast)
{
    vec3 cell =
        vec3(to_float(p.velocity & 1023u), to_float((p.velocity >> 10) & 1023u), to_float(p.velocity >> 20));
    float left = 1.0f - saturate(U.time / U.shortest);
    float carried = U.velocity_scale * U.time * square(square(left)) * left;
    vec3 q = add(p.position, scale(sub(cell, vec3(511.0f, 511.0f, 511.0f)), carried));
    p.position = vec3(q.x, max(q.y, min(p.position.y, U.floor_y)), q.z);
    return p;
}
