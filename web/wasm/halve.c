/* Fewer particles for a slow device, without sampling again: every other one along the sampling curve. */
#include "glue.h"
#include "pose/order.h"

typedef struct halving {
    size_t count;
    const uint32_t *kept; /* the old index of each new particle */
} halving;

/* A pose that steps share is met more than once, and changed in place the first time. */
static void halve_pose(mote_pose *pose, const halving *job, uint32_t *spare)
{
    if (!pose || pose->count == job->count)
        return;
    const size_t padded = mote_padded(job->count);
    for (size_t i = 0; i < job->count; i++) {
        const size_t old = job->kept[i];
        spare[2 * i] = pose->places[2 * old];
        spare[2 * i + 1] = pose->places[2 * old + 1];
        spare[2 * padded + i] = pose->details ? pose->details[old] : 0;
        if (pose->velocities)
            spare[(2 + !!pose->details) * padded + i] = pose->velocities[old];
    }
    __builtin_memcpy(pose->places, spare,
                     (2 + !!pose->details + !!pose->velocities) * padded * sizeof *spare);
    pose->details = pose->details ? pose->places + 2 * padded : NULL;
    pose->velocities = pose->velocities ? pose->places + (2 + !!pose->details) * padded : NULL;
    pose->count = job->count;
    pose->stats.spacing *= 1.41421356f;
    mote_pose_finish(&web.host, pose);
}

static bool halve_body(mote_body *body)
{
    const mote_pose *first = mote_first_pose(body);
    const size_t count = (first->count + 1) / 2;
    const mote_order before = mote_order_of(first->count, first->stats.flags & MOTE_BANDED);
    const mote_order after = mote_order_of(count, first->stats.flags & MOTE_BANDED);
    uint32_t *kept = mote_alloc(&web.host, mote_padded(count), 5 * sizeof *kept, &web.error);
    if (!kept)
        return false;
    uint32_t *spare = kept + mote_padded(count);
    for (uint32_t i = 0; i < first->count; i++)
        spare[mote_order_source(before, i)] = i;
    for (uint32_t i = 0; i < count; i++)
        kept[i] = spare[2 * mote_order_source(after, i)];
    const halving job = {count, kept};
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
