#include "moment/riding.h"

#include <math.h>

#define COASTING 0.24f
/* In seconds of its travel, and in longest sides. */
#define LEFT_BEHIND 0.6f
#define FURTHEST_BEHIND 0.4f

static double speed_of(const mote_scene *scene, const mote_ride *ride)
{
    return scene->options.loop ? mote_looped_speed(ride->speed, ride->seconds, scene->period) : ride->speed;
}

/* It passes the middle of the stage halfway through the period. */
vec3 mote_ride_offset(const mote_scene *scene, const mote_ride *ride, double time)
{
    const double seconds = (mote_wrap_time(scene, time) - scene->period / 2) * speed_of(scene, ride);
    return scale(mote_vec3(ride->travel), ride->keeps_travel ? (float)seconds : 0);
}

/* Whatever the scene's time, now is when the latest pose was given. */
static Ride ring_at(const mote_ride *ride, const mote_moment *moment)
{
    const double rate = ride->frame_count / (double)ride->seconds,
                 latest = (double)mote_ride_slot(ride, ride->latest_frame);
    const double now = latest + ride->latest_time * rate - (double)ride->latest_frame;
    return (Ride){.frame = (float)(now - rate / moment->pace * moment->uniforms.time),
                  .rate = (float)(rate / moment->pace),
                  .first = (float)latest + 1 - (float)ride->frame_count,
                  .last = (float)latest,
                  .length = (float)ride->frame_count,
                  .per_length = 1 / (float)ride->frame_count,
                  .lead = 1,
                  .joint_count = ride->joint_count,
                  .node_count = ride->node_count};
}

static Ride ride_at(const mote_scene *scene, const mote_pose *pose, double time, const mote_moment *moment)
{
    const mote_ride *ride = pose->ride;
    if (ride->skin_size)
        return ring_at(ride, moment);
    const bool loops = scene->options.loop, ends = !loops && ride->played_count < ride->frame_count;
    const double frames = ride->frame_count, frames_a_second = frames / ride->seconds;
    const double rate = speed_of(scene, ride) * frames_a_second;
    const double reached =
        ride->start * frames_a_second + rate * (loops ? mote_wrap_time(scene, time) : time);
    const double now = ends ? reached : reached - floor(reached / frames) * frames;
    const uint32_t whole = (uint32_t)MOTE_CLAMP(now, 0, frames - 1);
    const vec3 travel = scale(mote_vec3(ride->travel), ride->keeps_travel ? (float)(1 / frames_a_second) : 0);
    const vec3 followed = scale(mote_vec3(ride->travel), ride->keeps_travel ? 0 : ride->speed);
    const float behind =
        LEFT_BEHIND / (1 + LEFT_BEHIND * length(followed) / (FURTHEST_BEHIND * mote_longest_side(pose)));
    return (Ride){.travel = travel,
                  .behind = scale(followed, -behind),
                  .offset = sub(mote_ride_offset(scene, ride, time), scale(travel, (float)now)),
                  .frame = (float)(now - rate / moment->pace * moment->uniforms.time),
                  .rate = (float)(rate / moment->pace),
                  .first = ends ? 0 : -MOTE_FOR_EVER,
                  .last = ends ? (float)ride->played_count : MOTE_FOR_EVER,
                  .length = (float)frames,
                  .per_length = (float)(1 / frames),
                  .lead = mote_ride_jumps(ride)[whole] && now < whole + 0.999 ? (float)(whole - now) : 0,
                  .joint_count = ride->joint_count,
                  .node_count = ride->node_count};
}

static void find_now(Ride *ride, float time)
{
    const float lap = MOTE_CLAMP(ride->frame + ride->rate * time + ride->lead, ride->first, ride->last);
    ride->now = MOTE_CLAMP(lap - floorf(lap / ride->length) * ride->length, 0, ride->length * 0.9999999f);
    ride->now_offset = add(ride->offset, scale(ride->travel, lap));
}

void mote_moment_ride(const mote_scene *scene, double time, mote_moment *moment)
{
    Uniforms *u = &moment->uniforms;
    const bool rests = moment->stages & MOTE_STAGE(hold) && scene->options.motion_blur == 0;
    moment->stages |=
        rests
            ? MOTE_STAGE(read_resting_nodes) | MOTE_STAGE(ride_at_rest) | MOTE_STAGE(turn_resting_normal)
            : MOTE_STAGE(timing) | MOTE_STAGE(start_riding) | MOTE_STAGE(catch_up) | MOTE_STAGE(turn_normal);
    u->coasting = COASTING;
    u->coasting_spread = 0.6f * COASTING;
    if (moment->from->ride) {
        u->from_ride = ride_at(scene, moment->from, time, moment);
        find_now(&u->from_ride, u->time);
        moment->stages |= rests ? 0 : MOTE_RIDING_FROM;
    }
    if (moment->to->ride && !(moment->stages & MOTE_STAGE(hold))) {
        u->to_ride = ride_at(scene, moment->to, time, moment);
        moment->stages |= MOTE_RIDING_TO;
    }
    /* The effect is laid out round where a figure that travels is, early in the step. */
    const mote_ride *ride = moment->from->ride ? moment->from->ride : moment->to->ride;
    if (!ride)
        return;
    const float share = !moment->to->ride ? 0.3f : moment->from->ride ? 0.5f : 0.7f;
    const vec3 offset = mote_ride_offset(scene, ride, time + (share * u->longest - u->time) / moment->pace);
    u->center = add(u->center, offset);
}
