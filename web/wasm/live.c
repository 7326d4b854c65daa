/* What the page gives a running scene for each frame. */
#include "handover.h"
#include "prepare/prepare.h"

bool EXPORT(pose)(uint32_t id, double time, const float *joints, size_t joint_count, const float *positions,
                  size_t position_count)
{
    const mote_pose_desc desc = {.id = id,
                                 .time = time,
                                 .joints = joints,
                                 .joint_count = joint_count,
                                 .positions = positions,
                                 .position_count = position_count};
    return mote_scene_pose(web.scene, &desc, &web.error);
}

/* It takes the pixels. */
bool EXPORT(show)(uint32_t id, uint32_t width, uint32_t height)
{
    uint8_t *pixels = mote_alloc(&web.host, page_next_size(), 1, &web.error);
    if (pixels)
        page_take(pixels);
    const bool done =
        pixels && mote_scene_show(web.scene, id, &(mote_image){width, height, pixels}, &web.error);
    mote_free(&web.host, pixels);
    return done;
}

/* Whether a shape that can still be seen is that mesh or picture. */
bool EXPORT(has_live)(uint32_t id)
{
    return mote_scene_has_live(web.scene, id);
}
