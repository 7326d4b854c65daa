/* Blown away from a point, braked by the air, and arcing as it slows. */
STAGE(explode)
{
    vec3 q = mix3(p.from, p.to, p.blend);
    q.y = q.y + 0.05f * U.reach * arch(p.progress) * p.blend;
    p.position = turn_about_y(q, U.origin, 0.05f * U.swirl * p.flight);
    p.flight = arch(saturate(p.blend));
    return p;
}

#ifndef GLSL
/* Some directions carry further than others, which draws the debris out into jets. */
STAGE(debris)
{
    vec3 bell = in_bell(reroll(p.random, 0x27d4eb2fu));
    vec3 away = direction(add(sub(p.from, U.origin), scale(bell, 0.002f)));
    float jet = square(0.55f + 0.5f * lumps(scale(away, 1.3f)));
    vec3 heading = stir(stir(away, 1.1f, 0.16f, 0.2f), 3.1f, 0.07f, 0.7f);
    float distance = U.reach * (0.1f + (0.1f + 0.85f * jet) * (0.3f + 0.7f * p.pace * p.pace));
    vec3 q =
        add(mix3(p.from, U.origin, 0.4f), scale(heading, distance + 0.4f * length(sub(p.from, U.origin))));
    p.position = vec3(q.x, max(q.y, 2.0f * U.floor_y - q.y), q.z);
    return p;
}
#endif
