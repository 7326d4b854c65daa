/* Sand: falls under gravity, bounces twice, and runs down a heap that grows beneath it. */
STAGE(crumble)
{
    float s = saturate(p.blend);
    float own = chance(reroll(p.random, 0x27d4eb2fu));
    float growth = sqrt(ease(U.time / U.longest * 1.2f - 0.12f));
    float rest = (p.to.y - U.floor_y) * growth;
    float peak = (U.to.origin.y + 65535.0f * U.to.step.y - U.floor_y) * growth;
    float start = p.from.y - U.floor_y;

    /* Gravity is whatever brings the top of the shape down in 55% of a particle's time. */
    float gravity = U.height * (1.0f / (0.55f * 0.55f));
    float ground = min(mix(rest, peak, 0.7f), start);
    float landing = min(sqrt((start - ground) / gravity), 0.55f);
    float falling = max(start - gravity * s * s, ground);

    float after = saturate((s - landing) / (1.0f - landing));
    float slide = 1.0f - square(1.0f - after) * (1.0f - after);
    float hop = U.bounce * (0.06f + 0.5f * square(square(own))) * landing + 1e-6f;
    float since = (s - landing) / hop;
    float bounces = arch(saturate(since)) + 0.2f * arch(saturate((since - 1.0f) * 2.2f));
    float lift = 0.25f * gravity * hop * hop * bounces * (1.0f - after * after);

    float across = mix((0.25f + 0.9f * square(own * own)) * min(s, landing), 1.0f, slide);
    float y = U.floor_y + mix(falling, rest, slide) + lift;
    p.position =
        vec3(mix(p.from.x, p.to.x, across), pick(s > 0.0f, y, p.from.y), mix(p.from.z, p.to.z, across));
    p.blend = ease(2.5f * after);
    p.flight = ease(s * 4.0f) * (1.0f - p.blend);
    return p;
}

#ifndef GLSL
/* Where on the floor it ends: what leaves first runs furthest. prepare/heap.c adds the height. */
STAGE(heap)
{
    uint bits = hash(p.random);
    float share = chance(bits) * (1.0f - 0.8f * p.order);
    float stray = square(square(square(square(square(square(chance(reroll(bits, 0x9e3779b1u))))))));
    float radius = sqrt(share * (0.7f + 0.3f * share)) + 0.45f * stray;
    float angle = chance(bits >> 16);
    radius = radius * (1.0f + 0.05f * wave(3.0f * angle + 0.2f) + 0.03f * wave(7.0f * angle));
    radius = radius * U.reach * heap_width(U.height);
    p.position = vec3(p.from.x + radius * sine(angle), U.floor_y, p.from.z + radius * sine(angle + 0.25f));
    return p;
}
#endif
