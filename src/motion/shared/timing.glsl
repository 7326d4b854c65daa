/* When each particle leaves, and how far along it is. */

void stagger(inout Particle p)
{
    vec3 at = mix(p.from, p.to, U.stagger_end);
    float order = U.stagger_offset + dot(at, U.stagger_axis) + U.stagger_radial * length(at - U.origin) +
                  U.stagger_noise * lumps(at);
    p.order = mix(saturate(order), p.pace, U.stagger_random);
}

void timing(inout Particle p)
{
    float time = U.time + U.shutter * chance(p.random >> 16);
    float elapsed = time / (U.shortest + p.pace * (U.longest - U.shortest));
    float s = saturate((elapsed - U.spread * p.order) * (1.0 / (1.0 - U.spread)));
    float slope = 1.0 - (U.easing.x + U.easing.y + U.easing.z + U.easing.w);
    p.progress = s;
    p.blend = s * (slope + s * (U.easing.x + s * (U.easing.y + s * (U.easing.z + s * U.easing.w))));
    p.flight = square(arch(s));
}

/* Timing and motion in one, where there is no easing, stagger, swirl or blur. */
void line(inout Particle p)
{
    p.blend = saturate(U.time / (U.shortest + p.pace * (U.longest - U.shortest)));
    p.flight = square(arch(p.blend));
    p.position = mix(p.from, p.to, p.blend);
}

/* Stays still. */
void hold(inout Particle p)
{
    p.position = p.from;
    p.blend = 0.0;
    p.flight = 0.0;
}
