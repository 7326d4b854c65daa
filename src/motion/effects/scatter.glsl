#pragma help Loosens into a cloud
#pragma options duration=3 stagger=noise spread=0.35 turbulence=0.07
#pragma ends airborne
#pragma partner gather
#pragma classic shuffle

void move(inout Particle p)
{
    p.position = spiral_path(p);
}

/* The shape swollen and folded into veils, which then fray. */
void place(inout Particle p)
{
    vec3 bell = in_bell(reroll(p.random, 0x27d4eb2fu));
    vec3 outward = p.from - U.center;
    float fray = square(square(square(chance(reroll(p.random, 0x165667b1u)))));
    vec3 q = mix(outward, direction(outward) * 0.52, 0.65 + 0.12 * p.pace);
    q = stir(q, 1.0, 0.17, 0.1);
    q = stir(q, 2.6, 0.065, 0.6);
    q = (q + bell * (0.005 + 0.15 * fray)) * (vec3(1.2, 0.66, 0.9) * U.reach);
    q = turn_about_y(q, vec3(0.0), 0.1 * length(q)) + U.center;
    p.position = reflected_by_floor(q);
}
