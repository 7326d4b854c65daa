// Spins out into coloured rings, and winds up on the next shape.
#pragma options duration=4 stagger=y spread=0.25

uniform int rings = 7;
uniform float radius = 0.5;

float ring_of(Particle p)
{
    float height = (p.from.y - U.center.y) / U.height + 0.5;
    return (floor(clamp(height, 0.0, 0.999) * rings) + 0.5) / rings;
}

void move(inout Particle p)
{
    float ring = ring_of(p);
    vec3 offset = p.position - U.center;
    vec3 outward = direction(vec3(offset.x, 0.0, offset.z) + 0.1 * random_direction(p, 0) * vec3(1, 0, 1));
    vec3 on_ring = outward * radius * sin(PI * ring) + vec3(0.0, ring - 0.5, 0.0) + 0.04 * offset;
    offset = mix(offset, on_ring, smoothstep(0.0, 0.7, p.flight));
    p.position = U.center + rotate(offset, vec3(0, 1, 0), TAU * p.blend);
}

void shade(inout Particle p)
{
    p.color = mix(p.color, hsv(0.75 * ring_of(p), 0.7, 1.0), p.flight);
}
