/* Changes to a running scene. */
#include "handover.h"
#include "moment/shot.h"
#include "prepare/prepare.h"

bool EXPORT(set)(const char *path, const char *value)
{
    return mote_scene_set(web.scene, path, value, &web.error);
}

bool EXPORT(give_positions)(uint32_t body, double time, double idle_time)
{
    web.scene->idle_time = idle_time;
    const size_t count = mote_scene_stored_count(web.scene, body);
    float *positions = mote_alloc(&web.host, count, 3 * sizeof *positions, &web.error);
    const bool done =
        positions &&
        mote_scene_evaluate(
            web.scene, body, time,
            &(mote_particles){.first = 0, .count = count, .positions = positions, .colors = NULL},
            &web.error);
    if (done)
        page_give(positions, count * 3 * sizeof *positions);
    mote_free(&web.host, positions);
    return done;
}

size_t EXPORT(placed_count)(void)
{
    size_t count = 0;
    for (uint32_t i = 0; i < web.scene->body_count; i++)
        count += mote_scene_particle_count(web.scene, i) * web.scene->bodies[i].placement_count;
    return count;
}

/* Every body's and clone's particles, where they stand in the scene. The caller releases them. */
vec3 *EXPORT(placed_positions)(double time, double idle_time)
{
    web.scene->idle_time = idle_time;
    vec3 *all = mote_alloc(&web.host, web_placed_count(), sizeof *all, &web.error), *at = all;
    for (uint32_t i = 0; all && i < web.scene->body_count; i++) {
        const mote_body *body = &web.scene->bodies[i];
        const size_t count = mote_scene_particle_count(web.scene, i);
        for (const mote_placement *placement = body->placements;
             placement < body->placements + body->placement_count; placement++) {
            const double own_time = time + body->options.delay - placement->options.delay;
            const mote_transform transform = mote_placement_at(web.scene, placement, time);
            mote_scene_evaluate(web.scene, i, own_time,
                                &(mote_particles){.count = count, .positions = &at->x}, NULL);
            for (const vec3 *end = at + count; at < end; at++)
                *at = add(transform.origin, mote_turned(&transform, *at));
        }
    }
    return all;
}

bool EXPORT(lacks_effect)(const char *name)
{
    return mote_names_an_effect_file(name) &&
           !mote_script_own_effect(web.scene->script, mote_own_effect_number(name));
}

/* It takes what give_effect gave. */
bool EXPORT(add_effect)(const char *name)
{
    mote_script *script = mote_script_copy(web.scene->script, &web.error);
    const bool done =
        script && web_take_effect(script, name) && mote_scene_rescript(web.scene, script, &web.error);
    mote_script_destroy(script);
    return done;
}

/* Whether an effect ends as a heap or a cloud. */
bool EXPORT(leaves_shape)(const char *effect)
{
    mote_options options = {0};
    return mote_option_parse(MOTE_OPTION_effect, effect, &options, NULL) &&
           mote_effect_of(web.scene, options.effect)->ending != MOTE_ENDS_SHAPED;
}

/* With `has_target`, it takes what give_target gave. */
bool EXPORT(retarget)(const char *effect, const char *options, uint32_t body, double time, double idle_time,
                      bool has_target)
{
    web.scene->idle_time = idle_time;
    mote_target *target = NULL;
    if (has_target && !web_pass_target(WEB_TAKE, &target)) {
        mote_target_destroy(target);
        return false;
    }
    return mote_scene_retarget(
        web.scene,
        &(mote_retarget_desc){
            .body = body, .time = time, .effect = effect, .options = options, .target = target},
        &web.error);
}
