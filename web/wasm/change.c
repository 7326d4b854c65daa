/* Changes to a running scene. */
#include "handover.h"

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

/* With `has_target`, it takes what give_target gave. */
bool EXPORT(retarget)(const char *effect, const char *options, uint32_t body, double time, bool has_target)
{
    mote_target *target = NULL;
    if (has_target && !web_pass_target(WEB_TAKE, &target)) {
        mote_target_destroy(target);
        return false;
    }
    return mote_scene_retarget(web.scene, &(mote_retarget_desc){body, time, effect, options, target},
                               &web.error);
}
