/* Where a body stands at one time, and what the camera frames then. */
#include "moment/moment.h"
#include "moment/shot.h"

static void turn_axes(vec3 *a, vec3 *b, double degrees)
{
    const float s = (float)mote_sin(mote_radians(degrees)), c = (float)mote_cos(mote_radians(degrees));
    const vec3 old = *a;
    *a = add(scale(old, c), scale(*b, s));
    *b = sub(scale(*b, c), scale(old, s));
}

mote_transform mote_rotation(const double degrees[3], float size)
{
    mote_transform t = {{size, 0, 0}, {0, size, 0}, {0, 0, size}, {0, 0, 0}};
    turn_axes(&t.z, &t.x, degrees[1]);
    turn_axes(&t.y, &t.z, degrees[0]);
    turn_axes(&t.x, &t.y, degrees[2]);
    return t;
}

mote_transform mote_placement_at(const mote_scene *scene, const mote_placement *placement, double time)
{
    const double *own = placement->options.rotation;
    const double degrees[3] = {own[0], own[1] + mote_turning(scene, placement->spin, time), own[2]};
    mote_transform t = mote_rotation(degrees, (float)placement->scale);
    t.origin = placement->position;
    return t;
}

static mote_framing between(const mote_framing *from, const mote_framing *to, double fraction)
{
    const float x = (float)MOTE_CLAMP(fraction, 0, 1), s = x * x * (3 - 2 * x);
    mote_framing out = {.target = mix3(from->target, to->target, s),
                        .half_size = mix3(from->half_size, to->half_size, s),
                        .azimuth = from->azimuth + (to->azimuth - from->azimuth) * s,
                        .elevation = from->elevation + (to->elevation - from->elevation) * s,
                        .sway = from->sway + (to->sway - from->sway) * s};
    for (int i = 0; i < MOTE_FRAMED_ASPECTS; i++)
        out.distance[i] = from->distance[i] + (to->distance[i] - from->distance[i]) * s;
    return out;
}

bool mote_follows_shapes(const mote_scene *scene)
{
    return scene->body_count == 1 && !scene->bodies->grounded && !scene->bodies->interruption.to &&
           !scene->camera_has_keys && scene->options.layout == MOTE_LAYOUT_STAGE;
}

mote_framing mote_framing_at(const mote_scene *scene, double time)
{
    const mote_span *span = &scene->reframing;
    if (span->duration > 0 && time < span->start + span->duration)
        return between(&scene->old_framing, &scene->framing, (time - span->start) / span->duration);
    if (!mote_follows_shapes(scene) || !scene->bodies->steps)
        return scene->framing;
    double elapsed;
    const mote_step *step = mote_step_at(scene, scene->bodies, scene->bodies->placements, time, &elapsed);
    const double fraction = elapsed > 0 ? elapsed / step->duration : 0;
    /* The camera is back before a cloud is wide, and stays back until it has nearly gathered. */
    const double share = step->options.easing == MOTE_EASING_BURST ? 0.3 : 0.55;
    const double moved = step->to->source     ? fraction / share
                         : step->from->source ? 1 - (1 - fraction) / share
                                              : fraction;
    return between(&step->from->framing, &step->to->framing, moved);
}
