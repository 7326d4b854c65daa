#include "moment/moment.h"

#include "moment/flow.h"
#include "moment/front.h"
#include "moment/keyed.h"
#include "moment/life.h"
#include "moment/riding.h"
#include "pose/order.h"
#include <math.h>

#define NO_FLOOR (-1e4f)

static vec3 vec3_of(const double v[3])
{
    return vec3((float)v[0], (float)v[1], (float)v[2]);
}

/* The sand of a shape is as if its surface were this thick, in its longest sides. */
static float heap_radius(const mote_pose *shape, vec3 extent)
{
    const double thickness = 0.021 * MOTE_MAX(MOTE_MAX(extent.x, extent.y), extent.z);
    const double volume = thickness * (double)shape->count * shape->stats.spacing * shape->stats.spacing;
    return (float)mote_pow(volume * 3 / (MOTE_PI * MOTE_SAND_SLOPE) + 1e-12, 1.0 / 3);
}

/* With `has_edge`, every place needs a turn, even if its particles leave at random. */
static mote_stage_set stagger(const mote_body *body, const mote_options *options, bool has_edge, float end,
                              mote_moment *moment)
{
    Uniforms *u = &moment->uniforms;
    const int kind = options->stagger;
    if (!has_edge && (kind == MOTE_STAGGER_RANDOM || u->spread == 0))
        return 0;
    const bool both_ends = end == 0.5f && (moment->from->model || moment->to->model);
    u->stagger_random = kind == MOTE_STAGGER_RANDOM  ? 0.5f
                        : kind == MOTE_STAGGER_NOISE ? 0.05f
                        : kind == MOTE_STAGGER_WIND  ? 0.16f
                                                     : 0.12f;
    u->front = mote_front_of(kind, u, moment->from, moment->to, both_ends ? 0 : end);
    u->arrival = both_ends ? mote_front_of(kind, u, moment->from, moment->to, 1) : u->front;
    return (both_ends ? MOTE_STAGE(stagger_both_ends) : MOTE_STAGE(stagger)) |
           mote_map_front(body, kind, end, both_ends, moment);
}

static bool only_swirls(const mote_effect *effect)
{
    return effect->id == MOTE_EFFECT_morph || effect->id == MOTE_EFFECT_shuffle ||
           effect->id == MOTE_EFFECT_scatter || effect->id == MOTE_EFFECT_gather;
}

