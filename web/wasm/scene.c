/* The instance's scene: handed from a worker to the page, changed, and asked about. */
#include "bake/settings.h"
#include "glue.h"
#include "prepare/prepare.h"
#include <math.h>

web_state web;

web_state *EXPORT(start)(void)
{
    web.host = mote_host_defaults();
    web.script = mote_script_create(&web.host, &web.error);
    return &web;
}

void *EXPORT(allocate)(size_t size)
{
    return mote_alloc_zero(&web.host, 1, size, &web.error);
}

void EXPORT(release)(void *memory)
{
    mote_free(&web.host, memory);
}

void web_give_pose(const mote_pose *pose)
{
    page_give(pose, sizeof *pose);
    page_give(pose->places, mote_padded(pose->count) * sizeof(uint32_t) * (2 + !!pose->details));
}

mote_pose *web_take_pose(void)
{
    mote_pose sent;
    page_take(&sent);
    mote_pose *pose = mote_pose_create(&web.host, &sent.stats, sent.count, &web.error);
    if (pose) {
        sent.places = pose->places;
        sent.details = pose->details;
        sent.users = 1;
        *pose = sent;
        page_take(pose->places);
    }
    return pose;
}

bool EXPORT(give_script)(void)
{
    const mote_script *script = web.scene->script;
    char *text = web_allocate(mote_settings_write(script, NULL));
    if (text)
        page_give(text, mote_settings_write(script, text));
    web_release(text);
    return text;
}

bool EXPORT(take_script)(void)
{
    const size_t size = page_take(NULL);
    uint8_t *text = mote_arena_alloc(&web.script->arena, size, 1, &web.error);
    return text && mote_settings_read(web.script, (mote_bytes){text, page_take(text)}, &web.error);
}

/* Derived poses travel too, so that the page does none of the slow work. */
void EXPORT(give_poses)(void)
{
    for (mote_body *body = web.scene->bodies; body < web.scene->bodies + web.scene->body_count; body++) {
        for (const mote_recipe *recipe = body->recipes; recipe; recipe = recipe->next)
            web_give_pose(recipe->pose);
        if (body->sprite)
            page_give(body->sprite, sizeof *body->sprite);
    }
}

static bool take_body(mote_body *body)
{
    for (mote_recipe *recipe = body->recipes; recipe; recipe = recipe->next)
        if (!(recipe->pose = web_take_pose()))
            return false;
    return !*body->options.sprite_image ||
           ((body->sprite = web_allocate(sizeof *body->sprite)) && page_take(body->sprite));
}

bool EXPORT(take_scene)(void)
{
    mote_script_destroy(web.script);
    web_start();
    mote_scene *scene = web_take_script() ? mote_scene_plan(web.script, &web.error) : NULL;
    bool done = scene;
    for (uint32_t i = 0; done && i < scene->body_count; i++)
        done = take_body(&scene->bodies[i]);
    done = done && mote_scene_complete(scene, &web.error);
    mote_scene_destroy(done ? web.scene : scene);
    web.scene = done ? scene : web.scene;
    return done;
}

/* From the first move to the arrival at the last shape, leaving out the way home. */
static mote_span outward_journey(const mote_body *body)
{
    mote_span span = mote_scene_transition(web.scene, (uint32_t)(body - web.scene->bodies));
    const double pace = MOTE_MAX(body->length / body->cycle, 1);
    for (const mote_step *step = body->steps; step && step->next && !body->interruption.to; step = step->next)
        if (!step->to->source)
            span.duration = (step->start + step->duration - body->steps->start) / pace;
    return span;
}

/* In the order of Fact in player.ts. */
const double *EXPORT(stats)(uint32_t index)
{
    static double stats[7];
    const mote_body *body = &web.scene->bodies[index];
    const mote_span journey = outward_journey(body), first = mote_scene_transition(web.scene, index);
    stats[0] = web.scene->period;
    stats[1] = web.scene->body_count;
    stats[2] = (double)mote_first_pose(body)->count;
    stats[3] = journey.start;
    stats[4] = journey.duration;
    stats[5] = body->steps && body->steps->from->source ? first.start + first.duration : 0;
    stats[6] = !body->interruption.to;
    return stats;
}

/* Returns whether the pointer still moves particles. A pointer that is away has an x of NaN. */
bool EXPORT(aim)(double time, uint32_t width, uint32_t height, float turn, float tilt, float approach,
                 float x, float y, double now, const float *clip_from_scene)
{
    web.view = (mote_view){time, width, height, turn, tilt, approach, clip_from_scene, &web.pointer};
    return mote_pointer_update(&web.pointer, !isnan(x), x, y, now);
}
