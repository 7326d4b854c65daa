/* Sending a running body somewhere new: its particles are caught as they are, and start a new step. */
#include "base/error.h"
#include "moment/camera.h"
#include "moment/keyed.h"
#include "moment/moment.h"
#include "prepare/prepare.h"
#include <math.h>
#include <string.h>

#include "motion/prelude.h"

#define VELOCITY_INTERVAL (1.0 / 256)

mote_target *mote_target_create(const mote_script *script, const mote_target_desc *desc, mote_error *error)
{
    mote_scene *plan = mote_scene_load_plan(script, desc ? desc->loader : NULL, error);
    mote_target *target = NULL;
    mote_node node = {.place = MOTE_IN_STEP};
    if (plan && (!desc || !desc->shape || !desc->positions || !desc->count || desc->body >= plan->body_count))
        mote_error_set(error, MOTE_ERROR_ARGUMENT,
                       "a target needs a shape, a body and that body's positions");
    else if (plan && mote_node_parse(&plan->arena, &node, desc->options, error))
        target = mote_alloc_zero(&plan->host, 1, sizeof *target, error);
    if (target) {
        mote_options options;
        mote_step_options(plan, &plan->bodies[desc->body], &node, MOTE_EFFECT_morph, &options);
        options.shape = desc->shape;
        target->host = plan->host;
        target->host.jobs = desc->jobs ? *desc->jobs : plan->host.jobs;
        target->pose = mote_shape_pose(
            &target->host, &options, (mote_shape_source){.script = script, .loader = desc->loader},
            desc->positions, mote_count_to_store(&options, desc->count), desc->body, error);
    }
    if (target && target->pose && mote_node_text(&node, MOTE_OPTION_color))
        target->pose->stats.flags |= MOTE_OWN_PAINT;
    mote_scene_destroy(plan);
    if (target && target->pose)
        return target;
    mote_target_destroy(target);
    return NULL;
}

void mote_target_destroy(mote_target *target)
{
    if (target) {
        mote_pose_release(&target->host, target->pose);
        mote_free(&target->host, target);
    }
}

typedef struct catching {
    const mote_host *host;
    mote_moment now, soon;
    float presence;
    bool glows;
} catching;

static void fill_caught(const void *context, mote_batch *batch)
{
    const catching *job = context;
    vec3 later[MOTE_BATCH];
    mote_moment_move(job->host, &job->soon, 0, batch);
    for (size_t i = 0; i < MOTE_BATCH; i++)
        later[i] = mote_lane(batch->position, i);
    mote_moment_move(job->host, &job->now, 0, batch);
    const mote_stage_set keeping =
        mote_keeping_stages(&job->now) | (job->now.stages & (MOTE_STAGE(veil) | MOTE_SURFACE_STAGES));
    MOTE_PICK_KERNEL(job->host, mote_move_batch)(batch, &job->now.uniforms, keeping & ~MOTE_SURFACE_STAGES);
    /* The surface is kept as it would be at rest, since the new step adds the flight again. */
    float flight[MOTE_BATCH];
    memcpy(flight, batch->flight, sizeof flight);
    memset(batch->flight, 0, sizeof flight);
    MOTE_PICK_KERNEL(job->host, mote_move_batch)(batch, &job->now.uniforms, keeping & MOTE_SURFACE_STAGES);
    memcpy(batch->flight, flight, sizeof flight);
    for (size_t i = 0; i < MOTE_BATCH; i++) {
        mote_set_lane(batch->to, i,
                      scale(sub(later[i], mote_lane(batch->position, i)), 1 / (float)VELOCITY_INTERVAL));
        /* A pose has no weight for each particle, but the light hides one with no openness. A glow is dimmed
         * by little openness; of matter, a share of the particles goes instead. */
        const float left = batch->weight[i] / job->presence;
        if (left < (job->glows ? 0.99f : chance(batch->random[i] >> 7))) {
            batch->openness[i] = job->glows ? MOTE_MIN(batch->openness[i], 0.25f * left) : 0;
            batch->loose[i] = 1;
        }
    }
}

