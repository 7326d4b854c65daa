/* Single particles, back out of their stored words. */
#include "pose/pose.h"

#include "motion/prelude.h"
#include "motion/shared/words.glsl.h"

End mote_pose_end(const mote_pose *pose)
{
    const mote_pose_stats *stats = &pose->stats;
    End end = {
        .origin = mote_vec3(pose->ride ? pose->ride->low : stats->min), .weight = stats->presence, .gain = 1};
    end.step = scale(sub(mote_vec3(pose->ride ? pose->ride->high : stats->max), end.origin), 1.0f / 65535);
    if (stats->flags & MOTE_ONE_COLOR)
        end.color_offset = mote_rgb(stats->color);
    else
        end.color_scale = vec3(1.0f / 31, 1.0f / 63, 1.0f / 31);
    return end;
}

vec3 mote_pose_position(const mote_pose *pose, const End *end, size_t index)
{
    return stored_position(pose->places[2 * index], pose->places[2 * index + 1], *end);
}

vec3 mote_pose_color(const mote_pose *pose, const End *end, size_t index)
{
    return stored_color(pose->places[2 * index + 1], *end);
}
