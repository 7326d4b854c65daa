/* Another count, to suit the device, without sampling again. Stored particles get more children or fewer;
 * below one each, every other one along the sampling curve goes. */
#include "glue.h"
#include "pose/order.h"
#include "prepare/prepare.h"

typedef struct halving {
    size_t count;
    const mote_options *options;
    const uint32_t *kept; /* the old index of each new particle */
} halving;

/* A pose that steps share is met more than once, and changed in place the first time. */
static void halve_pose(mote_pose *pose, const halving *job, uint32_t *spare)
{
    if (!pose || pose->count == job->count)
        return;
    for (mote_stream stream = 0; stream < MOTE_STREAM_COUNT; stream++) {
        const size_t words = mote_stream_words(stream);
        uint32_t *out = spare + mote_stream_start(pose, stream) * mote_padded(job->count);
        for (size_t i = 0; i < words * job->count && mote_has_stream(pose, stream); i++)
            out[i] = mote_pose_stream(pose, stream)[words * job->kept[i / words] + i % words];
    }
    pose->count = job->count;
    __builtin_memcpy(pose->places, spare, mote_pose_word_count(pose) * sizeof *spare);
    mote_pose_find_streams(pose);
    pose->stats.spacing *= 1.41421356f;
    mote_pose_finish(&web.host, pose);
    /* Without the memory for a thinner trail, it does without. */
    if (pose->shed)
        mote_prepare_shedding(&web.host, job->options, pose, NULL);
}

static bool halve_body(mote_body *body)
{
    mote_pose *first = body->recipes->pose;
    if (mote_generations(first) > 1) {
        web_halve_generations(first);
        return true;
    }
    const size_t count = (first->count + 1) / 2;
    const mote_order before = mote_order_of(first->count, first->stats.flags & MOTE_BANDED);
    const mote_order after = mote_order_of(count, first->stats.flags & MOTE_BANDED);
    uint32_t *kept = mote_alloc(&web.host, mote_padded(count), 9 * sizeof *kept, &web.error);
    if (!kept)
        return false;
    uint32_t *spare = kept + mote_padded(count);
    for (uint32_t i = 0; i < first->count; i++)
        spare[mote_order_source(before, i)] = i;
    for (uint32_t i = 0; i < count; i++)
        kept[i] = spare[2 * mote_order_source(after, i)];
    const halving job = {count, &body->options, kept};
    for (mote_recipe *recipe = body->recipes; recipe; recipe = recipe->next)
        halve_pose(recipe->pose, &job, spare);
    halve_pose(body->interruption.from, &job, spare);
    halve_pose(body->interruption.to, &job, spare);
    halve_pose(body->interruption.home, &job, spare);
    mote_free(&web.host, kept);
    return true;
}

bool EXPORT(halve)(void)
{
    for (uint32_t i = 0; i < web.scene->body_count; i++)
        if (!halve_body(&web.scene->bodies[i]))
            return false;
    return true;
}

/* With `is_climbing`, no body passes the count asked for. Without, halving undoes it. */
bool EXPORT(double)(bool is_climbing)
{
    for (uint32_t i = 0; i < web.scene->body_count; i++) {
        mote_pose *first = web.scene->bodies[i].recipes->pose;
        const double drawn =
            MOTE_MIN(2.0 * mote_drawn_count(first), is_climbing ? web_asked_count(i) : UINT32_MAX);
        first->stats.drawn = drawn > first->count ? (uint32_t)drawn : 0;
    }
    return true;
}
