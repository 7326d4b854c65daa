/* A scene's life: made, changed, read and destroyed. */
#include "base/error.h"
#include "moment/camera.h"
#include "moment/moment.h"
#include "prepare/prepare.h"
#include <string.h>

/* When the body first sets out for a derived pose. */
static double departure_for(const mote_body *body, const mote_recipe *recipe)
{
    const mote_step *step = body->steps;
    while (step && step->to != recipe)
        step = step->next;
    return step ? step->start / mote_body_pace(body) : 0;
}

bool mote_scene_complete(mote_scene *scene, mote_error *error)
{
    mote_fit_period_to_rides(scene);
    for (mote_body *body = scene->bodies; body < scene->bodies + scene->body_count; body++)
        if (!mote_body_prepare_orders(&scene->host, body, error))
            return false;
    for (mote_body *body = scene->bodies; body < scene->bodies + scene->body_count; body++)
        for (mote_recipe *recipe = body->recipes; recipe; recipe = recipe->next)
            if (!recipe->pose &&
                !(recipe->pose = mote_derive_pose(scene, body, &recipe->options, recipe->source->pose,
                                                  departure_for(body, recipe), recipe->paint, error)))
                return false;
    for (mote_body *body = scene->bodies; body < scene->bodies + scene->body_count; body++)
        for (mote_recipe *recipe = body->recipes; recipe; recipe = recipe->next)
            if (!recipe->source && !mote_prepare_shedding(&scene->host, &body->options, recipe->pose, error))
                return false;
    if (!mote_scene_listen(scene, error))
        return false;
    for (const mote_body *body = scene->bodies; body < scene->bodies + scene->body_count; body++)
        mote_body_measure_paths(scene, body);
    mote_scene_arrange(scene);
    mote_scene_frame(scene);
    return mote_scene_lay_floor(scene, error);
}

mote_scene *mote_scene_create(const mote_script *script, const mote_scene_desc *desc, mote_error *error)
{
    const mote_scene_desc chosen = desc ? *desc : (mote_scene_desc){0};
    const mote_shape_source source = {.script = script, .loader = chosen.loader};
    mote_scene *scene = mote_scene_load_plan(script, chosen.loader, error);
    bool done = scene && mote_scene_check_memory(scene, &chosen, error) &&
                mote_scene_load_sound(scene, source, error);
    for (uint32_t i = 0; done && i < scene->body_count; i++)
        done = mote_body_load_order(scene, &scene->bodies[i], source, error) &&
               mote_body_load_sprite(scene, &scene->bodies[i], source, error) &&
               mote_body_sample(scene, &scene->bodies[i], source, error);
    if (done && mote_scene_complete(scene, error))
        return scene;
    mote_scene_destroy(scene);
    return NULL;
}

static bool inherit_poses(const mote_host *host, mote_body *body, const mote_body *old)
{
    if (old->order && (body->order = mote_alloc(host, 1, sizeof *body->order, NULL)))
        *body->order = *old->order;
    const unsigned changed_tones = mote_background_tone(&body->options) ^ mote_background_tone(&old->options);
    for (mote_recipe *recipe = body->recipes; recipe; recipe = recipe->next) {
        for (const mote_recipe *known = old->recipes; known && !recipe->pose; known = known->next)
            if (known->signature == recipe->signature &&
                (recipe->model_gradient < 0 || recipe->model_gradient == known->model_gradient)) {
                recipe->pose = mote_pose_share(known->pose);
                recipe->model_gradient = known->model_gradient;
            }
        if (!recipe->source && (!recipe->pose || (recipe->pose->lone_tones & changed_tones)))
            return false;
    }
    return mote_sign_options(1, &body->options, MOTE_INVALIDATES_SPRITE) ==
           mote_sign_options(1, &old->options, MOTE_INVALIDATES_SPRITE);
}

