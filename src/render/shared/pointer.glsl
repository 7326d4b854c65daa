/* The pointer pushes as a rod would that runs from the eye into the scene. Distances here are in pixels. */

/* How far the trail moves a particle: x and y in the picture, and z how strongly it is disturbed. */
vec3 pushed_by_trail(vec2 pixel, float radius, float carried)
{
    float inverse = 1.0 / (radius * radius);
    vec3 shift = vec3(0.0);
    for (int i = 0; i < MOTE_POINTER_SAMPLES; i++) {
        PointerStop stop = U.pointer.stops[i];
        vec2 offset = pixel - stop.place;
        offset += stop.travel * saturate(-dot(offset, stop.travel) * stop.per_squared_travel);
        float distance2 = dot(offset, offset) * inverse;
        float near = square(max(1.0 - 0.3 * distance2, 0.0));
        vec2 aside = offset * (0.6 * stop.push * inversesqrt(distance2 + 0.003));
        shift += vec3(aside + stop.travel * (stop.drag * carried), abs(stop.push) + stop.stirring) * near;
    }
    return shift;
}

/* A burst throws particles out fast, and each comes back in its own time. x and y point away from it, and z is
 * how far, in its radii. */
vec3 thrown_by_bursts(vec2 pixel, float own)
{
    vec3 thrown = vec3(0.0);
    for (int i = 0; i < MOTE_POINTER_BURSTS; i++) {
        vec4 burst = U.pointer.bursts[i];
        vec2 offset = (pixel - burst.xy) * U.pointer.per_burst_radius;
        float distance2 = dot(offset, offset);
        float age = burst.z * (1.6 - 0.6 * own);
        float out_and_back = (1.0 - decay(11.0 * age)) * ease(1.25 - 1.25 * age);
        float reach = burst.w * out_and_back * square(max(1.0 - distance2, 0.0));
        thrown += vec3(offset * inversesqrt(distance2 + 0.004), 1.0) * reach;
    }
    return thrown;
}

/* Above 1, particles there may have been moved, so a model has a hole. Towards that, they show in its place. */
float stirred_at(vec2 pixel)
{
    return 8.0 * pushed_by_trail(pixel, 1.4 * U.pointer.radius, 0.0).z + 60.0 * thrown_by_bursts(pixel, 1.0).z;
}

void push(inout Particle p)
{
    float depth = max(along(U.row_w, p.position), U.near);
    vec2 pixel = vec2(along(U.row_x, p.position), along(U.row_y, p.position)) / depth;
    uint bits = reroll(p.random, 0x2c1b3c6du);
    float own = chance(bits);
    float other = chance(bits >> 16);
    vec3 scatter = in_cube(hash(bits));

    /* What is pushed aside also heaps up towards the eye, like the lip of a crater. */
    vec3 trail = pushed_by_trail(pixel, U.pointer.radius * (0.6 + 0.8 * own), 0.15 + 1.5 * other * other * other);
    float disturbed = min(trail.z, 1.5);
    vec3 shift = vec3(trail.xy, U.pointer.radius * disturbed * (0.45 + 0.5 * scatter.z));

    vec3 thrown = thrown_by_bursts(pixel, own);
    shift += (vec3(thrown.xy, 0.3 * thrown.z) + scatter * vec3(0.3, 0.3, 0.8) * thrown.z) *
             (U.pointer.burst_radius * (0.3 + 0.9 * other * other));

    /* Eddies draw what has gone far into wisps. */
    float gone = max(length(shift.xy) - U.pointer.radius, 0.0);
    vec3 moved = p.position + (U.pointer.right * shift.x + U.pointer.down * shift.y + U.pointer.back * shift.z) * depth;
    moved = stir(moved, U.pointer.eddy_frequency, 0.16 * gone * depth * U.pointer.pixel_size, U.pointer.phase);
    p.position = kept_above_floor(moved, p.position.y);
    p.flight = max(p.flight, saturate(0.35 * disturbed * disturbed + 2.0 * thrown.z));
}
