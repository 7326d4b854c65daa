/* Standing the bodies on the stage, and finding the view that holds them all. */
#include "moment/keyed.h"
#include "moment/layout.h"
#include "moment/moment.h"
#include "moment/riding.h"
#include "moment/shot.h"
#include "prepare/prepare.h"
#include <math.h>

#define USUAL_ROOM 1.12f
/* The rest of a trail is faint. */
#define FRAMED_TRAIL 0.55f
enum { FRAMED_TIMES = 12, LONGEST_ROW = 5 };

/* A pose to keep in the picture: a shape, or where an effect leaves one. */
typedef struct framed {
    const mote_pose *pose, *shape;
    mote_ending ending;
} framed;

static framed framed_recipe(const mote_recipe *recipe)
{
    const mote_recipe *shape = recipe;
    while (shape->source)
        shape = shape->source;
    return (framed){recipe->pose, shape->pose, recipe->ending};
}

/* False past the last. */
static bool framed_at(const mote_body *body, uint32_t index, framed *out)
{
    const mote_interruption *interruption = &body->interruption;
    if (interruption->to) {
        const mote_ending ending = interruption->ending;
        *out = (framed){index ? interruption->to : interruption->home, interruption->home,
                        index ? ending : MOTE_ENDS_SHAPED};
        return index <= (ending != MOTE_ENDS_SHAPED && interruption->to != interruption->home);
    }
    const mote_recipe *recipe = body->recipes;
    while (recipe && index--)
        recipe = recipe->next;
    if (recipe)
        *out = framed_recipe(recipe);
    return recipe;
}

static bool is_airborne(framed f)
{
    return f.ending == MOTE_ENDS_AIRBORNE || f.ending == MOTE_ENDS_GONE;
}

/* Where dust is about to fade. On the way it billows upwards, the more the wider it ends. */
static vec3 fading_point(framed f, int k)
{
    const mote_pose_stats *before = &f.shape->stats, *after = &f.pose->stats;
    const float widening = fmaxf((after->max[2] - after->min[2]) - (before->max[2] - before->min[2]), 0);
    const float upwards = 1 - 2.0f * (float)k / (MOTE_OUTLINE_POINTS - 1);
    const vec3 home = (f.shape->ride ? f.shape->swept : f.shape->outline)[k],
               at = mix3(home, f.pose->bulk[k], 0.62f);
    return upwards > 0 ? vec3(at.x, fmaxf(at.y, home.y) + upwards * (0.1f + 0.2f * widening), at.z) : at;
}

/* Stray grains may leave the picture, and so may dust once it has faded. */
static vec3 framed_point(framed f, int k)
{
    if (f.ending == MOTE_ENDS_GONE)
        return fading_point(f, k);
    if (f.ending != MOTE_ENDS_SHAPED)
        return f.pose->bulk[k];
    return mote_outline_point(f.pose, k);
}

static float width_of(const mote_body *body, const mote_placement *placement)
{
    float radius = 0.1f;
    framed f;
    for (uint32_t i = 0; framed_at(body, i, &f); i++)
        for (int k = 0; k < MOTE_OUTLINE_POINTS && !is_airborne(f); k++)
            radius = MOTE_MAX(radius, length(mul(framed_point(f, k), vec3(1, 0, 1))));
    return (2 * radius + 0.06f) * (float)placement->scale;
}

static bool needs_position(const mote_placement *placement)
{
    return isnan(placement->options.position[0]);
}

