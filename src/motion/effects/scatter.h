/* Scatter and gather: between a shape and a nebula, along a spiral. */
STAGE(scatter)
{
    vec3 straight = mix3(p.from, p.to, p.blend);
    p.position = turn_about_y(straight, U.center, 0.12f * U.swirl * p.flight * (0.7f + 0.6f * p.pace));
    return p;
}

#ifndef GLSL
/* The shape swollen and folded into veils, which then fray. */
STAGE(nebula)
{
    vec3 bell = in_bell(reroll(p.random, 0x27d4eb2fu));
    vec3 outward = sub(p.from, U.center);
    float fray = square(square(square(chance(reroll(p.random, 0x165667b1u)))));
    vec3 q = mix3(outward, scale(direction(outward), 0.52f), 0.65f + 0.12f * p.pace);
    q = stir(q, 1.0f, 0.17f, 0.1f);
    q = stir(q, 2.6f, 0.065f, 0.6f);
    q = mul(add(q, scale(bell, 0.005f + 0.15f * fray)), scale(vec3(1.2f, 0.66f, 0.9f), U.reach));
    q = add(turn_about_y(q, vec3(0.0f, 0.0f, 0.0f), 0.1f * length(q)), U.center);
    p.position = vec3(q.x, max(q.y, 2.0f * U.floor_y - q.y), q.z);
    return p;
}

/* The original demo's start: anywhere in a cube of side 1000, for a model of 170. */
STAGE(cube)
{
    p.position = add(U.center, scale(in_cube(hash(p.random)), U.reach * (500.0f / 170.0f)));
    return p;
}
#endif
