/* A script to a plan: each place's options, the bodies with their clones, the camera keys, the period. */
#include "base/error.h"
#include "base/maths.h"
#include "plan/timeline.h"
#include <math.h>

#define STILL_PERIOD 8.0
#define MOST_HURRY 0.1
#define LONGEST_FITTED_PERIOD 3600

static bool plan_placements(mote_scene *scene, mote_body *body, uint32_t index, mote_error *error)
{
    const mote_node *clone = mote_body_list(scene, body, MOTE_LIST_CLONES);
    body->placement_count = 1 + mote_node_count(clone);
    body->placements = mote_arena_zero(&scene->arena, body->placement_count, sizeof *body->placements, error);
    for (uint32_t i = 0; body->placements && i < body->placement_count; i++) {
        mote_placement *placement = &body->placements[i];
        placement->options = body->options;
        if (i) {
            mote_option_parse(MOTE_OPTION_position, "auto", &placement->options, NULL);
            mote_apply_node(&placement->options, clone);
            placement->recolored = mote_node_text(clone, MOTE_OPTION_color) && placement->options.color.count;
            if (placement->recolored && placement->options.color.count > 1)
                return mote_fail(error, MOTE_ERROR_ARGUMENT, "clones[%u].color: a clone takes one colour",
                                 i - 1);
            placement->node = clone;
            clone = clone->next;
        }
        placement->color_is_keyed = !placement->recolored && mote_find_track(body->tracks, MOTE_OPTION_color);
        placement->scale = mote_spread_over(scene, placement->options.scale, index, MOTE_SPREAD_SCALE);
        placement->spin = mote_spread_over(scene, placement->options.spin, index, MOTE_SPREAD_SPIN);
    }
    return body->placements;
}

static bool plan_body(mote_scene *scene, const mote_node *node, uint32_t index, mote_error *error)
{
    mote_body *body = &scene->bodies[index];
    const mote_colors *palette = &scene->options.palette;
    body->node = node;
    body->index = index;
    body->options = scene->options;
    if (palette->count && !mote_node_text(&scene->script->root, MOTE_OPTION_color))
        body->options.color = (mote_colors){.count = 1, .rgb = {palette->rgb[index % palette->count]}};
    mote_apply_node(&body->options, node);
    if (mote_plan_body_tracks(scene, body, error) && plan_placements(scene, body, index, error) &&
        mote_plan_timeline(scene, body, index, error))
        return true;
    return node && mote_fail_in(error, "bodies[%u]", index);
}

static double loop_period(const mote_scene *scene)
{
    double longest = 0;
    for (uint32_t i = 0; i < scene->body_count; i++)
        longest = MOTE_MAX(longest, scene->bodies[i].length);
    longest = longest > 0 ? longest : STILL_PERIOD;
    /* The last key leaves time to return to the first. */
    longest = MOTE_MAX(longest, mote_last_key_time(scene) + 1);
    return MOTE_MAX(ceil(longest - 1e-6), 1);
}

static double one_shot_period(const mote_scene *scene)
{
    double end = mote_last_key_time(scene);
    for (const mote_body *body = scene->bodies; body < scene->bodies + scene->body_count; body++)
        for (uint32_t i = 0; i < body->placement_count && body->length > 0; i++)
            end = MOTE_MAX(end, body->length + body->placements[i].options.delay);
    return end > 0 ? end : STILL_PERIOD;
}

static void set_period(mote_scene *scene, double period)
{
    const bool loops = scene->options.loop;
    scene->period = period;
    for (mote_body *body = scene->bodies; body < scene->bodies + scene->body_count; body++) {
        body->pace = loops ? MOTE_MAX(body->length / scene->period, 1) : 1;
        body->repeats = body->length > 0 ? MOTE_MAX(floor(scene->period / body->length + 1e-9), 1) : 0;
    }
}

/* The most by which a period would change the speed of any ride or film, as a share of that. */
static double worst_hurry(const mote_scene *scene, double period)
{
    double worst = 0;
    for (const mote_body *body = scene->bodies; body < scene->bodies + scene->body_count; body++)
        for (const mote_recipe *recipe = body->recipes; recipe; recipe = recipe->next) {
            const mote_ride *ride = recipe->source ? NULL : recipe->pose->ride;
            const mote_film *film = recipe->source ? NULL : recipe->pose->film;
            if (!ride && !film)
                continue;
            const double speed = ride ? ride->speed : film->speed,
                         seconds = ride ? ride->seconds : film->seconds;
            if (speed > 0)
                worst = MOTE_MAX(worst, fabs(mote_looped_speed(speed, seconds, period) / speed - 1));
        }
    return worst;
}

void mote_fit_period_to_rides(mote_scene *scene)
{
    double period = scene->period;
    if (!scene->options.loop || !isnan(scene->options.period))
        return;
    while (worst_hurry(scene, period) > MOST_HURRY && period < LONGEST_FITTED_PERIOD)
        period++;
    if (period < LONGEST_FITTED_PERIOD)
        set_period(scene, period);
}

