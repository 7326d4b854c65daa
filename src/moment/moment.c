#include "moment/moment.h"

#include "moment/keyed.h"
#include "pose/order.h"
#include <math.h>

#define NO_FLOOR (-1e4f)

static vec3 vec3_of(const double v[3])
{
    return vec3((float)v[0], (float)v[1], (float)v[2]);
}

static void set_stagger(const mote_options *options, vec3 extent, Uniforms *u)
{
    const int kind = options->stagger;
    u->stagger_noise = 0.13f;
    u->stagger_random = kind == MOTE_STAGGER_WIND ? 0.24f : 0.13f;
    if (kind == MOTE_STAGGER_NOISE) {
        u->stagger_axis = vec3(0.1f / MOTE_MAX(extent.x, 0.5f), -0.35f / MOTE_MAX(extent.y, 0.3f), 0);
        u->stagger_noise = 0.42f;
        u->stagger_random = 0.1f;
    } else if (kind == MOTE_STAGGER_RADIAL || kind == MOTE_STAGGER_MINUS_RADIAL) {
        const float furthest = 0.42f * length(extent) + length(sub(u->origin, u->center)) + 1e-6f;
        u->stagger_radial = (kind == MOTE_STAGGER_RADIAL ? 1 : -1) / furthest;
        u->stagger_offset = (float)(kind != MOTE_STAGGER_RADIAL);
        return;
    } else {
        const int along = (kind - MOTE_STAGGER_X) % 3;
        const float sign = kind < MOTE_STAGGER_MINUS_X ? 1 : -1;
        const vec3 axis = kind == MOTE_STAGGER_WIND
                              ? scale(add(u->wind, vec3(0, 0.8f * length(u->wind), 0)), -1)
                              : scale(vec3(along == 0, along == 1, along == 2), sign);
        const float span = fabsf(axis.x) * extent.x + fabsf(axis.y) * extent.y + fabsf(axis.z) * extent.z;
        u->stagger_axis = scale(axis, 0.94f / MOTE_MAX(span, 1e-3f));
    }
    u->stagger_offset = 0.5f - dot(u->stagger_axis, u->center);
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
    u->turbulence_frequency = (float)(1 / options->turbulence_size);
    u->velocity_scale = from->stats.velocity_scale;
    u->stagger_end = end;

    const bool straight = only_swirls(effect) && u->swirl == 0 && u->spread == 0 &&
                          options->easing == MOTE_EASING_LINEAR && scene->options.motion_blur == 0;
    if (effect->id == MOTE_EFFECT_hold) {
        out->stages = MOTE_STAGE(unpack) | MOTE_STAGE(hold);
        return;
    }
    out->stages = MOTE_STAGE(unpack) | (straight ? MOTE_STAGE(line) : MOTE_STAGE(timing) | MOTE_STAGE(move)) |
                  (u->turbulence > 0 ? MOTE_STAGE(turbulence) : 0) |
                  (from->velocities ? MOTE_STAGE(coast) : 0);
    if (options->stagger != MOTE_STAGGER_RANDOM && u->spread > 0) {
        set_stagger(options, sub(high, low), u);
        out->stages |= MOTE_STAGE(stagger);
    }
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
}

static void follow_timeline(const mote_scene *scene, const mote_body *body, const mote_placement *placement,
                            double time, mote_moment *out)
{
    double elapsed;
    const mote_step *step = mote_step_at(scene, body, placement, time, &elapsed);
    if (!step || elapsed <= 0 || elapsed >= step->duration) {
        hold(scene, body,
             !step         ? mote_first_pose(body)
             : elapsed > 0 ? step->to->pose
                           : step->from->pose,
             out);
        return;
    }
    mote_options options = step->options;
    mote_apply_tracks(scene, body->tracks, step->node, time, &options);
    play(scene, body, &options, step->from->pose, step->to->pose, elapsed, out);
    out->pace *= (float)mote_body_pace(body);
}

void mote_moment_at(const mote_scene *scene, const mote_body *body, const mote_placement *placement,
                    double time, mote_moment *out)
{
    const mote_interruption *interruption = &body->interruption;
    const double interrupted_for = time - placement->options.delay - interruption->start;
    if (!interruption->to)
        follow_timeline(scene, body, placement, time, out);
    else if (interrupted_for < interruption->options.duration[1])
        play(scene, body, &interruption->options, interruption->from, interruption->to,
             MOTE_MAX(interrupted_for, 0), out);
    else
        hold(scene, body, interruption->to, out);
    if ((out->from->has_unseen || out->to->has_unseen) && out->from->details && out->to->details)
        out->stages |= MOTE_STAGE(paint) | MOTE_STAGE(veil);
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
    return MOTE_STAGE(paint) | (shaded ? MOTE_EFFECT_SHADING : 0) |
           (detailed ? MOTE_STAGE(exact_color) | MOTE_STAGE(surface) : 0);
}
