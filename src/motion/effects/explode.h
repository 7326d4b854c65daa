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
    vec3 away = direction(add(sub(p.from, U.origin), scale(bell, 0.012f)));
    float jet = square(0.5f + 0.5f * lumps(scale(p.from, 4.5f)));
    float distance = U.reach * (0.08f + (0.25f + 1.3f * jet) * p.pace * p.pace);
    vec3 q = add(p.from, scale(stir(away, 1.4f, 0.25f, 9.0f * jet), distance));
    p.position = vec3(q.x, max(q.y, 2.0f * U.floor_y - q.y), q.z);
    return p;
}
#endif