static void plan_floor(mote_scene *scene)
{
    bool heaps = false;
    for (uint32_t i = 0; i < scene->body_count; i++)
        heaps |= scene->bodies[i].grounded;
    mote_options *options = &scene->options;
    if (options->floor_style == MOTE_FLOOR_STYLE_AUTO)
        options->floor_style =
            heaps && options->layout == MOTE_LAYOUT_STAGE && mote_background_lightness(options) < 0.25f
                ? (options->look == MOTE_LOOK_GLOW ? MOTE_FLOOR_STYLE_DISC : MOTE_FLOOR_STYLE_POOL)
                : MOTE_FLOOR_STYLE_NONE;
    for (uint32_t i = 0; i < scene->body_count; i++) {
        scene->bodies[i].grounded |=
            options->floor_style != MOTE_FLOOR_STYLE_NONE || options->floor_reflection > 0;
        mote_sign_recipes(scene, &scene->bodies[i], i);
    }
}

static bool check_layout(const mote_scene *scene, mote_error *error)
{
    const mote_options *options = &scene->options;
    if (options->layout != MOTE_LAYOUT_STAGE)
        return (options->floor_style == MOTE_FLOOR_STYLE_NONE && !options->floor_reflection &&
                options->frame == MOTE_FRAME_FIT) ||
               mote_fail(error, MOTE_ERROR_ARGUMENT,
                         "layout: floor.style, floor.reflection and camera.frame are for a stage");
    bool needs_one = options->gap != scene->defaults.gap;
    for (const mote_body *body = scene->bodies; body < scene->bodies + scene->body_count; body++)
        for (const mote_placement *p = body->placements; p < body->placements + body->placement_count; p++)
            needs_one |= !isnan(p->options.share) || p->options.sizing != MOTE_SIZING_FIT;
    return !needs_one || mote_fail(error, MOTE_ERROR_ARGUMENT,
                                   "gap, share and sizing need a layout, such as layout=column");
}

static bool plan_options(mote_scene *scene, mote_error *error)
{
    for (mote_option_id id = 0; id < MOTE_OPTION_COUNT; id++)
        if (!mote_option_parse(id, mote_option_table[id].initial, &scene->defaults, error))
            return false;
    for (mote_effect_id effect = 0; effect < MOTE_EFFECT_COUNT; effect++) {
        scene->effect_defaults[effect].place = MOTE_IN_STEP;
        if (!mote_node_parse(&scene->arena, &scene->effect_defaults[effect], mote_effects[effect].defaults,
                             error))
            return false;
    }
    scene->options = scene->defaults;
    mote_apply_node(&scene->options, &scene->script->root);
    scene->preset.place = MOTE_IN_SCENE;
    if (!mote_node_parse(&scene->arena, &scene->preset, mote_preset_text(scene->options.preset), error))
        return false;
    /* Times in beats are worked out as they are set, so bpm must be there first. */
    scene->defaults.bpm = scene->options.bpm;
    mote_apply_node(&scene->options, &scene->preset);
    mote_apply_node(&scene->options, &scene->script->root);
    return true;
}

static bool plan_bodies(mote_scene *scene, mote_error *error)
{
    const mote_node *node = scene->script->root.lists[MOTE_LIST_BODIES];
    const uint32_t count = node ? mote_node_count(node) : 1;
    scene->bodies = mote_arena_zero(&scene->arena, count, sizeof *scene->bodies, error);
    for (; scene->bodies && scene->body_count < count; node = node ? node->next : NULL)
        if (!plan_body(scene, node, scene->body_count++, error))
            return false;
    return scene->bodies;
}

mote_scene *mote_scene_plan(const mote_script *script, mote_error *error)
{
    if (!script) {
        mote_error_set(error, MOTE_ERROR_ARGUMENT, "a scene needs a script");
        return NULL;
    }
    mote_scene *scene = mote_alloc_zero(&script->host, 1, sizeof *scene, error);
    if (!scene)
        return NULL;
    scene->host = script->host;
    scene->aspect = 16.0 / 9;
    scene->arena.host = &scene->host;
    scene->script = mote_script_copy(script, error);
    if (scene->script && mote_script_check_effects(script, &script->root, error) &&
        mote_script_check_steps(script, error) && plan_options(scene, error) &&
        mote_plan_scene_tracks(scene, error) && plan_bodies(scene, error)) {
        set_period(scene,
                   mote_unless_auto(scene->options.period,
                                    scene->options.loop ? loop_period(scene) : one_shot_period(scene)));
        plan_floor(scene);
        if (mote_time_keys(scene, error) && check_layout(scene, error))
            return scene;
    }
    mote_scene_destroy(scene);
    return NULL;
}
