#include "pose/pose.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "pose/survey.h"
#include <math.h>
#include <string.h>

#include "motion/prelude.h"

enum { GRAIN = 32 * MOTE_BATCH };

uint32_t *mote_pose_stream(const mote_pose *pose, mote_stream stream)
{
    return mote_has_stream(pose, stream)
               ? pose->places + mote_stream_start(pose, stream) * mote_padded(pose->count)
               : NULL;
}

void mote_pose_find_streams(mote_pose *pose)
{
    pose->details = mote_pose_stream(pose, MOTE_DETAILS);
    pose->velocities = mote_pose_stream(pose, MOTE_VELOCITIES);
    pose->bindings = mote_pose_stream(pose, MOTE_BINDINGS);
}

size_t mote_pose_word_count(const mote_pose *pose)
{
    return mote_stream_start(pose, MOTE_STREAM_COUNT) * mote_padded(pose->count);
}

mote_pose *mote_pose_create(const mote_host *host, const mote_pose_stats *stats, size_t count,
                            mote_error *error)
{
    mote_pose *pose = mote_alloc(host, 1, sizeof *pose, error);
    if (!pose)
        return NULL;
    *pose = (mote_pose){.stats = *stats, .count = count, .users = 1};
    pose->places = mote_alloc(host, mote_padded(count),
                              sizeof(uint32_t) * mote_stream_start(pose, MOTE_STREAM_COUNT), error);
    if (!pose->places) {
        mote_free(host, pose);
        return NULL;
    }
    mote_pose_find_streams(pose);
    return pose;
}

mote_pose *mote_pose_share(mote_pose *pose)
{
    if (pose)
        pose->users++;
    return pose;
}

void mote_pose_release(const mote_host *host, mote_pose *pose)
{
    if (pose && !--pose->users) {
        mote_free(host, pose->places);
        mote_free(host, pose->model);
        mote_free(host, pose->letters);
        mote_free(host, pose->is_shed ? NULL : pose->ride);
        mote_free(host, pose->is_shed ? NULL : pose->film);
        mote_pose_release(host, pose->shed);
        mote_free(host, pose);
    }
}

void mote_pose_finish(const mote_host *host, mote_pose *pose)
{
    const size_t spare = mote_padded(pose->count) - pose->count;
    for (mote_stream stream = 0; stream < MOTE_STREAM_COUNT; stream++)
        if (mote_has_stream(pose, stream))
            memset(mote_pose_stream(pose, stream) + mote_stream_words(stream) * pose->count, 0,
                   mote_stream_words(stream) * spare * sizeof(uint32_t));
    pose->stats.content =
        mote_digest(host, pose->places, mote_pose_word_count(pose),
                    (uint64_t)pose->count << 8 | mote_stream_start(pose, MOTE_STREAM_COUNT));
    mote_survey(pose);
}

void mote_pose_mount(const mote_host *host, mote_pose *pose, mote_ride *ride, const float *low,
                     const float *high)
{
    pose->ride = ride;
    memcpy(pose->stats.min, low, sizeof pose->stats.min);
    memcpy(pose->stats.max, high, sizeof pose->stats.max);
    mote_pose_finish(host, pose);
}

typedef struct extent {
    float low[3], high[3], fastest;
} extent;

typedef struct building {
    mote_pose *pose;
    mote_pose_source *source;
    const void *context;
    mote_pose_packer *pack;
    extent *extents; /* one a worker */
} building;

static void measure_range(void *context, size_t begin, size_t end, uint32_t worker)
{
    const building *job = context;
    extent found = job->extents[worker];
    mote_batch batch = {0};
    for (batch.first = begin; batch.first < end; batch.first += MOTE_BATCH) {
        job->source(job->context, &batch);
        for (size_t i = 0; i < MOTE_MIN(end - batch.first, (size_t)MOTE_BATCH); i++)
            for (int k = 0; k < 3; k++) {
                found.low[k] = min(found.low[k], batch.position[k][i]);
                found.high[k] = max(found.high[k], batch.position[k][i]);
                found.fastest = job->pose->velocities ? max(found.fastest, abs(batch.to[k][i])) : 0;
            }
    }
    job->extents[worker] = found;
}

static bool measure_pose(const mote_host *host, building *job, mote_error *error)
{
    const uint32_t workers = MOTE_MAX(host->jobs.workers, 1);
    job->extents = mote_alloc(host, workers, sizeof *job->extents, error);
    if (!job->extents)
        return false;
    extent all = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}, 0};
    for (uint32_t w = 0; w < workers; w++)
        job->extents[w] = all;
    mote_parallel_for(host, job->pose->count, GRAIN, measure_range, job);
    for (uint32_t w = 0; w < workers; w++)
        for (int k = 0; k < 3; k++) {
            all.low[k] = min(all.low[k], job->extents[w].low[k]);
            all.high[k] = max(all.high[k], job->extents[w].high[k]);
            all.fastest = max(all.fastest, job->extents[w].fastest);
        }
    mote_free(host, job->extents);
    /* Adding zero turns -0 into 0, whichever thread met which. */
    for (int k = 0; k < 3; k++) {
        job->pose->stats.min[k] = all.low[k] + 0.0f;
        job->pose->stats.max[k] = all.high[k] + 0.0f;
    }
    job->pose->stats.velocity_scale = all.fastest / 255;
    return true;
}

static void pack_range(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const building *job = context;
    mote_batch batch = {0};
    for (batch.first = begin; batch.first < end; batch.first += MOTE_BATCH) {
        job->source(job->context, &batch);
        job->pack(&batch, job->pose);
    }
}

mote_pose *mote_pose_build(const mote_host *host, const mote_pose_stats *stats, bool measure, size_t count,
                           mote_pose_source *source, const void *context, mote_error *error)
{
    building job = {mote_pose_create(host, stats, count, error), source, context,
                    MOTE_PICK_KERNEL(host, mote_pack_batch), NULL};
    if (!job.pose || (measure && !measure_pose(host, &job, error))) {
        mote_pose_release(host, job.pose);
        return NULL;
    }
    mote_parallel_for(host, count, GRAIN, pack_range, &job);
    if (!job.pose->bindings)
        mote_pose_finish(host, job.pose);
    return job.pose;
}
