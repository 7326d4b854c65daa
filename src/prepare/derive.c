/* The pose where an effect leaves a shape's particles: a heap, a cloud, debris. */
#include "prepare/heap.h"
#include "prepare/prepare.h"

typedef struct deriving {
    const mote_host *host;
    mote_moment still, placing;
    mote_ending ending;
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
    }
    if (job->ending == MOTE_ENDS_HEAPED)
        mote_heap_settle(&job->heap, batch);
}

mote_pose *mote_derive_pose(const mote_scene *scene, const mote_body *body, const mote_options *options,
                            const mote_pose *from, mote_error *error)
{
    const mote_effect *effect = mote_effect_of(scene, options->effect);
    mote_options timed = *options;
    timed.spread = 0.5; /* where a particle ends follows the order of leaving, but not the timing */
    deriving job = {.host = &scene->host, .ending = effect->ending};
    mote_moment_of_step(scene, body, &timed, from, from, &job.placing);
    job.still = job.placing;
    job.still.stages = MOTE_STAGE(unpack) | MOTE_STAGE(hold);
    job.placing.stages &= MOTE_STAGE(unpack) | MOTE_STAGE(stagger);
    job.placing.stages |= MOTE_STAGE(place);
    if (job.ending == MOTE_ENDS_HEAPED)
        mote_heap_pile(job.host, &job.placing, &job.heap);

    mote_pose_stats stats = from->stats;
    stats.flags = (stats.flags & ~(uint32_t)MOTE_HAS_VELOCITIES) | MOTE_SCATTERED;
    /* Finer in the air, where a cloud of full-sized particles would be a wall. */
    if (job.ending == MOTE_ENDS_AIRBORNE || job.ending == MOTE_ENDS_GONE)
        stats.spacing = MOTE_MIN(stats.spacing, 0.6f * mote_first_pose(body)->stats.spacing);
    stats.air = !mote_ends_on_floor(job.ending);
    stats.presence = job.ending != MOTE_ENDS_GONE;
    return mote_pose_build(job.host, &stats, true, from->count, fill_derived, &job, error);
}
