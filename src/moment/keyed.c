#include "moment/keyed.h"

#include "motion/prelude.h"

#include "moment/layout.h"
#include "moment/moment.h"
#include "plan/resolve.h"
#include <math.h>

/* From its last key to its first, an angle goes the short way round. */
static bool is_angle(mote_option_id id)
{
    return id == MOTE_OPTION_azimuth || id == MOTE_OPTION_light_azimuth || id == MOTE_OPTION_rotation;
}

/* These move in logarithms, so that a push in has a steady pace. */
static bool is_geometric(mote_option_id id)
{
    return id == MOTE_OPTION_distance || id == MOTE_OPTION_zoom;
}

/* A key on the endless line of time. */
typedef struct knot {
    const mote_key *key;
    double time;
    int loop;
} knot;

static knot knot_at(const mote_scene *scene, const mote_track *track, int index)
{
    const int given = (int)track->key_count;
    if (!scene->options.loop) {
        const int nearest = MOTE_CLAMP(index, 0, given - 1);
        return (knot){&track->keys[nearest], *track->keys[nearest].time + (index - nearest) * scene->period,
                      0};
    }
    const bool closed = given > 1 && *track->keys[given - 1].time - *track->keys->time >= scene->period;
    const int count = MOTE_MAX(given - closed, 1);
    const int loop = closed && index == count && !track->returns ? 0 : (index + 3 * count) / count - 3;
    const mote_key *key = &track->keys[index - loop * count];
    return (knot){key, *key->time + loop * scene->period, loop};
}

static double value_of(const mote_track *track, knot k, uint32_t channel, double automatic)
{
    const double value = mote_unless_auto(k.key->values[channel], automatic);
    if (!is_angle(track->name.id))
        return is_geometric(track->name.id) ? mote_log(value) : value;
    const double swept = mote_unless_auto(track->keys[track->key_count - 1].values[channel], automatic) -
                         mote_unless_auto(track->keys->values[channel], automatic);
    return value + k.loop * 360 * floor(swept / 360 + 0.5);
}

/* The harmonic mean, which never overshoots, and stops where a value turns back. */
static double slope_at(const knot *k, const double *v)
{
    const double before = (v[0] - v[-1]) / (k[0].time - k[-1].time),
                 after = (v[1] - v[0]) / (k[1].time - k[0].time);
    return before * after > 0 ? 2 * before * after / (before + after) : 0;
}

static void follow_keys(const mote_scene *scene, const mote_track *track, double time, double *values)
{
    int next = 0;
    for (int end = (int)track->key_count; next < end;) {
        const int middle = (next + end) / 2;
        if (*track->keys[middle].time <= time)
            next = middle + 1;
        else
            end = middle;
    }
    knot k[4];
    for (int i = 0; i < 4; i++)
        k[i] = knot_at(scene, track, next - 2 + i);
    const double span = k[2].time - k[1].time, s = (time - k[1].time) / span;
    const double eased = mote_curve_at(&k[2].key->easing, s);
    for (uint32_t channel = 0; channel < track->channels; channel++) {
        double v[4];
        for (int i = 0; i < 4; i++)
            v[i] = value_of(track, k[i], channel, values[channel]);
        double value = v[1] + (v[2] - v[1]) * eased;
        if (k[2].key->easing.kind == MOTE_CURVE_FLOWING)
            value += span * s * (1 - s) * ((1 - s) * slope_at(k + 1, v + 1) - s * slope_at(k + 2, v + 2));
        values[channel] = is_geometric(track->name.id) ? mote_exp(value) : value;
    }
}

static double signal_at(const mote_scene *scene, const mote_reaction *reaction, double time)
{
    if (reaction->to_beat) {
        /* A frame that falls on a beat is on it, whichever way the time was rounded. */
        const double beat = 60 / scene->options.bpm, age = time - floor(time / beat + 1e-5) * beat;
        return mote_decayed(MOTE_MAX(age, 0), reaction->desc.decay);
    }
    const double at = (time + scene->options.audio_start) * MOTE_SPECTRUM_RATE + 1e-3;
    if (!reaction->envelope)
        return 0;
    const uint32_t last = scene->spectrum->count - 1, index = (uint32_t)MOTE_MIN(at, last);
    if (index == last)
        return reaction->envelope[last] *
               mote_decayed((at - last) / MOTE_SPECTRUM_RATE, reaction->desc.decay);
    return reaction->envelope[index] +
           (reaction->envelope[index + 1] - reaction->envelope[index]) * (at - index);
}

void mote_apply_tracks(const mote_scene *scene, const mote_track *tracks, const mote_node *inner, double time,
                       mote_options *options)
{
    time = mote_wrap_time(scene, time);
    for (const mote_track *track = tracks; track; track = track->next) {
        if (inner && (mote_node_text_of(inner, &track->name) ||
                      (inner->place == MOTE_IN_CLONE && track->name.id == MOTE_OPTION_position)))
            continue;
        double values[MOTE_MOST_CHANNELS];
        mote_channels_of(options, &track->name, track->channels, values);
        if (track->reaction) {
            const double signal = signal_at(scene, track->reaction, time);
            for (uint32_t i = 0; i < track->channels; i++)
                values[i] += (mote_unless_auto(track->keys->values[i], values[i]) - values[i]) * signal;
        } else {
            follow_keys(scene, track, time, values);
        }
        mote_set_channels(options, &track->name, track->channels, values);
    }
}

void mote_keyed_scene(const mote_scene *scene, double time, double aspect, mote_scene *out)
{
    *out = *scene;
    mote_apply_tracks(scene, scene->tracks, NULL, time, &out->options);
    out->aspect = aspect;
    if (scene->options.layout != MOTE_LAYOUT_STAGE)
        mote_bound_layout(out);
    else if (scene->reframing.duration > 0) {
        const float s = ease((float)((time - scene->reframing.start) / scene->reframing.duration));
        out->middle = mix3(scene->old_middle, scene->middle, s);
        out->radius = mix(scene->old_radius, scene->radius, s);
    }
}

static void key_placement(const mote_scene *scene, const mote_body *body, double time, mote_placement *out)
{
    double *position = out->options.position;
    position[0] = out->position.x;
    position[1] = out->position.y;
    position[2] = out->position.z;
    mote_apply_tracks(scene, body->tracks, out->node, time, &out->options);
    out->position = vec3((float)position[0], (float)position[1], (float)position[2]);
    out->scale = mote_spread_over(scene, out->options.scale, body->index, MOTE_SPREAD_SCALE);
}

mote_placement mote_keyed_placement(const mote_scene *scene, const mote_body *body, uint32_t index,
                                    double time)
{
    mote_placement out = body->placements[index];
    if (body->tracks)
        key_placement(scene, body, time, &out);
    if (scene->options.layout != MOTE_LAYOUT_STAGE)
        mote_lay_out(scene, body, &body->placements[index], &out);
    return out;
}

void mote_key_body(const mote_scene *scene, const mote_body *body, uint32_t placement, double time,
                   mote_keyed_body *out)
{
    out->body = *body;
    mote_apply_tracks(scene, body->tracks, NULL, time, &out->body.options);
    out->placement = mote_keyed_placement(scene, body, placement, time);
}
