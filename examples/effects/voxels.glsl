// Gathers into cubes, which carry the particles to the next shape.
#pragma options duration=3.5 stagger=y spread=0.25 turbulence=0

uniform float cell = 0.075;

vec3 in_cube_of_grid(vec3 at, Particle p)
{
    vec3 corner = floor(at / cell), inside = 2.0 * vec3(random(p, 0), random(p, 1), random(p, 2)) - 1.0;
    vec3 size = abs(inside);
    return cell * (corner + 0.5 + 0.36 * inside / max(size.x, max(size.y, size.z)));
}

void move(inout Particle p)
{
    vec3 cubes = mix(in_cube_of_grid(p.from, p), in_cube_of_grid(p.to, p), smoothstep(0.4, 0.7, p.progress));
    p.position = mix(p.position, cubes, smoothstep(0.0, 0.2, min(p.progress, 1.0 - p.progress)));
    p.flight = 0.0; // lit as a surface, not as dust
}
