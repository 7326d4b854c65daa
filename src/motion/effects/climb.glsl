#pragma help The original demo's rebuild: a disc that rises, feet first
#pragma options duration=10.4 spread=0 easing=linear turbulence=0
#pragma partner sink

/* In the original's 10.4 s. All rise at about one speed, so they travel as a disc. */
void move(inout Particle p)
{
    float level = saturate((p.to.y - U.floor_y) / U.height);
    float hips = square(max(1.0 - square((level - 0.4) * (1.0 / 0.35)), 0.0));
    float arrival = (10.1 * level + 0.55 * hips) * (0.975 + 0.05 * p.pace) + 0.01;
    float s = saturate(10.4 * p.blend / arrival);
    vec3 q = mix(p.from, p.to, s) + wander(p.random, 10.4 * p.blend, s, 0.005 * U.height);
    p.position = kept_above_floor(q, p.to.y);
    p.blend = s;
    p.flight = arch(s);
}
