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

/* How far the camera has gone, from 0 to 1: in turning, in what widens its view, and in what narrows it. */
typedef struct progress {
    double turning, widening, narrowing;
} progress;

static float part_way(float from, float to, double fraction)
{
    const float x = (float)MOTE_CLAMP(fraction, 0, 1);
    return from + (to - from) * (x * x * (3 - 2 * x));
}

static mote_framing between(const mote_framing *from, const mote_framing *to, progress gone)
{
    mote_framing out = {.azimuth = part_way(from->azimuth, to->azimuth, gone.turning),
                        .elevation = part_way(from->elevation, to->elevation, gone.turning),
                        .sway = part_way(from->sway, to->sway, gone.turning)};
    const double rising = to->half_size.y > from->half_size.y ? gone.widening : gone.narrowing;
    out.target = mix3(from->target, to->target, part_way(0, 1, gone.turning));
    out.target.y = part_way(from->target.y, to->target.y, rising);
    out.half_size = mix3(from->half_size, to->half_size, part_way(0, 1, gone.turning));
    for (int i = 0; i < MOTE_FRAMED_ASPECTS; i++)
        out.distance[i] = part_way(from->distance[i], to->distance[i],
                                   to->distance[i] > from->distance[i] ? gone.widening : gone.narrowing);
    return out;
}

static progress evenly(double fraction)
{
    return (progress){fraction, fraction, fraction};
}

bool mote_follows_shapes(const mote_scene *scene)
{
    return scene->body_count == 1 && !scene->bodies->grounded && !scene->bodies->interruption.to &&
           !scene->camera_has_keys && scene->options.layout == MOTE_LAYOUT_STAGE;
}

/* The camera is back before a cloud is wide, and stays back until it has nearly gathered. It makes room early
 * for a shape too, since the first particles arrive well before the last leave. */
static progress progress_in(const mote_step *step, double fraction)
{
    const double share = step->options.easing == MOTE_EASING_BURST ? 0.3 : 0.55;
    if (step->to->source)
        return evenly(fraction / share);
    const double late = 1 - (1 - fraction) / (step->from->source ? share : 0.7);
    return (progress){step->from->source ? late : fraction, fraction / 0.48, late};
}

mote_framing mote_framing_at(const mote_scene *scene, double time)
{
    const mote_span *span = &scene->reframing;
    if (span->duration > 0 && time < span->start + span->duration)
        return between(&scene->old_framing, &scene->framing, evenly((time - span->start) / span->duration));
    if (!mote_follows_shapes(scene) || !scene->bodies->steps)
        return scene->framing;
    double elapsed;
    const mote_step *step = mote_step_at(scene, scene->bodies, scene->bodies->placements, time, &elapsed);
    const double fraction = elapsed > 0 ? elapsed / step->duration : 0;
    mote_framing framing = between(&step->from->framing, &step->to->framing, progress_in(step, fraction));
    /* Eddies carry particles beyond both ends. */
    const float x = (float)MOTE_CLAMP(fraction, 0, 1), billow = 16 * x * x * (1 - x) * (1 - x);
    const bool fades = step->to->ending == MOTE_ENDS_GONE && step->to->source;
    for (int i = 0; i < MOTE_FRAMED_ASPECTS && !fades; i++)
        framing.distance[i] *= 1 + billow * (float)MOTE_MIN(1.6 * step->options.turbulence, 0.1);
    return framing;
}
