#pragma help Erodes into wisps, which blow away on the `wind` and fade
#pragma options duration=5 stagger=wind spread=0.6 easing=linear turbulence=0.13
#pragma ends gone

/* Each grain is fast at once: a gentle start would stretch the surface like rubber. */
void move(inout Particle p)
{
    float s = p.progress;
    vec3 q = mix(p.from, p.to, p.blend * (0.62 + 0.38 * p.blend));
    float gust = 0.04 * U.swirl * arch(saturate(p.blend));
    q.y += gust * wave(0.9 * dot(q, U.wind) - 0.6 * U.time / U.longest);
    p.position = q;
    /* It is out of sight before the turbulence lets go of it. */
    p.flight = s * (1.9 - s) * (1.0 - ease(10.0 * s - 9.0));
    p.blend = 1.0 - square(1.0 - ease(1.3 * s - 0.2));
}

void place(inout Particle p)
{
    float own = square(square(square(chance(reroll(p.random, 0x27d4eb2fu)))));
    p.position = reflected_by_floor(p.from + U.wind * (U.reach * (1.05 + 0.12 * lumps(p.from * 0.7) + 0.3 * own)));
}
