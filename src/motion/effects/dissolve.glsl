#pragma help Blows away on the `wind` and fades
#pragma options duration=5 stagger=wind spread=0.62 easing=linear turbulence=0.075 turbulence_size=0.55
#pragma ends gone

/* Peeled off by the wind, gathering speed, and fading as it goes. */
void move(inout Particle p)
{
    vec3 q = mix(p.from, p.to, p.blend * (0.45 + 0.55 * p.blend));
    float gust = 0.05 * U.swirl * arch(saturate(p.blend));
    q.y += gust * wave(0.9 * dot(q, U.wind) - 0.6 * U.time / U.longest);
    p.position = q;
    p.flight = arch(p.progress);
    p.blend = ease(1.25 * p.progress - 0.25);
}

void place(inout Particle p)
{
    vec3 bell = in_bell(reroll(p.random, 0x27d4eb2fu));
    vec3 q = p.from + U.wind * (U.reach * (0.5 + 0.7 * p.pace));
    q = stir(q, 0.9, 0.1 * U.reach, 0.3) + bell * (0.012 * U.reach);
    p.position = reflected_by_floor(q);
}
