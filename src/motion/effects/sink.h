/* The original crumble: a steady fall and a steady climb, each with a random walk. */

/* A walk that is 0 at both ends, as two quick waves with the particle's own phases. */
FN vec3 wander(uint random, float seconds, float progress, float amount)
{
    vec3 phase = in_cube(reroll(random, 0x27d4eb2fu));
    vec3 rate = add(vec3(1.6f, 1.6f, 1.6f), in_cube(reroll(random, 0x165667b1u)));
    vec3 slow = add(phase, scale(rate, seconds));
    vec3 walk = vec3(wave(slow.x) + 0.5f * wave(4.7f * slow.y), wave(slow.y) + 0.5f * wave(4.3f * slow.z),
                     wave(slow.z) + 0.5f * wave(5.1f * slow.x));
    return scale(walk, amount * sqrt(arch(progress)));
}

/* In the original's 2.9 s, a mean speed of 0.4 heights a second. */
STAGE(sink)
{
    float level = max(p.from.y - U.floor_y, 0.0f) / U.height;
    float luck = in_bell(reroll(p.random, 0x85ebca6bu)).x;
    float arrival = clamp(2.5f * level + 0.2f * sqrt(level) * luck, 0.01f, 2.9f);
    float s = saturate(2.9f * p.blend / arrival);
    float across = sqrt(s);
    vec3 q = vec3(mix(p.from.x, p.to.x, across), mix(p.from.y, p.to.y, s), mix(p.from.z, p.to.z, across));
    q = add(q, wander(p.random, 2.9f * p.blend, s, 0.008f * U.height));
    p.position = vec3(q.x, max(q.y, min(p.from.y, U.floor_y)), q.z);
    p.blend = s;
    p.flight = arch(s);
    return p;
}

/* In the original's 10.4 s. All rise at about one speed, so they travel as a disc. */
STAGE(climb)
{
    float level = saturate((p.to.y - U.floor_y) / U.height);
    float hips = square(max(1.0f - square((level - 0.4f) * (1.0f / 0.35f)), 0.0f));
    float arrival = (10.1f * level + 0.55f * hips) * (0.975f + 0.05f * p.pace) + 0.01f;
    float s = saturate(10.4f * p.blend / arrival);
    vec3 q = add(mix3(p.from, p.to, s), wander(p.random, 10.4f * p.blend, s, 0.005f * U.height));
    p.position = vec3(q.x, max(q.y, min(p.to.y, U.floor_y)), q.z);
    p.blend = s;
    p.flight = arch(s);
    return p;
}

#ifndef GLSL
/* A walk spreads with the root of its length: 3% of the height over a whole figure. */
STAGE(puddle)
{
    float spread = 0.04f * U.reach * sqrt(max(p.from.y - U.floor_y, 0.0f) * U.height);
    vec3 walk = scale(in_bell(hash(p.random)), spread);
    p.position = vec3(p.from.x + walk.x, U.floor_y, p.from.z + walk.z);
    return p;
}
#endif
