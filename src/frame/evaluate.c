/* A body's particles at one time, as arrays. */
#include "base/error.h"
#include "base/parallel.h"
#include "frame/frame.h"
#include <math.h>
#include <string.h>

#include "motion/shared/maths.glsl.h"

/* A velocity is measured over this long to either side. */
#define VELOCITY_INTERVAL (1.0 / 1024)

typedef struct instant {
    mote_moment moment;
    mote_transform transform;
    float opacity;
} instant;

typedef struct evaluating {
    const mote_host *host;
    const mote_particles *out;
    const mote_particle_details *details;
    size_t first;   /* the stored particle that begins the first batch */
    size_t skipped; /* of that batch */
    size_t row;     /* of `out`, for the first that is not skipped */
    instant now, before, after;
    mote_stage_set stages; /* beyond the moment's own */
    float radii[2];        /* at its two ends */
} evaluating;

static instant instant_at(const mote_scene *scene, uint32_t body, const mote_particle_details *details,
                          double time)
{
    instant at = {.transform = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}}, .opacity = 1};
    mote_keyed_body keyed;
    mote_key_body(scene, &scene->bodies[body], details->clone, time, &keyed);
    mote_moment_at(scene, &keyed.body, &keyed.placement, time, &at.moment);
    if (details->in_world) {
        at.transform = mote_placement_at(scene, &keyed.placement, time);
        at.opacity = (float)keyed.placement.options.opacity;
    }
    return at;
}

static vec3 place_of(const evaluating *job, const instant *at, const mote_batch *batch, size_t i)
{
    const vec3 position = mote_lane(batch->position, i);
    return job->details->in_world ? add(at->transform.origin, mote_turned(&at->transform, position))
                                  : position;
}

static void store(float *array, size_t row, vec3 value)
{
    memcpy(array + 3 * row, &value, 3 * sizeof *array);
}

static float age_of(const mote_moment *moment, const mote_batch *batch, size_t i)
{
    const Uniforms *u = &moment->uniforms;
    const float progress = moment->stages & MOTE_STAGE(timing) ? batch->progress[i] : batch->blend[i];
    const float flight_time = (u->shortest + (u->longest - u->shortest) * batch->pace[i]) * (1 - u->spread);
    return progress <= 0 || progress >= 1
               ? 0
               : (moment->pace < 0 ? progress - 1 : progress) * flight_time / moment->pace;
}

static void store_particle(const evaluating *job, const mote_batch *batch, size_t i, size_t row)
{
    const mote_particles *out = job->out;
    const mote_particle_details *details = job->details;
    if (out->positions)
        store(out->positions, row, place_of(job, &job->now, batch, i));
    for (size_t k = 0; k < 4 && out->colors; k++)
        out->colors[4 * row + k] =
            (uint8_t)mote_pack_level(k < 3 ? batch->color[k][i] : batch->weight[i] * job->now.opacity);
    if (details->normals)
        store(details->normals, row,
              job->stages & MOTE_STAGE(surface)
                  ? direction(mote_turned(&job->now.transform, mote_lane(batch->normal, i)))
                  : vec3(0, 0, 0));
    if (details->radii)
        details->radii[row] = (job->radii[0] + (job->radii[1] - job->radii[0]) * batch->blend[i]) *
                              (job->stages & MOTE_STAGE(after_shade) ? batch->growth[i] : 1);
    if (details->ages)
        details->ages[row] = age_of(&job->now.moment, batch, i);
}

static void evaluate_range(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const evaluating *job = context;
    const mote_particle_details *details = job->details;
    mote_batch batch = {0};
    for (size_t at = begin; at < end; at += MOTE_BATCH) {
        const size_t first = at ? 0 : job->skipped, count = MOTE_MIN(end - at, (size_t)MOTE_BATCH);
        batch.first = job->first + at;
        mote_moment_move(job->host, &job->now.moment, job->stages, &batch);
        for (size_t i = first; i < count; i++)
            store_particle(job, &batch, i, job->row + at + i - job->skipped);
        if (!details->velocities)
            continue;
        vec3 earlier[MOTE_BATCH];
        mote_moment_move(job->host, &job->before.moment, 0, &batch);
        for (size_t i = first; i < count; i++)
            earlier[i] = place_of(job, &job->before, &batch, i);
        mote_moment_move(job->host, &job->after.moment, 0, &batch);
        for (size_t i = first; i < count; i++)
            store(details->velocities, job->row + at + i - job->skipped,
                  scale(sub(place_of(job, &job->after, &batch, i), earlier[i]),
                        (float)(0.5 / VELOCITY_INTERVAL)));
    }
}

