#pragma help Bursts away from `origin`
#pragma options duration=3 stagger=radial spread=0.08 easing=burst turbulence=0.03
#pragma ends airborne

/* Blown away from a point, braked by the air, and arcing as it slows. */
void move(inout Particle p)
{
    vec3 q = mix(p.from, p.to, p.blend);
    q.y += 0.05 * U.reach * arch(p.progress) * p.blend;
    p.position = turn_about_y(q, U.origin, 0.05 * U.swirl * p.flight);
    p.flight = arch(saturate(p.blend));
}

/* Some directions carry further than others, which draws the debris out into jets. */
void place(inout Particle p)
{
    vec3 bell = in_bell(reroll(p.random, 0x27d4eb2fu));
    vec3 away = direction(p.from - U.origin + bell * 0.002);
    float jet = square(0.55 + 0.5 * lumps(away * 1.3));
    vec3 heading = stir(stir(away, 1.1, 0.16, 0.2), 3.1, 0.07, 0.7);
    float distance = U.reach * (0.1 + (0.1 + 0.85 * jet) * (0.3 + 0.7 * p.pace * p.pace));
    vec3 q = mix(p.from, U.origin, 0.4) + heading * (distance + 0.4 * length(p.from - U.origin));
    p.position = reflected_by_floor(q);
}
