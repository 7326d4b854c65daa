#pragma help The original demo's fall: a steady, jittering shower
#pragma options duration=2.9 spread=0 easing=linear turbulence=0
#pragma ends flat
#pragma partner climb

/* A steady fall with a random walk. In the original's 2.9 s, a mean speed of 0.4 heights a second. */
void move(inout Particle p)
{
    float level = max(p.from.y - U.floor_y, 0.0) / U.height;
    float luck = in_bell(reroll(p.random, 0x85ebca6bu)).x;
    float arrival = clamp(2.5 * level + 0.2 * sqrt(level) * luck, 0.01, 2.9);
    float s = saturate(2.9 * p.blend / arrival);
    float across = sqrt(s);
    vec3 q = vec3(mix(p.from.x, p.to.x, across), mix(p.from.y, p.to.y, s), mix(p.from.z, p.to.z, across));
    q += wander(p.random, 2.9 * p.blend, s, 0.008 * U.height);
    p.position = kept_above_floor(q, p.from.y);
    p.blend = s;
    p.flight = arch(s);
}

/* A walk spreads with the root of its length: 3% of the height over a whole figure. */
void place(inout Particle p)
{
    float spread = 0.04 * U.reach * sqrt(max(p.from.y - U.floor_y, 0.0) * U.height);
    vec3 walk = in_bell(hash(p.random)) * spread;
    p.position = vec3(p.from.x + walk.x, U.floor_y, p.from.z + walk.z);
}
