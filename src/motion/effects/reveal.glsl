#pragma help Wisps appear, blow in against the `wind`, and settle as a shape
#pragma options duration=4 stagger=x spread=0.5 easing=linear turbulence=0.11
#pragma partner dissolve

void move(inout Particle p)
{
    float left = 1.0 - p.blend;
    vec3 q = mix(p.to, p.from, left * (0.15 + 0.85 * left));
    q.y += 0.04 * U.swirl * arch(p.progress) * wave(0.9 * dot(q, U.wind) + 0.6 * U.time / U.longest);
    p.position = q;
    /* The turbulence takes hold before it can be seen. */
    p.flight = ease(1.2 * (1.0 - p.progress)) * ease(12.0 * p.progress);
    p.blend = square(ease(1.45 * p.progress - 0.05));
}
