/* Gradients as a function of place, so that changing one changes no particle. */

float along_gradient(vec3 at, GradientAxis axis)
{
    vec3 offset = at - axis.center;
    return axis.start + dot(offset, axis.direction) + length(offset) * axis.per_radius;
}

float gradient_weight(GradientAxis axis, float blend)
{
    return mix(axis.first_weight, axis.last_weight, blend);
}

/* Each stop after the first is stored as the change from the one before. */
void add_gradients(inout Particle p)
{
    float a = along_gradient(p.from, U.from_gradient.axis), b = along_gradient(p.to, U.to_gradient.axis);
    vec3 from = U.from_gradient.stops[0].xyz, to = U.to_gradient.stops[0].xyz;
    for (int stop = 1; stop < SHORT_GRADIENT; stop++) {
        from += U.from_gradient.stops[stop].xyz * saturate(a - float(stop - 1));
        to += U.to_gradient.stops[stop].xyz * saturate(b - float(stop - 1));
    }
    p.color += from * gradient_weight(U.from_gradient.axis, p.blend) + to * gradient_weight(U.to_gradient.axis, p.blend);
}

/* Few gradients have these stops, so the others do not pay for them. */
void add_long_gradients(inout Particle p)
{
    float a = along_gradient(p.from, U.from_gradient.axis), b = along_gradient(p.to, U.to_gradient.axis);
    vec3 from = vec3(0.0), to = vec3(0.0);
    for (int stop = SHORT_GRADIENT; stop < LONGEST_GRADIENT; stop++) {
        from += U.from_gradient.stops[stop].xyz * saturate(a - float(stop - 1));
        to += U.to_gradient.stops[stop].xyz * saturate(b - float(stop - 1));
    }
    p.color += from * gradient_weight(U.from_gradient.axis, p.blend) + to * gradient_weight(U.to_gradient.axis, p.blend);
}