/* `paint` is given what the caught pose still needs laid over it. */
static mote_pose *catch_pose(const mote_scene *scene, const mote_body *planned, double time,
                             mote_paint *paint, mote_error *error)
{
    mote_keyed_body keyed;
    mote_key_body(scene, planned, 0, time, &keyed);
    const mote_body *body = &keyed.body;
    catching job = {.host = &scene->host, .glows = mote_look_of(scene, &body->options) == MOTE_LOOK_GLOW};
    mote_moment_at(scene, body, &keyed.placement, time, &job.now);
    mote_moment_at(scene, body, &keyed.placement, time + VELOCITY_INTERVAL, &job.soon);
    /* Drift goes on over the new step, so it must not be caught as well. */
    job.now.stages &= ~MOTE_STAGE(drift);
    job.soon.stages &= ~MOTE_STAGE(drift);
    *paint = job.now.paint;
    if (job.now.from == job.now.to && (job.now.stages & MOTE_STAGE(hold)) && !job.now.fraction)
        return mote_pose_share((mote_pose *)job.now.from);
    *paint = (mote_paint){.is_own = true};

    const mote_pose_stats *from = &job.now.from->stats, *to = &job.now.to->stats;
    const float s = job.now.fraction;
    mote_pose_stats stats = *from;
    stats.spacing = from->spacing * (1 - s) + to->spacing * s;
    stats.air = from->air * (1 - s) + to->air * s;
    stats.presence = job.presence = MOTE_MAX(MOTE_MAX(from->presence, to->presence), 1e-6f);
    stats.flags = (from->flags & to->flags & ~(uint32_t)MOTE_RIDES) | MOTE_HAS_VELOCITIES;
    const Uniforms *u = &job.now.uniforms;
    stats.color = mote_pack_rgb(u->from.color_offset);
    if (u->from.color_scale.x == 0 && u->to.color_scale.x == 0)
        stats.flags &= ~(uint32_t)MOTE_MODEL_COLOR;
    if (stats.color != mote_pack_rgb(u->to.color_offset) || job.now.painting || job.now.effect->shades)
        stats.flags &= ~(uint32_t)MOTE_ONE_COLOR;
    return mote_pose_build(job.host, &stats, true, job.now.from->count, fill_caught, &job, error);
}

/* The shape that the body is on, or heading for, or has just left. */
static mote_pose *home_at(const mote_scene *scene, const mote_body *body, double time, mote_paint *paint)
{
    *paint = body->interruption.home_paint;
    if (body->interruption.home)
        return body->interruption.home;
    mote_moment moment;
    mote_moment_at(scene, body, body->placements, time, &moment);
    *paint = moment.paint;
    paint->is_baked = paint->is_hidden = false;
    const mote_pose *heading_for = moment.pace < 0 ? moment.from : moment.to;
    const mote_recipe *recipe = body->recipes;
    while (recipe->next && recipe->pose != heading_for)
        recipe = recipe->next;
    while (recipe->source)
        recipe = recipe->source;
    return recipe->pose;
}

