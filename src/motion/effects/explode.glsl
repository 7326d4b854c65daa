#pragma help Bursts away from `origin` as debris, which falls and fades
#pragma options duration=3 stagger=radial spread=0.06 easing=burst turbulence=0.035
#pragma ends gone

/* The surface breaks into shards. Each flies as one, shedding a trail. This is how far it carries in the air. */
vec3 blast_of(Particle p)
{
    float width = 0.03 + 0.055 * length(U.half_size);
    vec3 cell = nearest(stir(p.from, 0.3 / width, 0.4 * width, 0.2) * (1.0 / width));
    uint shard = hash(uint(int(cell.x) + 64 * int(cell.y) + 4096 * int(cell.z)) ^ U.seed);
    vec3 heading = direction(direction(cell * width - U.origin) + 0.55 * in_cube(shard));
    float lag = square(chance(reroll(p.random, 0x165667b1u))) * (0.25 + 0.75 * chance(shard >> 7));
    float speed = (0.3 + 0.85 * square(chance(hash(shard)))) * (1.0 - 0.9 * lag);
    vec3 frayed = in_bell(reroll(p.random, 0x27d4eb2fu)) * (0.004 + 0.075 * lag);
    /* A shard draws together as it goes, which opens the cracks. */
    return (heading * speed + frayed + vec3(0.0, 0.12, 0.0)) * U.reach + 0.65 * (cell * width - p.from);
}

/* The air brakes it, gravity takes over, and where there is a floor it lands. */
vec3 thrown(Particle p, float blend, float s)
{
    vec3 q = p.from + blast_of(p) * mix(blend, s, 0.15);
    q.y -= 1.9 * U.reach * s * s;
    float below = max(min(U.ground_y, p.from.y) - q.y, 0.0);
    q.y += below + 0.05 * U.bounce * square(p.pace) * arch(saturate(2.5 * below));
    return q;
}

void move(inout Particle p)
{
    float s = p.progress;
    vec3 q = mix(thrown(p, p.blend, s), p.to, ease(10.0 * s - 9.0));
    p.position = turn_about_y(q, U.origin, 0.02 * U.swirl * arch(s));
    p.flight = saturate(p.blend) * (1.0 - ease(10.0 * s - 9.0));
    p.blend = ease(2.2 * s - 0.5 - 0.6 * p.pace);
}

void place(inout Particle p)
{
    p.position = thrown(p, 1.0, 1.0);
}
