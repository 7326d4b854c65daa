#pragma help Loosens into a cloud
#pragma options duration=3 stagger=noise spread=0.45 turbulence=0.085
#pragma ends airborne
#pragma partner gather
#pragma classic shuffle

void move(inout Particle p)
{
    p.position = spiral_path(p);
}

/* The shape swollen to a ball, however thin it was, and then drawn out into veils, finest folds first. */
void place(inout Particle p)
{
    vec3 bell = in_bell(reroll(p.random, 0x27d4eb2fu));
    vec3 outward = (p.from - U.center) / max(U.half_size, 0.02);
    outward.z += 0.55 * lumps(p.from * 0.9 + 2.0) + (p.pace < 0.5 ? 0.12 : -0.12);
    float fray = sixteenth_power(chance(reroll(p.random, 0x165667b1u)));
    vec3 q = mix(outward, direction(outward), 0.55) * (0.4 + 0.07 * p.pace);
    vec3 push = vec3(0.0, 1.0, 0.0);
    float frequency = 9.0;
    for (int i = 0; i < 14; i++) {
        vec3 along = direction(push + 0.55 * in_bell(hash(uint(2 * i + 300))));
        push = direction(cross(along, in_bell(hash(uint(2 * i + 301)))));
        q += (push + 0.4 * along) * (0.135 / (frequency + 0.4) * wave(frequency * dot(q, along) + chance(hash(U.seed + uint(i)))));
        frequency *= 0.835;
    }
    q = (q + bell * (0.0015 + 0.11 * fray)) * (vec3(1.25, 0.78, 0.9) * U.reach);
    p.position = reflected_by_floor(turn_about_y(q, vec3(0.0), 0.08 * length(q)) + U.center);
}
