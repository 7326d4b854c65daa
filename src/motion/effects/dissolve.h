/* Peeled off by the wind, gathering speed, and fading as it goes. */
STAGE(dissolve)
{
    vec3 q = mix3(p.from, p.to, p.blend * (0.45f + 0.55f * p.blend));
    float gust = 0.05f * U.swirl * arch(saturate(p.blend));
    q.y = q.y + gust * wave(0.9f * dot(q, U.wind) - 0.6f * U.time / U.longest);
    p.position = q;
    p.flight = arch(p.progress);
    p.blend = ease(1.25f * p.progress - 0.25f);
    return p;
}

#ifndef GLSL
STAGE(downwind)
{
    vec3 bell = in_bell(reroll(p.random, 0x27d4eb2fu));
    vec3 q = add(p.from, scale(U.wind, U.reach * (0.5f + 0.7f * p.pace)));
    q = add(stir(q, 0.9f, 0.1f * U.reach, 0.3f), scale(bell, 0.012f * U.reach));
    p.position = vec3(q.x, max(q.y, 2.0f * U.floor_y - q.y), q.z);
    return p;
}
#endif
