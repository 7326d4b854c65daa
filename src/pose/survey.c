#include "pose/survey.h"

#include "base/memory.h"

#include "motion/prelude.h"
#include "motion/shared/words.glsl.h"

enum { SURVEYED = 6000, SURVEY_GROUPS = 15, RIDE_SURVEYS = 6 };
/* How much more crowded a particle's own cell is than the mean cell. A surface comes to about 1.5. */
#define UNEVEN 3.5

static size_t sampled(const mote_pose *pose, size_t i, size_t size)
{
    return (size_t)((uint64_t)i * pose->count / size);
}

/* Of every `stride`th particle in a sample of `size`, the outermost in each direction. */
static void find_outline(const mote_pose *pose, const vec3 *directions, size_t first, size_t stride,
                         size_t size, vec3 *outline)
{
    const End end = mote_pose_end(pose);
    for (size_t i = first; i < size; i += stride) {
        const vec3 position = mote_pose_position(pose, &end, sampled(pose, i, size));
        for (int k = 0; k < MOTE_OUTLINE_POINTS; k++)
            if (i == first || dot(position, directions[k]) > dot(outline[k], directions[k]))
                outline[k] = position;
    }
}

/* Each particle of the sample is looked at in a few frames. */
static void survey_ride(mote_pose *pose, const vec3 *directions, size_t size)
{
    const End end = mote_pose_end(pose);
    for (size_t i = 0; i < RIDE_SURVEYS * size; i++) {
        const size_t index = sampled(pose, i / RIDE_SURVEYS, size);
        const vec3 bound = mote_pose_position(pose, &end, index);
        float at[3];
        mote_ride_place(pose->ride, pose->bindings + MOTE_BINDING_WORDS * index,
                        mote_hash((uint32_t)i) % pose->ride->frame_count,
                        (const float[]){bound.x, bound.y, bound.z}, at);
        for (int k = 0; k < MOTE_OUTLINE_POINTS; k++)
            if (!i || dot(mote_vec3(at), directions[k]) > dot(pose->swept[k], directions[k]))
                pose->swept[k] = mote_vec3(at);
    }
}

/* The outline is the outermost of all groups; the bulk is their mean, which one stray hardly moves. */
static void survey_outline(mote_pose *pose, size_t size)
{
    vec3 directions[MOTE_OUTLINE_POINTS], outline[MOTE_OUTLINE_POINTS];
    for (int k = 0; k < MOTE_OUTLINE_POINTS; k++) {
        const float y = 1 - 2.0f * k / (MOTE_OUTLINE_POINTS - 1), ring = sqrt(max(1 - y * y, 0));
        directions[k] = vec3(ring * sine(0.381966f * k), y, ring * sine(0.381966f * k + 0.25f));
    }
    const size_t groups = MOTE_MIN(size, (size_t)SURVEY_GROUPS);
    for (size_t group = 0; group < groups; group++) {
        find_outline(pose, directions, group, groups, size, outline);
        for (int k = 0; k < MOTE_OUTLINE_POINTS; k++) {
            if (!group || dot(outline[k], directions[k]) > dot(pose->outline[k], directions[k]))
                pose->outline[k] = outline[k];
            pose->bulk[k] = mix3(pose->bulk[k], outline[k], 1 / (float)(group + 1));
        }
    }
    if (pose->ride)
        survey_ride(pose, directions, size);
}

/* Whether some parts are far denser than others, as in a galaxy, and unlike on a scanned surface. */
static bool is_uneven(const mote_pose *pose, size_t size)
{
    enum { SIDE = 16 };
    uint16_t cells[SIDE * SIDE * SIDE] = {0};
    const End end = mote_pose_end(pose);
    const float per_unit =
        (SIDE - 0.01f) / (65535 * max(max(end.step.x, end.step.y), max(end.step.z, 1e-30f)));
    for (size_t i = 0; i < size; i++) {
        const vec3 at =
            scale(sub(mote_pose_position(pose, &end, sampled(pose, i, size)), end.origin), per_unit);
        cells[((uint32_t)at.x % SIDE * SIDE + (uint32_t)at.y % SIDE) * SIDE + (uint32_t)at.z % SIDE]++;
    }
    double occupied = 0, squares = 0;
    for (size_t i = 0; i < MOTE_COUNT_OF(cells); i++) {
        occupied += cells[i] > 0;
        squares += (double)cells[i] * cells[i];
    }
    return squares * occupied > UNEVEN * (double)size * (double)size;
}

void mote_survey(mote_pose *pose)
{
    const End end = mote_pose_end(pose);
    const size_t size = MOTE_MIN(pose->count, (size_t)SURVEYED);
    float light = 0;
    size_t formless = 0;
    for (size_t i = 0; i < size; i++) {
        const size_t index = sampled(pose, i, size);
        const vec3 color = mote_pose_color(pose, &end, index);
        pose->has_unseen |= pose->details && stored_unseen(pose->details[index]);
        formless += !pose->details || stored_formless(pose->details[index]);
        /* Between true luminance and the mean, so that a pure blue does not count as black. */
        light += dot(mul(color, color), vec3(0.3f, 0.5f, 0.2f));
    }
    pose->stats.luminance = light / (float)size;
    pose->is_bare = formless == size || mote_is_flat(pose);
    pose->is_cloud = formless == size && pose->details && !mote_is_flat(pose) && is_uneven(pose, size);
    survey_outline(pose, size);
}
