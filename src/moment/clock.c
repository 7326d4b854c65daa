/* From any time to a place in the period, and in a body's timeline. */
#include "moment/moment.h"

#include <math.h>

#define TICKS_A_SECOND 1048576.0

/* Rounding to a tick makes frame k and frame k of a later loop the very same time. */
static double wrap(double time, double period)
{
    const double wrapped =
        floor((time - floor(time / period) * period) * TICKS_A_SECOND + 0.5) / TICKS_A_SECOND;
    return wrapped > 0 && wrapped < period - 1 / TICKS_A_SECOND ? wrapped : 0;
}

double mote_wrap_time(const mote_scene *scene, double time)
{
    return scene->options.loop ? wrap(time, scene->period) : MOTE_CLAMP(time, 0, scene->period);
}

float mote_phase(const mote_scene *scene, double time, double rate)
{
    const double fitted = MOTE_MAX(floor(rate * scene->period + 0.5), 1);
    const double turns =
        scene->options.loop ? fitted * wrap(time, scene->period) / scene->period : rate * time;
    return (float)(turns - floor(turns));
}

double mote_late_time(const mote_scene *scene, const mote_placement *placement, double time)
{
    return (scene->options.loop ? time : mote_wrap_time(scene, time)) - placement->options.delay;
}

static double timeline_time(const mote_scene *scene, const mote_body *body, double late_time)
{
    if (!scene->options.loop)
        return late_time;
    const double time = wrap(late_time, scene->period) * mote_body_pace(body);
    return time < body->repeats * body->length ? wrap(time, body->length) : 0;
}

const mote_step *mote_step_at(const mote_scene *scene, const mote_body *body, const mote_placement *placement,
                              double time, double *elapsed)
{
    const mote_step *step = body->steps;
    *elapsed = 0;
    if (!step)
        return NULL;
    time = timeline_time(scene, body, mote_late_time(scene, placement, time));
    while (step->next && time >= step->start + step->duration)
        step = step->next;
    if (scene->options.loop && time >= step->start + step->duration)
        return body->steps;
    *elapsed = time >= step->start + step->duration ? INFINITY : MOTE_MAX(time - step->start, 0);
    return step;
}

double mote_time_since_arrival(const mote_scene *scene, const mote_body *body,
                               const mote_placement *placement, double time)
{
    const mote_interruption *in = &body->interruption;
    if (in->to) {
        const double since = time - placement->options.delay - in->start - in->options.duration[1];
        return since >= 0 ? since : INFINITY;
    }
    const bool loops = scene->options.loop;
    const double late = mote_late_time(scene, placement, time), pace = mote_body_pace(body);
    const double now = loops ? wrap(late, scene->period) * pace : late;
    /* The lap of the timeline that it is in, and the end of the one before. */
    const double lap = loops && body->length > 0 ? MOTE_MIN(floor(now / body->length), body->repeats - 1) : 0;
    const double start = lap * body->length,
                 earlier =
                     lap ? start - body->length : (body->repeats - 1) * body->length - scene->period * pace;
    double latest = -INFINITY;
    for (const mote_step *step = body->steps; step; step = step->next) {
        const double end = step->start + step->duration;
        if (step->options.effect != MOTE_EFFECT_hold)
            latest = MOTE_MAX(latest, start + end <= now ? start + end : loops ? earlier + end : -INFINITY);
    }
    return (now - latest) / pace;
}
