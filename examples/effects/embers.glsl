// Burns away from below: each particle flares, floats up and cools.
#pragma options duration=4.5 stagger=y spread=0.7 easing=linear
#pragma ends gone

uniform vec3 flame = vec3(1.0, 0.5, 0.12);

void place(inout Particle p)
{
    float heat = random(p, 0);
    p.position = p.from + vec3(0.0, 0.1 + 0.6 * heat * heat, 0.0);
}

void move(inout Particle p)
{
    vec3 risen = mix(p.from, p.to, p.progress * p.progress);
    p.position = risen + 0.07 * p.progress * curl(4.0 * risen);
    p.blend = smoothstep(0.2, 1.0, p.progress);
}

void shade(inout Particle p)
{
    vec3 glow = flame * mix(vec3(1.5), vec3(0.9, 0.3, 0.2), sqrt(p.progress));
    p.color = mix(p.color, glow, smoothstep(0.0, 0.06, p.progress));
    p.size = 1.0 - 0.5 * p.progress;
}
