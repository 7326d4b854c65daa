/* Changes to a running scene. */
#include "glue.h"

bool EXPORT(set)(const char *path, const char *value)
{
    return mote_scene_set(web.scene, path, value, &web.error);
}

bool EXPORT(give_positions)(uint32_t body, double time)
{
    const size_t count = mote_scene_particle_count(web.scene, body);
    float *positions = mote_alloc(&web.host, count, 3 * sizeof *positions, &web.error);
    const bool done =
        positions &&
        mote_scene_evaluate(web.scene, body, time, &(mote_particles){0, count, positions, NULL}, &web.error);
    if (done)
        page_give(positions, count * 3 * sizeof *positions);
    mote_free(&web.host, positions);
    return done;
}

/* In a worker, once it has taken the script. `positions` are the body's. */
bool EXPORT(give_target)(const char *shape, const char *options, uint32_t body, const float *positions,
                         size_t count)
{
    mote_target *target = mote_target_create(
        web.script, &(mote_target_desc){shape, body, options, positions, count, web.loader, NULL},
        &web.error);
    if (target)
        web_give_pose(target->pose);
    mote_target_destroy(target);
    return target;
}

bool EXPORT(retarget)(const char *effect, const char *options, uint32_t body, double time)
{
    mote_target *target = NULL;
    if (page_take(NULL)) {
        if (!(target = mote_alloc(&web.host, 1, sizeof *target, &web.error)))
            return false;
        *target = (mote_target){web.host, web_take_pose()};
        if (!target->pose) {
            mote_target_destroy(target);
            return false;
        }
    }
    return mote_scene_retarget(web.scene, &(mote_retarget_desc){body, time, effect, options, target},
                               &web.error);
}
