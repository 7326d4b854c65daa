#include "moment/shot.h"

#include "moment/keyed.h"
#include "moment/moment.h"
#include <math.h>

double mote_turning(const mote_scene *scene, double rate, double time)
{
    if (!scene->options.loop)
        return rate * mote_wrap_time(scene, time);
    const double phase = mote_wrap_time(scene, time) / scene->period, degrees = rate * scene->period;
    const double turns = floor(degrees / 360 + 0.5);
    return turns ? 360 * turns * phase : degrees / 4 * mote_sin(2 * MOTE_PI * phase);
}

static double orbit_at(const mote_scene *scene, const mote_framing *framing, double time)
{
    if (!isnan(scene->options.orbit) || scene->camera_has_keys)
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
    mote_options o = scene->options;
    o.azimuth = mote_unless_auto(o.azimuth, framing->azimuth);
    o.elevation = mote_unless_auto(o.elevation, framing->elevation);
    o.distance = mote_unless_auto(o.distance, framed_distance);
    o.target[0] = mote_unless_auto(o.target[0], framing->target.x);
    o.target[1] = mote_unless_auto(o.target[1], framing->target.y);
    o.target[2] = mote_unless_auto(o.target[2], framing->target.z);
    mote_apply_tracks(scene, scene->camera_tracks, NULL, time, &o);
    return (mote_shot){.azimuth = o.azimuth + orbit_at(scene, framing, time),
                       .elevation = o.elevation,
                       .fov = o.fov,
                       .distance = o.distance,
                       .zoom = o.zoom,
                       .depth_of_field = o.depth_of_field,
                       .focus = o.focus,
                       .target = {o.target[0], o.target[1], o.target[2]}};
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
