/* The floor is one more body: a still pose of dots or dust. */
#include "scene/scene.h"

#include "motion/prelude.h"

enum { DUST_COUNT = 40000 };

typedef struct laying {
    uint32_t dots; /* along a side; 0 for dust */
    float size;
    vec3 center;
} laying;

static void fill_floor(const void *context, mote_batch *batch)
{
    const laying *job = context;
    for (uint32_t i = 0; i < MOTE_BATCH; i++) {
        const uint32_t index = (uint32_t)batch->first + i, random = hash(index);
        vec3 at;
        float strength = 1;
        if (job->dots) {
            const uint32_t row = index / job->dots, column = index % job->dots;
            at = vec3((float)column / (float)(job->dots - 1) - 0.5f, 0,
                      (float)row / (float)(job->dots - 1) - 0.5f);
        } else {
            /* Thinner and fainter outwards, so the disc has no edge. */
            const float outward = ((float)index + 0.5f) / DUST_COUNT, turns = chance(random);
            const float radius = 0.5f * sqrt(1 - sqrt(1 - min(outward, 1)));
            at = vec3(radius * sine(turns), 0, radius * sine(turns + 0.25f));
            strength = 0.25f * square(1 - 4 * radius * radius) * (0.3f + 0.7f * chance(random >> 16));
        }
        mote_set_lane(batch->position, i, add(job->center, scale(at, job->size)));
        mote_set_lane(batch->normal, i, vec3(0, 1, 0));
        batch->openness[i] = strength;
        batch->loose[i] = 1;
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
            min(center->y, (float)placement->scale * mote_first_pose(&scene->bodies[i])->facts.min[1]);
    }
    center->y = min(center->y, 0);
    return reach;
}

bool mote_scene_lay_floor(mote_scene *scene, mote_error *error)
{
    const mote_options *options = &scene->options;
    laying job = {.dots = options->floor_style == MOTE_FLOOR_DOTS ? (uint32_t)options->floor_dots : 0};
    const float reach = find_stage(scene, &job.center);
    scene->floor_level = job.center.y;
    if (options->floor_style == MOTE_FLOOR_NONE)
        return true;
    job.size = (float)mote_unless_auto(options->floor_size, job.dots ? 6 * reach : 2.4f * reach);

    mote_body *floor = &scene->floor;
    floor->options = scene->defaults;
    floor->options.lighting = floor->options.sparkle = floor->options.size_variation = 0;
    floor->cycle = scene->period;
    floor->recipes = mote_arena_zero(&scene->arena, 1, sizeof *floor->recipes, error);
    floor->placements =
        floor->recipes ? mote_arena_alloc(&scene->arena, 1, sizeof *floor->placements, error) : NULL;
    if (!floor->placements)
        return false;
    const float spacing = job.dots ? 0.07f * job.size / (float)job.dots : job.size / 700;
    floor->options.size = MOTE_MAX(spacing / MOTE_WIDEST_SPACING, 1);
    *floor->placements = (mote_placement){.options = floor->options, .scale = 1};
    floor->placement_count = 1;
    const mote_pose_facts facts = {.spacing = spacing,
                                   .presence = 1,
                                   .color = options->floor_color.rgb[0],
                                   .flags = MOTE_ONE_COLOR | MOTE_HAS_DETAILS};
    floor->recipes->pose = mote_pose_build(
        &scene->host, &facts, true, job.dots ? job.dots * job.dots : DUST_COUNT, fill_floor, &job, error);
    return floor->recipes->pose;
}
