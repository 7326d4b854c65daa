#include "moment/shot.h"

#include "moment/moment.h"
#include <math.h>
#include <string.h>

enum { SHOT_VALUES = sizeof(mote_shot) / sizeof(double) };

double mote_turning(const mote_scene *scene, double rate, double time)
{
    if (!scene->options.loop)
        return rate * mote_wrap_time(scene, time);
    const double phase = mote_wrap_time(scene, time) / scene->period, degrees = rate * scene->period;
    const double turns = floor(degrees / 360 + 0.5);
    return turns ? 360 * turns * phase : degrees / 4 * mote_sin(2 * MOTE_PI * phase);
}

static mote_shot shot_of(const mote_options *o, const mote_framing *framing, double framed_distance)
{
    return (mote_shot){mote_unless_auto(o->azimuth, framing->azimuth),
                       mote_unless_auto(o->elevation, framing->elevation),
                       o->fov,
                       mote_log(mote_unless_auto(o->distance, framed_distance)),
                       mote_log(o->zoom),
                       o->depth_of_field,
                       o->focus,
                       {mote_unless_auto(o->target[0], framing->target.x),
                        mote_unless_auto(o->target[1], framing->target.y),
                        mote_unless_auto(o->target[2], framing->target.z)}};
}

typedef struct key {
    double time, values[SHOT_VALUES];
} key;

/* The keys repeat every period, and the way round from the last to the first is the short one. */
static key key_at(const mote_scene *scene, const mote_framing *framing, double framed_distance, int index)
{
    const int given = (int)scene->key_count;
    const mote_options *first = scene->keys, *last = first + given - 1;
    if (!scene->options.loop) {
        const int nearest = MOTE_CLAMP(index, 0, given - 1);
        const mote_shot shot = shot_of(first + nearest, framing, framed_distance);
        key out = {.time = first[nearest].key_time + (index - nearest) * scene->period};
        memcpy(out.values, &shot, sizeof shot);
        return out;
    }
    const int count = given - (given > 1 && last->key_time - first->key_time >= scene->period);
    const int loop = (index + 3 * count) / count - 3;
    const mote_options *options = first + (index - loop * count);
    const double swept = mote_unless_auto(last->azimuth, framing->azimuth) -
                         mote_unless_auto(first->azimuth, framing->azimuth);
    mote_shot shot = shot_of(options, framing, framed_distance);
    shot.azimuth += loop * 360 * floor(swept / 360 + 0.5);
    key out = {.time = options->key_time + loop * scene->period};
    memcpy(out.values, &shot, sizeof shot);
    return out;
}

/* The harmonic mean, which never overshoots, and stops where a value turns back. */
static double slope_at(const key *k, int value)
{
    const double before = (k[0].values[value] - k[-1].values[value]) / (k[0].time - k[-1].time);
    const double after = (k[1].values[value] - k[0].values[value]) / (k[1].time - k[0].time);
    return before * after > 0 ? 2 * before * after / (before + after) : 0;
}

static mote_shot follow_keys(const mote_scene *scene, const mote_framing *framing, double framed_distance,
                             double time)
{
    int next = 0;
    while (next < (int)scene->key_count && scene->keys[next].key_time <= time)
        next++;
    key k[4];
    for (int i = 0; i < 4; i++)
        k[i] = key_at(scene, framing, framed_distance, next - 2 + i);
    const double span = k[2].time - k[1].time, s = (time - k[1].time) / span;
    double values[SHOT_VALUES];
    for (int v = 0; v < SHOT_VALUES; v++)
        values[v] = k[1].values[v] + (k[2].values[v] - k[1].values[v]) * s * s * (3 - 2 * s) +
                    span * s * (1 - s) * ((1 - s) * slope_at(k + 1, v) - s * slope_at(k + 2, v));
    mote_shot shot;
    memcpy(&shot, values, sizeof shot);
    return shot;
}

static double orbit_at(const mote_scene *scene, const mote_framing *framing, double time)
{
    if (!isnan(scene->options.orbit) || scene->key_count)
        return mote_turning(scene, mote_unless_auto(scene->options.orbit, 0), time);
    /* A one-shot drifts round to the best view, and ends there. */
    if (!scene->options.loop)
        return framing->sway * MOTE_MIN(4, 30 / scene->period) * (time - scene->period);
    /* Whole turns cannot be scaled down, so with any flat picture the camera only swings. */
    const double rate = scene->framing.sway < 1 ? MOTE_MIN(6, 120 / scene->period) : 6;
    return framing->sway * mote_turning(scene, rate, time);
}

mote_shot mote_shot_at(const mote_scene *scene, const mote_framing *framing, double framed_distance,
                       double time)
{
    time = mote_wrap_time(scene, time);
    mote_shot shot = scene->key_count ? follow_keys(scene, framing, framed_distance, time)
                                      : shot_of(&scene->options, framing, framed_distance);
    /* They move in logarithms, so that a push in has a steady pace. */
    shot.distance = mote_exp(shot.distance);
    shot.zoom = mote_exp(shot.zoom);
    shot.azimuth += orbit_at(scene, framing, time);
    return shot;
}

mote_transform mote_shot_axes(const mote_shot *shot)
{
    const double around = mote_radians(shot->azimuth), above = mote_radians(shot->elevation);
    mote_transform axes;
    axes.x = vec3((float)mote_cos(around), 0, (float)-mote_sin(around));
    axes.z = scale(vec3(-axes.x.z, 0, axes.x.x), (float)mote_cos(above));
    axes.z.y = (float)mote_sin(above);
    axes.y = cross(axes.z, axes.x);
    axes.origin = vec3((float)shot->target[0], (float)shot->target[1], (float)shot->target[2]);
    return axes;
}