void mote_moment_of_step(const mote_scene *scene, const mote_body *body, const mote_options *options,
                         const mote_pose *from, const mote_pose *to, mote_moment *out)
{
    const mote_effect *effect = mote_effect_of(scene, options->effect);
    const mote_pose *first = mote_first_pose(body);
    const mote_order order = mote_order_of(from->count, first->stats.flags & MOTE_BANDED);
    const bool leaves = effect->ending != MOTE_ENDS_SHAPED;
    const bool returns = !leaves && (int)effect->partner != options->effect;
    const bool grounded =
        body->grounded ||
        mote_ends_on_floor(mote_effect_of(scene, leaves ? options->effect : (int)effect->partner)->ending);

    /* The effect is laid out on the end that has a shape, or halfway where both do. */
    const float end = leaves ? 0 : returns ? 1 : 0.5f;
    const vec3 low = mix3(mote_vec3(from->stats.min), mote_vec3(to->stats.min), end);
    const vec3 high = mix3(mote_vec3(from->stats.max), mote_vec3(to->stats.max), end);
    const float ground = MOTE_MIN(from->stats.min[1], (leaves ? first : to)->stats.min[1]);

    *out = (mote_moment){.from = from, .to = to, .effect = effect, .pace = 1};
    Uniforms *u = &out->uniforms;
    if (effect->program)
        mote_params_to_uniforms(&options->param, effect->program, u->params);
    u->from = mote_pose_end(from);
    u->to = mote_pose_end(to);
    u->easing = mote_easing_polynomial(options->easing);
    u->shortest = (float)MOTE_MAX(options->duration[0], 1e-6);
    u->longest = (float)MOTE_MAX(options->duration[1], 1e-6);
    u->spread = (float)options->spread;
    u->seed = mote_hash((uint32_t)scene->options.seed + 0x9e3779b9U * (body->index + 1));
    u->band_mask = 15U << order.block_shift;
    u->per_band = 1 / (float)(1U << order.block_shift);
    u->banded_count = order.banded_count;
    u->center = mix3(low, high, 0.5f);
    u->height = MOTE_MAX(high.y - (grounded ? ground : low.y), 0.02f);
    u->origin = options->origin[0] == options->origin[0] ? vec3_of(options->origin) : u->center;
    u->reach = (float)options->reach;
    u->wind = vec3_of(options->wind);
    u->floor_y = grounded ? ground : NO_FLOOR;
    u->swirl = (float)options->swirl;
    u->bounce = (float)options->bounce;
    u->turbulence = (float)options->turbulence;
    u->half_size = scale(sub(high, low), 0.5f);
    u->ground_y = grounded || !mote_is_flat(from) ? ground : NO_FLOOR;
    u->heap_radius = heap_radius(returns ? to : from, sub(high, low));
    u->velocity_scale = from->stats.velocity_scale;
    u->stagger_end = end;

    out->lives = effect->id != MOTE_EFFECT_hold && mote_set_life(options, effect->ending, &u->life);
    const bool has_edge = from->model || to->model || out->lives;
    const bool straight = !has_edge && !from->ride && !to->ride &&
                          body->options.sprite != MOTE_SPRITE_FLAKE && only_swirls(effect) && u->swirl == 0 &&
                          u->spread == 0 && options->easing == MOTE_EASING_LINEAR &&
                          scene->options.motion_blur == 0;
    if (effect->id == MOTE_EFFECT_hold) {
        u->staying = MOTE_FOR_EVER;
        out->stages = MOTE_STAGE(unpack) | MOTE_STAGE(hold);
        return;
    }
    out->stages = MOTE_STAGE(unpack) | (straight ? MOTE_STAGE(line) : MOTE_STAGE(timing) | MOTE_STAGE(move)) |
                  (u->turbulence > 0 ? MOTE_STAGE(turbulence) : 0) |
                  (u->turbulence > EDDIES_FROM ? MOTE_STAGE(eddies) : 0) |
                  (from->velocities ? MOTE_STAGE(coast) : 0);
    out->stages |= stagger(body, options, has_edge, end, out);
}

static void hold(const mote_scene *scene, const mote_body *body, const mote_pose *pose, mote_moment *out)
{
    mote_options options = body->options;
    options.effect = MOTE_EFFECT_hold;
    mote_moment_of_step(scene, body, &options, pose, pose, out);
}

static void play(const mote_scene *scene, const mote_body *body, const mote_options *options,
                 const mote_pose *from, const mote_pose *to, double time, mote_moment *out)
{
    const bool reverse = options->reverse;
    mote_moment_of_step(scene, body, options, reverse ? to : from, reverse ? from : to, out);
    out->uniforms.time = (float)(reverse ? options->duration[1] - time : time);
    out->fraction = out->uniforms.time / out->uniforms.longest;
    out->pace = reverse ? -1 : 1;
    /* Eddies drift with the wind, more slowly than the dust that passes through them. */
    const float carried =
        options->stagger == MOTE_STAGGER_WIND ? 0.9f * out->fraction * out->uniforms.reach : 0;
    if (options->turbulence > 0)
        mote_set_flow(options, scale(out->uniforms.wind, carried), out->fraction, &out->uniforms);
}

static void paint(const mote_placement *placement, mote_paint from, mote_paint to, mote_moment *out)
{
    mote_moment_paint(out, mote_paint_for(placement, from), mote_paint_for(placement, to));
    out->paint = to;
}

