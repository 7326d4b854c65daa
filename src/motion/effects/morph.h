/* Goes to its partner. With swirl, the path bows round the body's axis. */
STAGE(morph)
{
    vec3 straight = mix3(p.from, p.to, p.blend);
    float angle = 0.5f * U.swirl * p.flight;
    float inward = 0.5f * angle * angle;
    vec3 r = sub(straight, U.center);
    p.position =
        vec3(straight.x + angle * r.z - inward * r.x, straight.y, straight.z - angle * r.x - inward * r.z);
    return p;
}
