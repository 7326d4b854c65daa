/* What the page asks about the instance's scene, and how it wants it seen. */
#include "glue.h"
#include <math.h>

/* From the first move to the arrival at the last shape, leaving out the way home. */
static mote_span outward_journey(const mote_body *body)
{
    mote_span span = mote_scene_transition(web.scene, (uint32_t)(body - web.scene->bodies));
    const double pace = body->pace;
    for (const mote_step *step = body->steps;
         step && (step->next || !web.scene->options.loop) && !body->interruption.to; step = step->next)
        if (!step->to->source || !web.scene->options.loop)
            span.duration = (step->start + step->duration - body->steps->start) / pace;
    return span;
}

double EXPORT(period)(void)
{
    return mote_scene_period(web.scene);
}

uint32_t EXPORT(body_count)(void)
{
    return mote_scene_body_count(web.scene);
}

size_t EXPORT(particle_count)(uint32_t body)
{
    return mote_scene_particle_count(web.scene, body);
}

double EXPORT(journey_start)(uint32_t body)
{
    return outward_journey(&web.scene->bodies[body]).start;
}

double EXPORT(journey_length)(uint32_t body)
{
    return outward_journey(&web.scene->bodies[body]).duration;
}

/* When the first body first has a shape. */
double EXPORT(formed_time)(void)
{
    const mote_step *step = web.scene->bodies->steps;
    const mote_span first = mote_scene_transition(web.scene, 0);
    return step && step->from->source ? first.start + first.duration : 0;
}

bool EXPORT(follows_timeline)(void)
{
    return !web.scene->bodies->interruption.to;
}

/* Returns whether the pointer still moves particles. A pointer that is away has an x of NaN. */
bool EXPORT(aim)(double time, uint32_t width, uint32_t height, float turn, float tilt, float approach,
                 float x, float y, double now, const float *clip_from_scene)
{
    web.view = (mote_view){time, width, height, turn, tilt, approach, clip_from_scene, &web.pointer};
    return mote_pointer_update(&web.pointer, !isnan(x), x, y, now);
}