static void follow_timeline(const mote_scene *scene, const mote_body *body, const mote_placement *placement,
                            double time, mote_moment *out)
{
    double elapsed;
    const mote_step *step = mote_step_at(scene, body, placement, time, &elapsed);
    if (!step || elapsed <= 0 || elapsed >= step->duration) {
        const mote_paint held = !step         ? body->recipes->paint
                                : elapsed > 0 ? step->to_paint
                                              : step->from_paint;
        hold(scene, body, (!step ? body->recipes : elapsed > 0 ? step->to : step->from)->pose, out);
        paint(placement, held, held, out);
        return;
    }
    mote_options options = step->options;
    mote_apply_tracks(scene, body->tracks, step->node, time, &options);
    play(scene, body, &options, step->from->pose, step->to->pose, elapsed, out);
    paint(placement, step->from_paint, step->to_paint, out);
    if (options.effect == MOTE_EFFECT_hold)
        mote_moment_fade(out, (float)mote_ease(options.easing, out->fraction));
    out->pace *= (float)mote_body_pace(body);
}

static void follow_interruption(const mote_scene *scene, const mote_body *body,
                                const mote_placement *placement, double time, mote_moment *out)
{
    const mote_interruption *in = &body->interruption;
    const double elapsed = time - placement->options.delay - in->start;
    const bool moving = elapsed < in->options.duration[1];
    mote_options options = in->options;
    mote_apply_tracks(scene, body->tracks, NULL, time, &options);
    if (moving)
        play(scene, body, &options, in->from, in->to, MOTE_MAX(elapsed, 0), out);
    else
        hold(scene, body, in->to, out);
    paint(placement, moving ? in->from_paint : in->to_paint, in->to_paint, out);
}

void mote_moment_at(const mote_scene *scene, const mote_body *body, const mote_placement *placement,
                    double time, mote_moment *out)
{
    (body->interruption.to ? follow_interruption : follow_timeline)(scene, body, placement, time, out);
    if ((out->from->has_unseen || out->to->has_unseen) && out->from->details && out->to->details)
        out->stages |= MOTE_STAGE(paint) | MOTE_STAGE(veil);
    if (out->from->ride || out->to->ride)
        mote_moment_ride(scene,
                         body->interruption.to ? time - placement->options.delay
                                               : mote_late_time(scene, placement, time),
                         out);
    if (out->from->film || out->to->film)
        mote_moment_film(scene, time, out);
    out->uniforms.drift = 0.0016f * (float)body->options.drift;
    const double lived = mote_late_time(scene, placement, time) + scene->idle_time;
    out->uniforms.drift_phase = mote_phase(scene, lived, 0.22);
    out->uniforms.twinkle_phase = mote_phase(scene, lived, 0.6);
    out->uniforms.sway = 0.02f * (float)MOTE_MIN(scene->idle_time, 1);
    out->uniforms.cloudiness =
        out->from->stats.air * (1 - out->fraction) + out->to->stats.air * out->fraction;
    out->stages |= out->uniforms.drift + out->uniforms.sway > 0 ? MOTE_STAGE(drift) : 0;
}

void mote_moment_move(const mote_host *host, const mote_moment *moment, mote_stage_set more,
                      mote_batch *batch)
{
    mote_moment_bind(moment, batch);
    MOTE_PICK_KERNEL(host, mote_move_batch)(batch, &moment->uniforms, moment->stages | more);
}

mote_stage_set mote_keeping_stages(const mote_moment *moment)
{
    const bool detailed = moment->from->details && moment->to->details;
    const bool shaded = moment->effect->shades && (moment->stages & MOTE_STAGE(move));
    return MOTE_STAGE(paint) | moment->painting | (shaded ? MOTE_EFFECT_SHADING : 0) |
           (detailed ? MOTE_STAGE(surface) : 0) |
           (detailed && !(moment->painting & MOTE_FILM_STAGES) ? MOTE_STAGE(exact_color) : 0);
}