void mote_scene_arrange(mote_scene *scene)
{
    if (scene->options.layout != MOTE_LAYOUT_STAGE) {
        mote_measure_for_layout(scene);
        return;
    }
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

/* Which poses a framing holds. */
typedef struct choice {
    const mote_pose *only; /* with the shape that it came from; NULL for all */
    mote_ending last;      /* the widest kind: shapes alone, heaps too, or everything */
} choice;

typedef struct survey {
    choice chosen;
    vec3 low, high;
    mote_transform axes;       /* of the camera */
    float half_height, margin; /* the latter is NaN for the usual */
    float distance[MOTE_FRAMED_ASPECTS];
} survey;

static void take_in(survey *s, vec3 p)
{
    s->low = vec3(fminf(s->low.x, p.x), fminf(s->low.y, p.y), fminf(s->low.z, p.z));
    s->high = vec3(fmaxf(s->high.x, p.x), fmaxf(s->high.y, p.y), fmaxf(s->high.z, p.z));
    const vec3 offset = sub(p, s->axes.origin);
    const float up = fabsf(dot(offset, s->axes.y));
    float across = 0.25f * fabsf(dot(offset, s->axes.x));
    float aspect = 4;
    for (int i = 0; i < MOTE_FRAMED_ASPECTS; i++, across *= 2, aspect /= 2) {
        const float needed = isnan(s->margin) ? USUAL_ROOM * fmaxf(up, across)
                                              : fmaxf(up / (1 - 2 * s->margin * fminf(aspect, 1)),
                                                      across / (1 - 2 * s->margin / fmaxf(aspect, 1)));
        s->distance[i] = fmaxf(s->distance[i], dot(offset, s->axes.z) + needed / s->half_height);
    }
}

static bool is_chosen(choice chosen, framed f)
{
    return (!chosen.only || chosen.only == f.pose) &&
           (f.ending == MOTE_ENDS_SHAPED || chosen.last == MOTE_ENDS_GONE ||
            (chosen.last == MOTE_ENDS_HEAPED && !is_airborne(f)));
}

static void take_in_paths(const mote_body *body, const mote_transform *t, survey *s)
{
    const mote_pose *only = s->chosen.only;
    for (const mote_step *step = body->steps; step; step = step->next)
        if (step->has_path && (!only || only == step->from->pose || only == step->to->pose))
            for (size_t k = 0; k < MOTE_COUNT_OF(step->path); k++)
                take_in(s, add(t->origin, mote_turned(t, step->path[k])));
}

static void take_in_scene(const mote_scene *scene, double time, survey *s)
{
    for (const mote_body *body = scene->bodies; body < scene->bodies + scene->body_count; body++)
        for (uint32_t p = 0; p < body->placement_count; p++) {
            const mote_placement placement = mote_keyed_placement(scene, body, p, time);
            const mote_transform t = mote_placement_at(scene, &placement, time);
            if (s->chosen.last == MOTE_ENDS_GONE && !body->interruption.to)
                take_in_paths(body, &t, s);
            framed f;
            for (uint32_t i = 0; framed_at(body, i, &f); i++)
                for (int k = 0; k < MOTE_OUTLINE_POINTS && is_chosen(s->chosen, f); k++) {
                    const vec3 home = framed_point((framed){.pose = f.shape}, k);
                    const vec3 gone =
                        f.shape->ride ? mote_ride_offset(scene, f.shape->ride, time) : vec3(0, 0, 0);
                    take_in(s, add(t.origin, mote_turned(&t, framed_point(f, k))));
                    take_in(s, add(t.origin, mote_turned(&t, add(home, gone))));
                    if (f.shape->shed && scene->options.frame == MOTE_FRAME_FIT)
                        take_in(s,
                                add(t.origin,
                                    mote_turned(&t, add(home, scale(mote_trail_wind(&body->options, f.shape),
                                                                    FRAMED_TRAIL)))));
                }
        }
}

/* An animal is long from nose to tail, and a sign is wide: each reads best from its broad side. */
static mote_framing best_view(const mote_pose *pose)
{
    if (mote_is_flat(pose))
        return (mote_framing){0};
    /* So does a stride. */
    if (pose->ride && fabsf(pose->ride->travel[2]) > fabsf(pose->ride->travel[0]))
        return (mote_framing){.azimuth = pose->ride->travel[2] > 0 ? 62 : 118, .elevation = 10, .sway = 1};
    const vec3 extent = sub(mote_vec3(pose->stats.max), mote_vec3(pose->stats.min));
    const float lengthwise = extent.z / (extent.x + extent.z + 1e-9f);
    return (mote_framing){
        .azimuth = floorf(MOTE_CLAMP(100 * (lengthwise - 0.33f), 0, 50)), .elevation = 12, .sway = 1};
}

/* One view for every shape: straight on if they are all flat, and steady if any is. */
static mote_framing common_view(const mote_scene *scene)
{
    mote_framing view = {.sway = 1};
    framed f;
    for (const mote_body *body = scene->bodies; body < scene->bodies + scene->body_count; body++)
        for (uint32_t i = 0; framed_at(body, i, &f); i++) {
            const mote_framing own = best_view(f.shape);
            view.azimuth = !i && scene->body_count == 1 ? own.azimuth : view.azimuth;
            view.elevation = fmaxf(view.elevation, own.elevation);
            view.sway = fminf(view.sway, own.sway);
        }
    view.azimuth *= view.sway;
    return view;
}

static double framed_time(const mote_scene *scene, int index)
{
    return scene->period * index / (FRAMED_TIMES - !scene->options.loop);
}

static mote_framing frame_poses(const mote_scene *scene, choice chosen, mote_framing framing)
{
    survey s = {.chosen = chosen,
                .low = {INFINITY, INFINITY, INFINITY},
                .high = {-INFINITY, -INFINITY, -INFINITY},
                .half_height = 1,
                .margin = (float)scene->options.margin};
    for (int i = 0; i < FRAMED_TIMES; i++)
        take_in_scene(scene, framed_time(scene, i), &s);
    framing.target = mix3(s.low, s.high, 0.5f);
    framing.half_size = scale(sub(s.high, s.low), 0.5f);
    const float extent = length(sub(s.high, s.low));
    for (int i = 0; i < MOTE_FRAMED_ASPECTS; i++)
        s.distance[i] = extent < 1e-6f ? 2 : 0.1f * fminf(extent, 1);
    for (int i = 0; i < FRAMED_TIMES; i++) {
        const double time = framed_time(scene, i);
        const mote_shot shot = mote_shot_at(scene, &framing, 1, time);
        s.axes = mote_shot_axes(&shot);
        s.half_height = mote_half_height(&shot);
        take_in_scene(scene, time, &s);
    }
    for (int i = 0; i < MOTE_FRAMED_ASPECTS; i++)
        framing.distance[i] = s.distance[i];
    return framing;
}

/* A shape is framed a little towards the largest, so that the camera moves less between them. */
static mote_framing frame_recipe(const mote_scene *scene, const mote_recipe *recipe,
                                 const mote_framing *shapes)
{
    const bool fills = scene->options.frame == MOTE_FRAME_FILL;
    if (recipe->source && fills)
        return recipe->source->framing;
    mote_framing framing =
        frame_poses(scene, (choice){recipe->pose, MOTE_ENDS_GONE}, best_view(framed_recipe(recipe).shape));
    for (int i = 0; i < MOTE_FRAMED_ASPECTS; i++) {
        float *distance = &framing.distance[i];
        *distance = 0.65f * *distance + 0.35f * fmaxf(*distance, shapes->distance[i]);
    }
    return framing;
}

void mote_scene_frame(mote_scene *scene)
{
    if (scene->options.layout != MOTE_LAYOUT_STAGE) {
        mote_bound_layout(scene);
        return;
    }
    const mote_framing view = common_view(scene);
    scene->framing = view;
    const mote_framing shapes = frame_poses(scene, (choice){.last = MOTE_ENDS_SHAPED}, view);
    const mote_framing grounded = frame_poses(scene, (choice){.last = MOTE_ENDS_HEAPED}, view);
    scene->middle = grounded.target;
    scene->radius = fmaxf(length(grounded.half_size), 1e-3f);
    scene->framing = scene->options.frame == MOTE_FRAME_FILL
                         ? shapes
                         : frame_poses(scene, (choice){.last = MOTE_ENDS_GONE}, view);
    for (mote_recipe *recipe = scene->bodies->recipes; recipe && mote_follows_shapes(scene);
         recipe = recipe->next)
        recipe->framing = frame_recipe(scene, recipe, &shapes);
}
