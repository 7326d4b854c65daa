/* A slight living movement. It runs through every step, so that a hold never starts with a jolt. */
STAGE(drift)
{
    float own = chance(reroll(p.random, 0xc2b2ae35u));
    float amount = U.drift * (0.3f + 3.0f * square(square(square(own))));
    vec3 q = stir(p.position, 2.3f, amount, U.drift_phase + 0.35f * p.pace);
    p.position = vec3(q.x, max(q.y, min(p.position.y, U.floor_y)), q.z);
    return p;
}
