/* What the page asks about the instance's scene, and how it wants it seen. */
#include "glue.h"
#include "moment/moment.h"
#include "prepare/prepare.h"
#include <math.h>

/* Times the default, that a fast device may be given. */
enum { MOST_GROWTH = 16 };
enum { MOST_AT_FIRST = 4000000 };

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

size_t EXPORT(stored_count)(uint32_t body)
{
    return mote_scene_stored_count(web.scene, body);
}

double EXPORT(asked_count)(uint32_t index)
{
    const mote_body *body = &web.scene->bodies[index];
    const bool by_vertices = body->options.sampling == MOTE_SAMPLING_VERTICES;
    return mote_unless_auto(body->options.count, by_vertices ? INFINITY : MOTE_DEFAULT_COUNT);
}

/* The one whose count is fitted to the device; the others follow it. */
uint32_t EXPORT(largest_body)(void)
{
    uint32_t largest = 0;
    for (uint32_t i = 1; i < web.scene->body_count; i++)
        largest =
            web_asked_count(i) > web_asked_count(largest) && web_asked_count(i) < INFINITY ? i : largest;
    return largest;
}

/* That doubling may reach, in that body. Only a particle with a normal can have children. */
double EXPORT(most_count)(void)
{
    double growth = MOST_GROWTH;
    for (const mote_body *body = web.scene->bodies; body < web.scene->bodies + web.scene->body_count;
         body++) {
        if (!mote_first_pose(body)->details || body->options.sampling == MOTE_SAMPLING_VERTICES)
            return 0;
        growth = isnan(body->options.count) ? growth : 1;
    }
    return growth * web_asked_count(web_largest_body());
}

void web_halve_generations(mote_pose *first)
{
    const uint32_t left = (mote_generations(first) + 1) / 2;
    first->stats.drawn = left > 1 ? left * (uint32_t)first->count : 0;
}

/* One frame of billions would hang most devices, so a count that follows the device climbs from here. */
bool EXPORT(start_low)(void)
{
    for (uint32_t i = 0; i < web.scene->body_count; i++)
        while (web.scene->bodies[i].recipes->pose->stats.drawn > MOST_AT_FIRST)
            web_halve_generations(web.scene->bodies[i].recipes->pose);
    return true;
}

bool EXPORT(loops)(void)
{
    return web.scene->options.loop;
}

bool EXPORT(is_interrupted)(uint32_t body)
{
    return web.scene->bodies[body].interruption.to;
}

/* A body that has been interrupted has that one step. */
uint32_t EXPORT(step_count)(uint32_t index)
{
    const mote_body *body = &web.scene->bodies[index];
    uint32_t count = 0;
    for (const mote_step *step = body->steps; step; step = step->next)
        count++;
    return body->interruption.to ? 1 : count;
}

typedef struct step_summary {
    mote_span span;
    bool leaves_shape, reaches_shape, returns;
} step_summary;

static step_summary summarize_step(uint32_t body_index, uint32_t index)
{
    const mote_body *body = &web.scene->bodies[body_index];
    if (body->interruption.to)
        return (step_summary){.span = mote_scene_transition(web.scene, body_index), .reaches_shape = true};
    const mote_step *step = body->steps;
    while (index--)
        step = step->next;
    const double pace = mote_body_pace(body);
    return (step_summary){
        .span = {step->start / pace + body->options.delay, step->duration / pace},
        .leaves_shape = !step->from->source,
        .reaches_shape = !step->to->source,
        .returns = web.scene->options.loop && !step->next && step->to == body->steps->from,
    };
}

double EXPORT(step_start)(uint32_t body, uint32_t step)
{
    return summarize_step(body, step).span.start;
}

double EXPORT(step_end)(uint32_t body, uint32_t step)
{
    const mote_span span = summarize_step(body, step).span;
    return span.start + span.duration;
}

bool EXPORT(step_leaves_shape)(uint32_t body, uint32_t step)
{
    return summarize_step(body, step).leaves_shape;
}

bool EXPORT(step_reaches_shape)(uint32_t body, uint32_t step)
{
    return summarize_step(body, step).reaches_shape;
}

/* Whether it only closes the loop. */
bool EXPORT(step_returns)(uint32_t body, uint32_t step)
{
    return summarize_step(body, step).returns;
}

/* Returns whether the pointer still moves particles. A pointer that is away has an x of NaN; with a
 * `now` of NaN the view has none at all. */
bool EXPORT(aim)(double time, uint32_t width, uint32_t height, double idle_time, float turn, float tilt,
                 float approach, float x, float y, bool clicked, double now, const float *clip_from_scene)
{
    web.scene->idle_time = idle_time;
    web.view = (mote_view){.time = time,
                           .width = width,
                           .height = height,
                           .turn = turn,
                           .tilt = tilt,
                           .approach = approach,
                           .clip_from_scene = clip_from_scene,
                           .pointer = NULL};
    if (isnan(now))
        return false;
    web.view.pointer = &web.pointer;
    if (clicked)
        mote_pointer_click(&web.pointer, x, y, now);
    return mote_pointer_update(&web.pointer, !isnan(x), x, y, now);
}

/* The middle of a step, or a moment just after one: between them they use every shader. -1 past the last. */
double EXPORT(telling_time)(uint32_t index)
{
    for (const mote_body *body = web.scene->bodies; body < web.scene->bodies + web.scene->body_count; body++)
        for (const mote_step *step = body->steps; step; step = step->next, index -= 2)
            if (index < 2)
                return (step->start + step->duration * (index ? 1.01 : 0.5)) / body->pace +
                       body->options.delay;
    return -1;
}
