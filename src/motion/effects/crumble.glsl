#pragma help Pours as sand into a heap
#pragma options duration=4.25 stagger=-y spread=0.64 easing=linear turbulence=0.004 turbulence_size=0.3
#pragma ends heaped
#pragma partner rebuild
#pragma classic sink

/* Sand spills outwards, and a patch of the shape pours down one stream. This is where that stream falls. */
vec2 stream_of(Particle p)
{
    float width = 0.05 + 0.055 * max(U.half_size.x, U.half_size.z) + 0.02 * U.height;
    vec2 outward = p.from.xz - U.center.xz;
    vec2 spilt = p.from.xz + outward * (0.6 * width * inversesqrt(dot(outward, outward) + 4e-4));
    vec2 cell = nearest(spilt * (1.0 / width) + 0.22 * wave(1.7 * p.from.y + 2.0 * spilt.y));
    vec2 own = in_cube(hash(uint(int(cell.x) + 64 * int(cell.y)) ^ U.seed)).xy;
    float wide = square(square(square(chance(reroll(p.random, 0x165667b1u)))));
    return mix((cell + 0.42 * own) * width, spilt, 0.1 + 1.3 * wide);
}

/* It falls under gravity, bounces twice, and runs down a heap that grows from the feet of the streams. */
void move(inout Particle p)
{
    float s = saturate(p.blend);
    float own = chance(reroll(p.random, 0x27d4eb2fu));
    float growth = sqrt(ease(U.time / U.longest * 1.25 - 0.17));
    float rest = (p.to.y - U.floor_y) * growth;
    float peak = (U.to.origin.y + 65535.0 * U.to.step.y - U.floor_y) * growth;
    float start = p.from.y - U.floor_y;

    /* Gravity is whatever brings the top of the shape down in 55% of a particle's time. */
    float gravity = U.height * (1.0 / (0.55 * 0.55));
    float ground = min(mix(rest, peak, 0.35), start);
    float landing = min(sqrt((start - ground) / gravity), 0.55);
    float falling = max(start - gravity * s * s, ground);

    float after = saturate((s - landing) / (1.0 - landing));
    float slide = 1.0 - square(square(1.0 - after));
    float hop = U.bounce * (0.03 + 0.5 * square(square(square(own)))) * landing + 1e-6;
    float since = (s - landing) / hop;
    float bounces = arch(saturate(since)) + 0.2 * arch(saturate((since - 1.0) * 2.2));
    float lift = 0.25 * gravity * hop * hop * bounces * (1.0 - after * after);

    vec2 foot = stream_of(p);
    vec2 across = mix(mix(p.from.xz, foot, 1.0 - square(1.0 - saturate(4.0 * s))), p.to.xz, slide * mix(0.3, 1.0, growth));
    float y = U.floor_y + mix(falling, rest, slide) + lift;
    p.position = vec3(across.x, s > 0.0 ? y : p.from.y, across.y);
    p.blend = ease(4.0 * after);
    p.flight = ease(s * 5.0) * (1.0 - p.blend);
}

/* Where on the floor it ends: much of it in a cone under its stream, and what leaves first runs furthest.
 * prepare/heap.c adds the height. */
void place(inout Particle p)
{
    uint bits = hash(p.random), more = hash(bits);
    float share = chance(bits) * (1.0 - 0.45 * p.order);
    float stray = sixteenth_power(square(square(square(chance(more)))));
    float angle = chance(bits >> 16);
    vec2 heading = vec2(sine(angle), sine(angle + 0.25)), foot = stream_of(p);
    float fan = 1.0 + 0.3 * lumps(vec3(0.5 * heading + 0.6 * foot, 0.0));
    float radius = sqrt(share * (0.55 + 0.45 * share)) * (chance(more >> 16) < 0.13 ? 0.3 : fan) + 0.5 * stray;
    vec2 end = foot + heading * (radius * U.reach * U.heap_radius);
    p.position = vec3(end.x, U.floor_y, end.y);
}
