/* A batch to the stored words that pose.h describes. */
#include "base/cloud.h"
#include "motion/prelude.h"
#include "pose/pose.h"

FN uint lattice(float value, float low, float per_unit)
{
    return to_uint(clamp((value - low) * per_unit + 0.5f, 0.0f, 65535.0f));
}

/* Rounds up or down at random, so that the mean is right and gradients show no bands. */
FN uint dithered(float value, float top, uint random)
{
    return to_uint(min(saturate(value) * top + chance(random), top));
}

FN uint color_error(float value, uint level, float top, float half_range)
{
    const float error = 255.0f * (saturate(value) - to_float(level) / top);
    return to_uint(clamp(error + half_range + 0.5f, 0.0f, 2.0f * half_range - 1.0f));
}

/* Keeps clear of the ends, where the error would not fit its bits. */
FN uint color_level(float value, float top, uint random)
{
    return dithered(value, top, 13107u + ((random & 65535u) * 39321u >> 16));
}

void MOTE_KERNEL(mote_pack_batch)(const mote_batch *batch, const mote_pose *pose)
{
    const vec3 low = mote_vec3(pose->stats.min), extent = sub(mote_vec3(pose->stats.max), low);
    const vec3 per_unit = vec3(65535.0f / max(extent.x, 1e-30f), 65535.0f / max(extent.y, 1e-30f),
                               65535.0f / max(extent.z, 1e-30f));
    const uint first = (uint)batch->first;
    uint *places = pose->places + 2 * batch->first;
    MOTE_VECTOR_LOOP
    for (size_t i = 0; i < MOTE_BATCH; i++) {
        const uint random = hash(first + (uint)i);
        places[2 * i] = lattice(batch->position[0][i], low.x, per_unit.x) |
                        lattice(batch->position[1][i], low.y, per_unit.y) << 16;
        places[2 * i + 1] = lattice(batch->position[2][i], low.z, per_unit.z) |
                            color_level(batch->color[0][i], 31.0f, random) << 16 |
                            color_level(batch->color[1][i], 63.0f, random) << 21 |
                            color_level(batch->color[2][i], 31.0f, random) << 27;
    }
    if (pose->details) {
        uint *details = pose->details + batch->first;
        MOTE_VECTOR_LOOP
        for (size_t i = 0; i < MOTE_BATCH; i++) {
            const uint random = hash(first + (uint)i) >> 16, levels = places[2 * i + 1] >> 16;
            details[i] = mote_pack_normal(batch->normal[0][i], batch->normal[1][i], batch->normal[2][i]) |
                         dithered(batch->openness[i], 15.0f, random) << 14 |
                         dithered(batch->loose[i], 7.0f, random) << 18 |
                         color_error(batch->color[0][i], levels & 31u, 31.0f, 8.0f) << 21 |
                         color_error(batch->color[1][i], levels >> 5 & 63u, 63.0f, 4.0f) << 25 |
                         color_error(batch->color[2][i], levels >> 11, 31.0f, 8.0f) << 28;
        }
    }
    if (pose->velocities) {
        uint *velocities = pose->velocities + batch->first;
        const float per_speed = 1.0f / max(pose->stats.velocity_scale, 1e-30f);
        MOTE_VECTOR_LOOP
        for (size_t i = 0; i < MOTE_BATCH; i++)
            velocities[i] = to_uint(clamp(batch->to[0][i] * per_speed + 255.5f, 0.0f, 511.0f)) |
                            to_uint(clamp(batch->to[1][i] * per_speed + 255.5f, 0.0f, 511.0f)) << 9 |
                            to_uint(clamp(batch->to[2][i] * per_speed + 255.5f, 0.0f, 511.0f)) << 18 |
                            to_uint(31.0f * saturate(batch->flight[i]) + 0.5f) << 27;
    }
}
