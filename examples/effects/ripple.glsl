// A wave spreads from `origin`, and leaves the next shape behind it.
#pragma options duration=3 stagger=radial spread=0.65 origin=0,0,0

uniform float height = 0.09;
uniform vec3 crest = vec3(0.5, 0.9, 1.0);

void move(inout Particle p)
{
    vec3 outward = direction(p.position - U.origin);
    p.position += outward * height * p.flight * sin(2.0 * TAU * p.progress);
}

void shade(inout Particle p)
{
    float foam = p.flight * max(sin(2.0 * TAU * p.progress), 0.0);
    p.color = mix(p.color, 1.5 * crest, foam);
    p.size = 1.0 + foam;
}
