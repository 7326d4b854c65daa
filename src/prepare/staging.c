/* Standing the bodies on the stage, and finding the view that holds them all. */
#include "moment/moment.h"
#include "moment/shot.h"
#include "prepare/prepare.h"
#include <math.h>

#define MARGIN 1.12f
enum { FRAMED_TIMES = 12, LONGEST_ROW = 5 };

/* The poses worth framing: shapes and heaps, but not clouds. NULL past the last. */
static const mote_pose *framed_pose(const mote_body *body, uint32_t index)
{
    const mote_interruption *interruption = &body->interruption;
    if (interruption->to) {
        const bool heaped = mote_ends_on_floor(mote_effects[interruption->options.effect].ending);
        return index == 0 ? interruption->home : index == 1 && heaped ? interruption->to : NULL;
    }
    for (const mote_recipe *recipe = body->recipes; recipe; recipe = recipe->next)
        if ((!recipe->source || mote_ends_on_floor(mote_effects[recipe->options.effect].ending)) &&
            index-- == 0)
            return recipe->pose;
    return NULL;
}

/* A heap's stray grains may leave the picture. */
static vec3 framed_point(const mote_body *body, const mote_pose *pose, int k)
{
    bool shape = pose == body->interruption.home;
    for (const mote_recipe *recipe = body->recipes; recipe; recipe = recipe->next)
        shape |= recipe->pose == pose && !recipe->source;
    return shape ? pose->outline[k] : mul(pose->outline[k], vec3(0.6f, 1, 0.6f));
}

static float width_of(const mote_body *body, const mote_placement *placement)
{
    float radius = 0.1f;
    const mote_pose *pose;
    for (uint32_t i = 0; (pose = framed_pose(body, i)); i++)
        for (int k = 0; k < MOTE_OUTLINE_POINTS; k++)
            radius = MOTE_MAX(radius, length(mul(framed_point(body, pose, k), vec3(1, 0, 1))));
    return (2 * radius + 0.06f) * (float)placement->scale;
}

static bool needs_position(const mote_placement *placement)
{
    return isnan(placement->options.position[0]);
}

void mote_scene_arrange(mote_scene *scene)
{
    uint32_t count = 0, placed = 0;
    float pitch = 0;
    for (const mote_body *body = scene->bodies; body < scene->bodies + scene->body_count; body++)
        for (mote_placement *p = body->placements; p < body->placements + body->placement_count; p++) {
            count += needs_position(p);
            pitch = needs_position(p) ? fmaxf(pitch, width_of(body, p)) : pitch;
        }
    const uint32_t columns = count <= LONGEST_ROW ? count : (uint32_t)ceil(sqrt(2.0 * count));
    const uint32_t rows = count ? (count + columns - 1) / columns : 0;
    for (const mote_body *body = scene->bodies; body < scene->bodies + scene->body_count; body++)
        for (mote_placement *p = body->placements; p < body->placements + body->placement_count; p++) {
            const double *given = p->options.position;
            p->position = vec3((float)given[0], (float)given[1], (float)given[2]);
            if (!needs_position(p) || !columns)
                continue;
            /* Each row stands in the gaps of the one before. */
            const uint32_t row = placed / columns, column = placed++ % columns;
            const uint32_t in_row = MOTE_MIN(columns, count - row * columns);
            const float shift = row % 2 && in_row == columns ? 0.5f : 0;
            p->position = scale(vec3((float)column - 0.5f * (float)(in_row - 1) + shift, 0,
                                     0.5f * (float)(rows - 1) - (float)row),
                                pitch);
        }
}

typedef struct survey {
    vec3 low, high;
    mote_transform axes; /* of the camera */
    float half_height;
    float distance[MOTE_FRAMED_ASPECTS];
    const mote_pose *only; /* NULL for all */
} survey;

