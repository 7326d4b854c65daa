/* Rises from a sinking heap in three streams, which wind round the body and settle on it. */
STAGE(rebuild)
{
    float sunk = 0.85f * ease(U.time / U.longest * 1.3f - 0.1f);
    float start = p.from.y - (p.from.y - U.floor_y) * sunk;
    float close = p.blend * p.blend;
    vec3 q = vec3(mix(p.from.x, p.to.x, close), mix(start, p.to.y, p.blend), mix(p.from.z, p.to.z, close));

    /* Each joins the stream on its own side of the heap. */
    vec3 outward = sub(p.from, U.center);
    bool left = outward.x < -0.577f * abs(outward.z);
    vec3 side =
        vec3(pick(left, -1.0f, 0.5f), 0.0f, pick(left, 0.0f, pick(outward.z > 0.0f, 0.866f, -0.866f)));
    float level = saturate((q.y - U.floor_y) / U.height);
    vec3 stream = add(scale(side, U.reach * (0.27f - 0.14f * level)),
                      scale(sub(q, U.center), 0.22f + 0.7f * square(square(p.pace))));
    float drawn = ease(1.25f * arch(p.progress));
    q = vec3(mix(q.x, U.center.x + stream.x, drawn), q.y, mix(q.z, U.center.z + stream.z, drawn));
    p.position = turn_about_y(q, U.center, U.swirl * (0.8f * level + 0.1f * U.time / U.longest) * drawn);
    return p;
}
