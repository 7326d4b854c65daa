/* Movements that can be laid over any effect. */

vec3 sheared(vec3 q, Shear shear, float amount)
{
    /* A wave(), with its height moved to where all the shears share it. */
    float turns = dot(shear.wave, q) + shear.phase, s = turns - nearest(turns);
    return q + shear.push * ((16.0 * amount) * (s * (0.5 - abs(s))));
}

/* Fine folds form sooner than coarse ones. */
void eddies(inout Particle p)
{
    float amount = 1.0 - square(square(1.0 - saturate(p.flight)));
    vec3 q = p.position;
    if (amount > 0.0)
        for (int i = 0; i < EDDY_SHEARS; i++)
            q = sheared(q, U.shears[i], amount);
    p.position = kept_above_floor(q, p.position.y);
}

/* Most particles follow the flow closely, and so form wisps; a few are thrown wide. */
void turbulence(inout Particle p)
{
    if (p.flight > 0.0) {
        float soon = p.flight * (2.0 - min(p.flight, 1.0));
        vec3 q = p.position;
        for (int i = EDDY_SHEARS; i < SHEARS; i++)
            q = sheared(q, U.shears[i], i < SHEARS - 4 ? soon : p.flight);
        uint bits = reroll(p.random, 0x85ebca6bu);
        float stray = sixteenth_power(square(square(chance(p.random >> 9))));
        q += in_cube(bits) * (1.6 * U.turbulence * p.flight * stray);
        p.position = kept_above_floor(q, p.position.y);
    }
}

/* A step that interrupted another begins with its velocity and its airborne look, and loses them smoothly. */
void coast(inout Particle p)
{
    vec3 cell = vec3(float(p.stored.velocity & 511u), float((p.stored.velocity >> 9) & 511u),
                     float((p.stored.velocity >> 18) & 511u));
    float left = 1.0 - saturate(U.time / min(U.shortest, 1.5));
    float carried = U.velocity_scale * U.time * square(square(left)) * left;
    vec3 q = p.position + (cell - vec3(255.0)) * carried;
    p.position = kept_above_floor(q, p.position.y);
    p.flight = max(p.flight, float(p.stored.velocity >> 27) * (1.0 / 31.0) * left);
}

/* A slight living movement. It runs through every step, so that a hold never starts with a jolt. */
void drift(inout Particle p)
{
    float own = chance(reroll(p.random, 0xc2b2ae35u));
    float amount = (U.drift + U.sway * max(p.flight, U.cloudiness)) * (0.3 + 3.0 * square(square(square(own))));
    vec3 q = stir(p.position, 2.3, amount, U.drift_phase + 0.35 * p.pace);
    p.position = kept_above_floor(q, p.position.y);
}
