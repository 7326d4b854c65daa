#pragma help Falls as sand into a heap
#pragma options duration=4.25 stagger=-y spread=0.6 easing=linear turbulence=0.012 turbulence_size=0.3
#pragma ends heaped
#pragma partner rebuild
#pragma classic sink

/* Sand: falls under gravity, bounces twice, and runs down a heap that grows beneath it. */
void move(inout Particle p)
{
    float s = saturate(p.blend);
    float own = chance(reroll(p.random, 0x27d4eb2fu));
    float growth = sqrt(ease(U.time / U.longest * 1.2 - 0.12));
    float rest = (p.to.y - U.floor_y) * growth;
    float peak = (U.to.origin.y + 65535.0 * U.to.step.y - U.floor_y) * growth;
    float start = p.from.y - U.floor_y;

    /* Gravity is whatever brings the top of the shape down in 55% of a particle's time. */
    float gravity = U.height * (1.0 / (0.55 * 0.55));
    float ground = min(mix(rest, peak, 0.7), start);
    float landing = min(sqrt((start - ground) / gravity), 0.55);
    float falling = max(start - gravity * s * s, ground);

    float after = saturate((s - landing) / (1.0 - landing));
    float slide = 1.0 - square(1.0 - after) * (1.0 - after);
    float hop = U.bounce * (0.06 + 0.5 * square(square(own))) * landing + 1e-6;
    float since = (s - landing) / hop;
    float bounces = arch(saturate(since)) + 0.2 * arch(saturate((since - 1.0) * 2.2));
    float lift = 0.25 * gravity * hop * hop * bounces * (1.0 - after * after);

    float across = mix((0.25 + 0.9 * square(own * own)) * min(s, landing), 1.0, slide);
    float y = U.floor_y + mix(falling, rest, slide) + lift;
    p.position = vec3(mix(p.from.x, p.to.x, across), s > 0.0 ? y : p.from.y, mix(p.from.z, p.to.z, across));
    p.blend = ease(2.5 * after);
    p.flight = ease(s * 4.0) * (1.0 - p.blend);
}

/* Where on the floor it ends: what leaves first runs furthest. prepare/heap.c adds the height. */
void place(inout Particle p)
{
    uint bits = hash(p.random);
    float share = chance(bits) * (1.0 - 0.8 * p.order);
    float stray = square(square(square(square(square(square(chance(reroll(bits, 0x9e3779b1u))))))));
    float radius = sqrt(share * (0.7 + 0.3 * share)) + 0.45 * stray;
    float angle = chance(bits >> 16);
    radius *= 1.0 + 0.05 * wave(3.0 * angle + 0.2) + 0.03 * wave(7.0 * angle);
    radius = radius * U.reach * heap_width(U.height);
    p.position = vec3(p.from.x + radius * sine(angle), U.floor_y, p.from.z + radius * sine(angle + 0.25));
}
