#include "moment/moment.h"

#include "motion/prelude.h"

/* A few children keep near their parent, whose evenness they then share. Many must fill the gaps between
 * parents. In a heap or a cloud parents lie at random, and children spread further so as not to clump. */
static float patch_radius(const mote_pose *pose, uint32_t generations)
{
    return pose->stats.spacing * (1.2f - 1.7f / ((float)generations + 0.5f)) *
           (pose->stats.air > 0.3f ? 3.5f : 1);
}

void mote_moment_descend(const mote_body *body, uint32_t generation, mote_moment *moment)
{
    const mote_pose *first = mote_first_pose(body);
    const uint32_t generations = mote_generations(first);
    if (generations == 1)
        return;
    Uniforms *u = &moment->uniforms;
    u->generations =
        (Generations){generation, (uint32_t)first->count, first->stats.drawn, 1 / (float)generations};
    u->from.patch_radius = patch_radius(moment->from, generations);
    u->to.patch_radius = patch_radius(moment->to, generations);
    moment->stages |= MOTE_STAGE(descend) | MOTE_STAGE(paint) | MOTE_STAGE(veil);
}
