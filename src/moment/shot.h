/* The camera's options at one time, and the turning that it shares with spinning bodies. */
#ifndef MOTE_MOMENT_SHOT_H
#define MOTE_MOMENT_SHOT_H

#include "moment/camera.h"

typedef struct mote_shot {
    double azimuth, elevation, fov, distance, zoom, depth_of_field, focus, target[3];
} mote_shot;

/* What is auto comes from `framing`, and the distance from `framed_distance`. */
mote_shot mote_shot_at(const mote_scene *scene, const mote_framing *framing, double framed_distance,
                       double time);

/* x is to the camera's right, y is up and z points back at it; `origin` is the target. */
mote_transform mote_shot_axes(const mote_shot *shot);

/* Degrees turned by `time` at about `rate` a second, in a loop ending each period as it began. */
double mote_turning(const mote_scene *scene, double rate, double time);

static inline double mote_radians(double degrees)
{
    return degrees * (MOTE_PI / 180);
}

static inline float mote_half_height(const mote_shot *shot)
{
    return (float)(mote_sin(mote_radians(shot->fov / 2)) / mote_cos(mote_radians(shot->fov / 2)));
}

#endif
