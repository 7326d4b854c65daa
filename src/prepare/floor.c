/* The floor is one more body: a still pose of dots. */
#include "prepare/prepare.h"

#include "motion/prelude.h"

enum { DISC_DOTS = 9000 };

typedef struct laying {
    uint32_t dots; /* along a side of the grid; 0 for the disc */
    float size;
    vec3 center;
} laying;

static vec3 grid_dot(uint32_t index, uint32_t dots)
{
    const uint32_t row = index / dots, column = index % dots;
    return vec3((float)column / (float)(dots - 1) - 0.5f, 0, (float)row / (float)(dots - 1) - 0.5f);
}

/* As the seeds of a sunflower, which line up from no direction. */
static vec3 disc_dot(uint32_t index)
{
    const float radius = 0.5f * sqrt(((float)index + 0.5f) / DISC_DOTS),
                turns = mote_unit_float(index * 0x9e3779b9U);
    return vec3(radius * sine(turns), 0, radius * sine(turns + 0.25f));
}

static void fill_floor(const void *context, mote_batch *batch)
{
    const laying *job = context;
    for (uint32_t i = 0; i < MOTE_BATCH; i++) {
        const uint32_t index = (uint32_t)batch->first + i;
        const vec3 at = job->dots ? grid_dot(index, job->dots) : disc_dot(index);
        mote_set_lane(batch->position, i, add(job->center, scale(at, job->size)));
    }
}

/* The middle of the bodies, at the level of the lowest, and how far they lie from it. */
static float find_stage(const mote_scene *scene, vec3 *center)
{
    float reach = 0;
    *center = vec3(scene->framing.target.x, 1e9f, scene->framing.target.z);
    for (uint32_t i = 0; i < scene->body_count; i++) {
        const mote_placement *placement = scene->bodies[i].placements;
        const vec3 offset = sub(placement->position, *center);
        reach = max(reach, length(vec3(offset.x, 0, offset.z)) + (float)placement->scale);
        center->y =
            min(center->y, (float)placement->scale * mote_first_pose(&scene->bodies[i])->stats.min[1]);
    }
    center->y = min(center->y, 0);
    return reach;
}

bool mote_scene_lay_floor(mote_scene *scene, mote_error *error)
{
    const mote_options *options = &scene->options;
    laying job = {.dots = options->floor_style == MOTE_FLOOR_STYLE_GRID ? (uint32_t)options->floor_dots : 0};
    const float reach = find_stage(scene, &job.center);
    scene->floor_level = job.center.y;
    if (options->floor_style == MOTE_FLOOR_STYLE_NONE || options->floor_style == MOTE_FLOOR_STYLE_POOL)
        return true;
    job.size = (float)mote_unless_auto(options->floor_size, job.dots ? 6 * reach : 3.2f * reach);

    job.center.y -= 1e-4f * job.size; /* under what lies on it */

    mote_body *floor = &scene->floor;
    floor->options = scene->defaults;
    floor->options.look = MOTE_LOOK_GLOW;
    floor->options.lighting = floor->options.sparkle = floor->options.size_variation = 0;
    floor->recipes = mote_arena_zero(&scene->arena, 1, sizeof *floor->recipes, error);
    floor->placements =
        floor->recipes ? mote_arena_alloc(&scene->arena, 1, sizeof *floor->placements, error) : NULL;
    if (!floor->placements)
        return false;
    const float spacing = job.dots ? 0.045f * job.size / (float)job.dots : job.size / 900;

    *floor->placements = (mote_placement){.options = floor->options, .scale = 1};
    floor->placement_count = 1;
    const mote_pose_stats stats = {.spacing = spacing, .presence = 1, .flags = MOTE_ONE_COLOR};
    floor->recipes->pose = mote_pose_build(
        &scene->host, &stats, true, job.dots ? job.dots * job.dots : DISC_DOTS, fill_floor, &job, error);
    return floor->recipes->pose;
}