/* From job->row to the end of that particle's generation, or of what is wanted. */
static void evaluate_generation(const mote_body *body, evaluating *job)
{
    const size_t stored = mote_first_pose(body)->count, number = job->out->first + job->row,
                 index = number % stored, count = MOTE_MIN(stored - index, job->out->count - job->row);
    instant *const instants[] = {&job->now, &job->before, &job->after};
    for (size_t i = 0; i < (job->details->velocities ? 3 : 1); i++)
        mote_moment_descend(body, (uint32_t)(number / stored), &instants[i]->moment);
    job->skipped = index % MOTE_BATCH;
    job->first = index - job->skipped;
    mote_parallel_for(job->host, job->skipped + count, 32 * MOTE_BATCH, evaluate_range, job);
    job->row += count;
}

/* Sizes are the look's to choose, and `point_size` is stated in a picture 1080 pixels high. What is not drawn
 * has none. */
static void find_radii(const mote_scene *scene, uint32_t body, double time, evaluating *job)
{
    const mote_view view = {.time = time,
                            .width = (uint32_t)MOTE_CLAMP(1080 * scene->aspect + 0.5, 1, MOTE_LARGEST_SIDE),
                            .height = 1080};
    const float unit =
        job->details->in_world
            ? 1
            : (float)mote_keyed_placement(scene, &scene->bodies[body], job->details->clone, time).scale;
    mote_frame frame;
    const bool begun = mote_frame_begin(scene, &view, &frame, NULL);
    for (mote_draw draw = {0}; begun && mote_frame_next(&frame, &draw);)
        if (draw.body == body && draw.placement == job->details->clone && !draw.mirrored) {
            job->radii[0] = draw.moment.uniforms.from.size / unit;
            job->radii[1] = draw.moment.uniforms.to.size / unit;
            return;
        }
}

bool mote_scene_evaluate_details(const mote_scene *scene, uint32_t body, double time,
                                 const mote_particles *out, const mote_particle_details *details,
                                 mote_error *error)
{
    const size_t count = mote_scene_particle_count(scene, body);
    if (!count || !isfinite(time) || out->first > count || out->count > count - out->first)
        return mote_fail(error, MOTE_ERROR_ARGUMENT, "body %u has no %zu particles from %zu at time %g", body,
                         out->count, out->first, time);
    if (details->clone > mote_scene_clone_count(scene, body))
        return mote_fail(error, MOTE_ERROR_ARGUMENT, "body %u has no clone %u", body, details->clone);
    if (!(details->aspect >= 0 && details->aspect <= MOTE_LARGEST_SIDE))
        return mote_fail(error, MOTE_ERROR_ARGUMENT, "no picture has an aspect of %g", details->aspect);
    mote_scene keyed;
    mote_keyed_scene(scene, time, details->aspect ? details->aspect : scene->aspect, &keyed);
    scene = &keyed;
    evaluating job = {
        .host = &scene->host, .out = out, .details = details, .now = instant_at(scene, body, details, time)};
    if (out->colors || details->normals || details->radii)
        job.stages = (mote_keeping_stages(&job.now.moment) & ~(details->normals ? 0 : MOTE_STAGE(surface)));
    if (details->velocities) {
        job.before = instant_at(scene, body, details, time - VELOCITY_INTERVAL);
        job.after = instant_at(scene, body, details, time + VELOCITY_INTERVAL);
    }
    if (details->radii)
        find_radii(scene, body, time, &job);
    while (job.row < out->count)
        evaluate_generation(&scene->bodies[body], &job);
    return true;
}

bool mote_scene_evaluate(const mote_scene *scene, uint32_t body, double time, const mote_particles *out,
                         mote_error *error)
{
    return mote_scene_evaluate_details(scene, body, time, out, &(mote_particle_details){0}, error);
}
