/* The pose where an effect leaves a shape's particles: a heap, a cloud, debris. */
#include "moment/riding.h"
#include "prepare/heap.h"
#include "prepare/prepare.h"

typedef struct deriving {
    const mote_host *host;
    mote_moment still, placing;
    mote_ending ending;
    const mote_colors *life_color;
    mote_heap heap;
} deriving;

static void fill_derived(const void *context, mote_batch *batch)
{
    const deriving *job = context;
    mote_moment_move(job->host, &job->still, mote_keeping_stages(&job->still), batch);
    mote_moment_move(job->host, &job->placing, 0, batch);
    for (size_t i = 0; i < MOTE_BATCH; i++) {
        batch->openness[i] = 1;
        batch->loose[i] = 1;
        if (job->life_color->count)
            mote_set_lane(batch->color, i, mote_rgb(job->life_color->rgb[job->life_color->count - 1]));
    }
    if (job->ending == MOTE_ENDS_HEAPED)
        mote_heap_settle(&job->heap, batch);
}

mote_pose *mote_derive_pose(const mote_scene *scene, const mote_body *body, const mote_options *options,
                            const mote_pose *from, double start, mote_paint baked, mote_error *error)
{
    const mote_effect *effect = mote_effect_of(scene, options->effect);
    mote_options timed = *options;
    /* Where a particle ends follows the order of leaving; and the timing too, if it leaves a moving shape. */
    timed.spread = from->ride ? options->spread : 0.5;
    deriving job = {.host = &scene->host, .ending = effect->ending, .life_color = &options->life_color};
    mote_moment_of_step(scene, body, &timed, from, from, &job.placing);
    /* Whether it has a model or a life must not change where it ends. */
    if (options->stagger == MOTE_STAGGER_RANDOM)
        job.placing.stages &= ~MOTE_STAGE(stagger);
    job.still = job.placing;
    mote_moment_paint(&job.still, baked, baked);
    job.still.stages = MOTE_STAGE(unpack) | MOTE_STAGE(hold);
    if (from->film)
        mote_moment_film(scene, start, &job.still);
    job.placing.stages &= MOTE_STAGE(unpack) | MOTE_STAGE(stagger) | MOTE_STAGE(stagger_by_map);
    job.placing.stages |= MOTE_STAGE(place);
    if (from->ride) {
        job.placing.pace = (float)mote_body_pace(body);
        mote_moment_ride(scene, start, &job.placing);
        job.placing.stages &= ~MOTE_RIDING_TO;
        job.placing.uniforms.time = job.placing.uniforms.longest;
    }
    if (job.ending == MOTE_ENDS_HEAPED)
        mote_heap_pile(job.host, &job.placing, &job.heap);

    mote_pose_stats stats = from->stats;
    stats.flags = (stats.flags & ~(uint32_t)(MOTE_HAS_VELOCITIES | MOTE_RIDES)) | MOTE_SCATTERED;
    if (options->life_color.count || job.still.painting)
        stats.flags &= ~(uint32_t)(MOTE_ONE_COLOR | MOTE_MODEL_COLOR);
    stats.air = job.ending == MOTE_ENDS_HEAPED ? 0.4f : 1;
    stats.presence = job.ending != MOTE_ENDS_GONE;
    return mote_pose_build(job.host, &stats, true, from->count, fill_derived, &job, error);
}