/* After the stage is set, since a retarget moves neither the other bodies nor the floor. */
static void carry_on(mote_scene *next, mote_scene *old)
{
    for (uint32_t i = 0; i < next->body_count; i++) {
        mote_body *body = &next->bodies[i];
        body->interruption = old->bodies[i].interruption;
        mote_pose_share(body->interruption.from);
        mote_pose_share(body->interruption.to);
        mote_pose_share(body->interruption.home);
        if (mote_sign_options(1, &body->options, MOTE_INVALIDATES_PAINT) !=
            mote_sign_options(1, &old->bodies[i].options, MOTE_INVALIDATES_PAINT))
            body->interruption.from_paint = body->interruption.to_paint = body->interruption.home_paint =
                (mote_paint){.gradient = body->options.gradient};
        mote_carry_params(&old->bodies[i].options.param, &body->options.param,
                          &body->interruption.options.param);
        body->sprite = old->bodies[i].sprite;
        old->bodies[i].sprite = NULL;
        if (body->sprite)
            mote_sprite_finish(body->sprite, &next->options);
    }
    next->old_framing = old->old_framing;
    next->old_middle = old->old_middle;
    next->old_radius = old->old_radius;
    next->reframing = old->reframing;
    if (next->reframing.duration)
        mote_scene_frame(next);
}

bool mote_scene_rescript(mote_scene *scene, const mote_script *script, mote_error *error)
{
    mote_scene *next = mote_scene_plan(script, error);
    if (!next)
        return false;
    bool same = next->body_count == scene->body_count &&
                (!next->listens || (scene->spectrum && !strcmp(next->options.audio, scene->options.audio)));
    next->spectrum = next->listens ? scene->spectrum : NULL;
    for (uint32_t i = 0; same && i < next->body_count; i++)
        same = inherit_poses(&next->host, &next->bodies[i], &scene->bodies[i]);
    const bool done = same ? mote_scene_complete(next, error)
                           : mote_fail(error, MOTE_ERROR_UNSUPPORTED,
                                       "this changes the particles or the sound, so it needs a new scene");
    if (done) {
        carry_on(next, scene);
        const mote_scene old = *scene;
        *scene = *next;
        *next = old;
        scene->arena.host = &scene->host;
        next->arena.host = &next->host;
    }
    next->spectrum = next->spectrum == scene->spectrum ? NULL : next->spectrum;
    mote_scene_destroy(next);
    return done;
}

bool mote_scene_set(mote_scene *scene, const char *path, const char *value, mote_error *error)
{
    mote_script *script = mote_script_copy(scene->script, error);
    const bool done = script && mote_script_set(script, path, value, error) &&
                      (mote_scene_rescript(scene, script, error) || mote_fail_in(error, "%s", path));
    mote_script_destroy(script);
    return done;
}

const mote_script *mote_scene_script(const mote_scene *scene)
{
    return scene->script;
}

double mote_scene_period(const mote_scene *scene)
{
    return scene->period;
}

uint32_t mote_scene_body_count(const mote_scene *scene)
{
    return scene->body_count;
}

size_t mote_scene_particle_count(const mote_scene *scene, uint32_t body)
{
    return body < scene->body_count ? mote_drawn_count(mote_first_pose(&scene->bodies[body])) : 0;
}

size_t mote_scene_stored_count(const mote_scene *scene, uint32_t body)
{
    return body < scene->body_count ? mote_first_pose(&scene->bodies[body])->count : 0;
}

uint32_t mote_scene_clone_count(const mote_scene *scene, uint32_t body)
{
    return body < scene->body_count ? scene->bodies[body].placement_count - 1 : 0;
}

mote_span mote_scene_transition(const mote_scene *scene, uint32_t index)
{
    const mote_body *body = index < scene->body_count ? &scene->bodies[index] : NULL;
    if (body && body->interruption.to)
        return (mote_span){body->interruption.start + body->options.delay,
                           body->interruption.options.duration[1]};
    if (!body || !body->steps)
        return (mote_span){0, 0};
    const double pace = mote_body_pace(body);
    return (mote_span){body->steps->start / pace + body->options.delay, body->steps->duration / pace};
}
