/* Rises from a sinking heap, winds round the body and settles from the outside. */
STAGE(rebuild)
{
    float sunk = 0.85f * ease(U.time / U.longest * 1.3f - 0.1f);
    float start = p.from.y - (p.from.y - U.floor_y) * sunk;
    float rise = mix(p.blend, ease(1.25f * p.progress), 0.6f);
    float close = p.blend * p.blend;
    vec3 q = vec3(mix(p.from.x, p.to.x, close), mix(start, p.to.y, rise), mix(p.from.z, p.to.z, close));
    p.position = turn_about_y(q, U.center, 0.16f * U.swirl * p.flight * (0.6f + 0.8f * p.pace));
    return p;
}