static void take_in(survey *s, vec3 p)
{
    s->low = vec3(fminf(s->low.x, p.x), fminf(s->low.y, p.y), fminf(s->low.z, p.z));
    s->high = vec3(fmaxf(s->high.x, p.x), fmaxf(s->high.y, p.y), fmaxf(s->high.z, p.z));
    const vec3 offset = sub(p, s->axes.origin);
    const float up = fabsf(dot(offset, s->axes.y));
    float across = 0.25f * fabsf(dot(offset, s->axes.x));
    for (int i = 0; i < MOTE_FRAMED_ASPECTS; i++, across *= 2)
        s->distance[i] =
            fmaxf(s->distance[i], dot(offset, s->axes.z) + MARGIN * fmaxf(up, across) / s->half_height);
}

static void take_in_scene(const mote_scene *scene, double time, survey *s)
{
    for (const mote_body *body = scene->bodies; body < scene->bodies + scene->body_count; body++)
        for (uint32_t p = 0; p < body->placement_count; p++) {
            const mote_transform t = mote_placement_at(scene, &body->placements[p], time);
            const mote_pose *pose;
            for (uint32_t i = 0; (pose = framed_pose(body, i)); i++)
                for (int k = 0; k < MOTE_OUTLINE_POINTS && (!s->only || s->only == pose); k++)
                    take_in(s, add(t.origin, mote_turned(&t, framed_point(body, pose, k))));
        }
}

/* An animal is long from nose to tail, and a sign is flat: each reads best from its broad side. */
static float best_azimuth(const mote_pose *pose)
{
    const vec3 extent = sub(mote_vec3(pose->stats.max), mote_vec3(pose->stats.min));
    const float lengthwise = extent.z / (extent.x + extent.z + 1e-9f);
    return floorf(MOTE_CLAMP(100 * (lengthwise - 0.33f), 0, 50));
}

static mote_framing frame_poses(const mote_scene *scene, const mote_pose *only, float azimuth)
{
    survey s = {.low = {INFINITY, INFINITY, INFINITY},
                .high = {-INFINITY, -INFINITY, -INFINITY},
                .half_height = 1,
                .only = only};
    for (int i = 0; i < FRAMED_TIMES; i++)
        take_in_scene(scene, scene->period * i / FRAMED_TIMES, &s);
    mote_framing framing = {.target = mix3(s.low, s.high, 0.5f), .azimuth = azimuth};
    const bool one_point = length(sub(s.high, s.low)) < 0.02f;
    for (int i = 0; i < MOTE_FRAMED_ASPECTS; i++)
        s.distance[i] = one_point ? 2 : 0.1f;
    for (int i = 0; i < FRAMED_TIMES; i++) {
        const double time = scene->period * i / FRAMED_TIMES;
        const mote_shot shot = mote_shot_at(scene, &framing, 1, time);
        s.axes = mote_shot_axes(&shot);
        s.half_height = mote_half_height(&shot);
        take_in_scene(scene, time, &s);
    }
    for (int i = 0; i < MOTE_FRAMED_ASPECTS; i++)
        framing.distance[i] = s.distance[i];
    return framing;
}

void mote_scene_frame(mote_scene *scene)
{
    const mote_body *body = scene->bodies;
    const float azimuth =
        best_azimuth(body->interruption.to ? body->interruption.home : mote_first_pose(body));
    scene->framing = frame_poses(scene, NULL, scene->body_count > 1 ? 0 : azimuth);
    for (mote_recipe *recipe = body->recipes; recipe && mote_follows_shapes(scene); recipe = recipe->next) {
        recipe->framing = recipe->source ? recipe->source->framing
                                         : frame_poses(scene, recipe->pose, best_azimuth(recipe->pose));
        for (int i = 0; i < MOTE_FRAMED_ASPECTS; i++) {
            float *distance = &recipe->framing.distance[i];
            *distance = recipe->source
                            ? 1.25f * *distance
                            : 0.65f * *distance + 0.35f * fmaxf(*distance, scene->framing.distance[i]);
        }
    }
}
