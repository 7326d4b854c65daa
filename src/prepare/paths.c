/* How far effects carry particles between two shapes, for the camera to frame. */
#include "moment/riding.h"
#include "prepare/prepare.h"

#include "motion/prelude.h"

enum { TIMES = 8, BATCHES = 32, WAYS = 6 };
/* In longest sides. What goes further than this is meant to leave the picture. */
#define FURTHEST 1.2f
/* The same. The margin round the shapes holds this much. */
#define HELD 0.1f

static float along_way(vec3 p, int way)
{
    return (way % 3 == 0 ? p.x : way % 3 == 1 ? p.y : p.z) * (way < 3 ? 1 : -1);
}

static float extent_along(const mote_pose *pose, int way)
{
    return along_way(mote_vec3(way < 3 ? pose->stats.max : pose->stats.min), way);
}

/* A batch is a small patch, and its mean leaves out strays. */
static vec3 mean_position(const mote_batch *batch, size_t count)
{
    vec3 sum = vec3(0, 0, 0);
    for (size_t i = 0; i < count; i++)
        sum = add(sum, mote_lane(batch->position, i));
    return scale(sum, 1 / (float)count);
}

static void measure_path(const mote_scene *scene, const mote_body *body, mote_step *step)
{
    const mote_pose *from = step->from->pose, *to = step->to->pose;
    mote_moment moment;
    mote_moment_of_step(scene, body, &step->options, from, to, &moment);
    if (from->ride || to->ride)
        mote_moment_ride(scene, step->start, &moment);
    Uniforms *u = &moment.uniforms;
    moment.stages &= ~(MOTE_STAGE(turbulence) | MOTE_STAGE(eddies));
    const float side = 2 * max(max(u->half_size.x, u->half_size.y), u->half_size.z);
    const float furthest = length(u->half_size) + FURTHEST * side;
    for (int way = 0; way < WAYS; way++)
        step->path[way] = u->center;
    mote_batch batch = {0};
    for (size_t i = 0; i < (size_t)TIMES * BATCHES; i++) {
        u->time = u->longest * (float)(i % TIMES + 1) / (TIMES + 1);
        batch.first = (from->count - 1) / MOTE_BATCH * (i / TIMES) / (BATCHES - 1) * MOTE_BATCH;
        mote_moment_move(&scene->host, &moment, 0, &batch);
        const vec3 at = mean_position(&batch, MOTE_MIN(from->count - batch.first, (size_t)MOTE_BATCH));
        for (int way = 0; way < WAYS && length(sub(at, u->center)) < furthest; way++)
            if (along_way(at, way) > along_way(step->path[way], way))
                step->path[way] = at;
    }
    for (int way = 0; way < WAYS; way++)
        step->has_path |= along_way(step->path[way], way) >
                          max(extent_along(from, way), extent_along(to, way)) + HELD * side;
}

void mote_body_measure_paths(const mote_scene *scene, const mote_body *body)
{
    for (mote_step *step = body->steps; step; step = step->next)
        if (step->options.effect != MOTE_EFFECT_morph && step->options.effect != MOTE_EFFECT_hold &&
            !step->from->source && !step->to->source)
            measure_path(scene, body, step);
}