static bool read_step(mote_scene *scene, const mote_retarget_desc *desc, mote_options *options,
                      mote_error *error)
{
    if (desc->body >= scene->body_count || !isfinite(desc->time))
        return mote_fail(error, MOTE_ERROR_ARGUMENT, "there is no body %u at time %g", desc->body,
                         desc->time);
    const mote_body *body = &scene->bodies[desc->body];
    const mote_pose *pose = desc->target ? desc->target->pose : mote_first_pose(body);
    if (pose->count != mote_first_pose(body)->count ||
        ((mote_is_lit(&body->options) || mote_first_pose(body)->stats.drawn) && !pose->details))
        return mote_fail(error, MOTE_ERROR_ARGUMENT, "the target was made for another body");
    mote_arena arena = {.host = &scene->host};
    mote_node node = {.place = MOTE_IN_STEP};
    const char *effect = desc->effect ? desc->effect : "morph";
    const bool done =
        mote_option_parse(MOTE_OPTION_effect, effect, options, error) &&
        (options->effect < MOTE_EFFECT_COUNT || mote_script_own_effect(scene->script, options->effect) ||
         mote_fail(error, MOTE_ERROR_UNSUPPORTED, "%s: no effect of this name has been added or loaded",
                   effect)) &&
        mote_node_parse(&arena, &node, desc->options, error) &&
        mote_script_check_effects(scene->script, &node, error);
    if (done)
        mote_step_options(scene, body, &node, options->effect, options);
    /* The step outlives both this arena and the script. */
    for (mote_option_id id = 0; id < MOTE_OPTION_COUNT; id++)
        if (mote_option_table[id].type == MOTE_TYPE_TEXT || mote_option_table[id].type == MOTE_TYPE_FILE)
            mote_option_parse(id, "", options, NULL);
    mote_arena_free(&arena);
    return done;
}

static bool start_interruption(mote_scene *scene, const mote_retarget_desc *desc, mote_interruption *next,
                               mote_error *error)
{
    mote_body *body = &scene->bodies[desc->body];
    const mote_options *options = &next->options;
    next->start = desc->time - body->options.delay;
    next->ending = mote_effect_of(scene, options->effect)->ending;
    next->home = mote_pose_share(desc->target ? desc->target->pose
                                              : home_at(scene, body, desc->time, &next->home_paint));
    if (desc->target)
        next->home_paint = (mote_paint){.gradient = body->options.gradient,
                                        .is_own = next->home->stats.flags & MOTE_OWN_PAINT};
    if (!mote_prepare_shedding(&scene->host, &body->options, next->home, error))
        return false;
    next->from = catch_pose(scene, body, desc->time, &next->from_paint, error);
    if (!next->from ||
        !mote_prepare_order(&scene->host, body, options,
                            next->from->stats.flags & MOTE_SCATTERED ? NULL : next->from, error) ||
        !mote_prepare_order(&scene->host, body, options, next->home, error))
        return false;
    next->to_paint = next->from_paint;
    if (options->effect == MOTE_EFFECT_hold) {
        next->to = mote_pose_share(next->from);
    } else if (next->ending == MOTE_ENDS_SHAPED || options->reverse) {
        next->to = mote_pose_share(next->home);
        next->to_paint = next->home_paint;
    } else {
        next->to_paint = mote_paint_for(body->placements, next->from_paint);
        const mote_paint baked = next->to_paint.colors.count > 1 ? next->to_paint : (mote_paint){0};
        next->to_paint.is_baked = baked.colors.count;
        next->to_paint.is_hidden |= options->life_color.count > 0;
        if (!(next->to = mote_derive_pose(scene, body, options, next->from, next->start, baked, error)))
            return false;
    }

    mote_scene shown;
    mote_keyed_scene(scene, desc->time, scene->aspect, &shown);
    scene->old_middle = shown.middle;
    scene->old_radius = shown.radius;
    scene->old_framing = mote_framing_at(scene, desc->time);
    const mote_interruption old = body->interruption;
    body->interruption = *next;
    *next = old;
    scene->reframing = (mote_span){desc->time, MOTE_MAX(body->interruption.options.duration[1], 0.5)};
    mote_scene_frame(scene);
    return true;
}

bool mote_scene_retarget(mote_scene *scene, const mote_retarget_desc *desc, mote_error *error)
{
    if (!desc)
        return mote_fail(error, MOTE_ERROR_ARGUMENT, "a retarget needs a description");
    mote_interruption interruption = {0};
    const bool done = read_step(scene, desc, &interruption.options, error) &&
                      start_interruption(scene, desc, &interruption, error);
    mote_pose_release(&scene->host, interruption.from);
    mote_pose_release(&scene->host, interruption.to);
    mote_pose_release(&scene->host, interruption.home);
    mote_target_destroy(desc->target);
    return done;
}
