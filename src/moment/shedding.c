#include "moment/flow.h"
#include "moment/life.h"
#include "moment/riding.h"
#include "pose/order.h"
#include <math.h>

#include "motion/prelude.h"

/* In longest sides. */
#define LONGEST_TRAIL 1.0f
#define STILL_TRAIL 0.42f
#define EDDY_SIZE 0.6f
#define RIBBON_EDDY_SIZE 1.6f
/* In seconds. */
#define COASTING 0.16f
#define RIBBON_COASTING 0.015f
#define FADING_SECONDS 0.7f

vec3 mote_trail_wind(const mote_options *body, const mote_pose *shape)
{
    const double *given = body->trail_wind;
    if (!isnan(given[0]))
        return vec3((float)given[0], (float)given[1], (float)given[2]);
    const float size = mote_longest_side(shape);
    const mote_ride *ride = shape->ride;
    const vec3 behind =
        ride ? scale(mote_vec3(ride->travel), -ride->speed * (float)body->trail_life) : vec3(0, 0, 0);
    if (ride && length(behind) > 0) {
        const float reach = ride->keeps_travel ? 0 : clamp(length(behind), 0.7f * size, LONGEST_TRAIL * size);
        return add(scale(direction(behind), reach), vec3(0, 0.12f * size, 0));
    }
    const vec3 wind = vec3((float)body->wind[0], (float)body->wind[1], (float)body->wind[2]);
    return scale(add(scale(wind, 0.8f), vec3(0, 0.6f, 0)), STILL_TRAIL * size);
}

/* The eddies drift along with the trail and change as they go, each a whole number of times in a loop. */
static mote_stage_set stir_trail(const mote_scene *scene, const mote_options *body, float size, double time,
                                 Uniforms *u)
{
    mote_options flow = *body;
    const bool in_ribbons = body->trail_style == MOTE_TRAIL_STYLE_RIBBONS;
    flow.turbulence_size = (in_ribbons ? RIBBON_EDDY_SIZE : EDDY_SIZE) * size;
    u->turbulence = (float)body->trail_turbulence * size;
    mote_set_flow(&flow, vec3(0, 0, 0), 0, u);
    for (int i = 0; i < SHEARS; i++) {
        const float carried = 0.8f * dot(u->shears[i].wave, u->shedding.wind) / u->shedding.life;
        const float rate = carried + (i % 2 ? 0.1f : -0.1f) * sqrt(length(u->shears[i].wave) * size);
        u->shears[i].phase -= copysignf(mote_phase(scene, time, abs(rate)), rate);
    }
    return (u->turbulence > 0 ? MOTE_STAGE(turbulence) : 0) |
           (u->turbulence > EDDIES_FROM && !in_ribbons ? MOTE_STAGE(eddies) : 0);
}

static bool set_trail_life(const mote_options *body, Life *life)
{
    const mote_options options = {.life_color = body->trail_color,
                                  .life_size = {1, 1, 1},
                                  .life_opacity = {1, 1, 1},
                                  .life_glow = {body->trail_glow, 0.25 * body->trail_glow, 0}};
    return mote_set_life(&options, MOTE_ENDS_GONE, life);
}

bool mote_moment_shed(const mote_scene *scene, const mote_body *body, const mote_placement *placement,
                      double time, mote_moment *moment)
{
    const mote_pose *shape = moment->from;
    if (!shape->shed || moment->pace < 0)
        return false;
    Uniforms *u = &moment->uniforms;
    const mote_options *options = &body->options;
    const double lived = mote_late_time(scene, placement, time) + scene->idle_time;
    const double lives = MOTE_MAX(floor(scene->period / options->trail_life + 0.5), 1);
    const double life = scene->options.loop ? scene->period / lives : options->trail_life;
    const bool holds = moment->stages & MOTE_STAGE(hold), in_ribbons = shape->shed->is_in_ribbons;
    const float size = mote_longest_side(shape);
    u->shedding = (Shedding){
        .wind = mote_trail_wind(options, shape),
        .phase = mote_phase(scene, lived, 1 / life),
        .life = (float)life * moment->pace,
        .oldest = (float)MOTE_MIN(mote_time_since_arrival(scene, body, placement, time) + scene->idle_time,
                                  MOTE_FOR_EVER) *
                  moment->pace,
        .lasting = holds ? 1 : saturate((u->longest - u->time) / min(FADING_SECONDS, u->longest)),
        .per_speed = 1 / (0.6f * size),
        .by_speed = shape->ride && !in_ribbons ? 0.5f : 0,
        .patchy = !in_ribbons,
        .scatter = in_ribbons ? 0 : 0.1f * size,
        .now = u->time};
    moment->from = moment->to = shape->shed;
    moment->effect = mote_effect_of(scene, MOTE_EFFECT_hold);
    moment->painting &= ~MOTE_STAGE(film_to);
    u->to = u->from;
    u->to_gradient = u->from_gradient;
    u->to_gradient.axis.first_weight = 0;
    u->banded_count = mote_shed_order(shape->count, shape->shed->count).banded_count;
    u->coasting = in_ribbons ? RIBBON_COASTING : COASTING;
    u->coasting_spread = 0.15f * u->coasting;
    u->from_ride.behind = vec3(0, 0, 0);
    moment->lives = set_trail_life(options, &u->life);
    const mote_stage_set kept = MOTE_STAGE(unpack) | MOTE_STAGE(stagger) | MOTE_STAGE(stagger_both_ends) |
                                MOTE_STAGE(stagger_by_map) | MOTE_STAGE(paint) | MOTE_STAGE(veil);
    moment->stages = (moment->stages & kept) |
                     (shape->ride ? MOTE_STAGE(read_from_nodes) | MOTE_STAGE(ride_from) : 0) |
                     MOTE_STAGE(timing) | MOTE_STAGE(start_riding) | MOTE_STAGE(find_shed_frame) |
                     MOTE_STAGE(shed) | MOTE_STAGE(catch_up) | MOTE_STAGE(turn_normal) |
                     MOTE_STAGE(fade_shed) | stir_trail(scene, options, size, lived, u);
    return true;
}
