#include "base/error.h"
#include "moment/layout.h"
#include "moment/moment.h"
#include "moment/shot.h"
#include "motion/shared/maths.glsl.h"
#include <math.h>

/* The distance needed is convex in height / width, so a straight line between two is safe. */
static double framed_distance(const mote_framing *framing, double height_over_width)
{
    int i = 0;
    double narrowness = 0.25;
    for (; i + 2 < MOTE_FRAMED_ASPECTS && height_over_width > 2 * narrowness; i++)
        narrowness *= 2;
    const double s = MOTE_MAX(height_over_width / narrowness - 1, 0);
    return framing->distance[i] + (framing->distance[i + 1] - framing->distance[i]) * s;
}

static double filling_distance(const mote_framing *framing, double height_over_width, const mote_shot *shot)
{
    const double half_height = MOTE_MIN(framing->half_size.y, framing->half_size.x * height_over_width);
    return MOTE_MAX(framing->half_size.z + half_height / mote_half_height(shot), 0.01);
}

static vec4 row_of(vec3 axis, vec3 eye)
{
    return vec4(axis.x, axis.y, axis.z, -dot(axis, eye));
}

static void use_own_camera(const mote_shot *shot, const mote_view *view, mote_camera *out)
{
    const mote_transform axes = mote_shot_axes(shot);
    const float half_width = 0.5f * (float)view->width, half_height = 0.5f * (float)view->height;
    out->distance = (float)(shot->distance / shot->zoom * mote_pow(0.5, view->approach));
    out->right = axes.x;
    out->up = axes.y;
    out->back = axes.z;
    out->eye = add(axes.origin, scale(axes.z, out->distance));
    out->pixels_a_unit = half_height / mote_half_height(shot);
    out->row_x = row_of(sub(scale(axes.x, out->pixels_a_unit), scale(axes.z, half_width)), out->eye);
    out->row_y = row_of(sub(scale(axes.y, -out->pixels_a_unit), scale(axes.z, half_height)), out->eye);
    out->row_w = row_of(scale(axes.z, -1), out->eye);
    out->row_z = vec4(0, 0, 0, 0);
}

static vec3 xyz(vec4 row)
{
    return vec3(row.x, row.y, row.z);
}

static vec4 blend_rows(const float *matrix, int row, float amount, float amount_of_w)
{
    float out[4];
    for (int column = 0; column < 4; column++)
        out[column] = matrix[4 * column + row] * amount + matrix[4 * column + 3] * amount_of_w;
    return vec4(out[0], out[1], out[2], out[3]);
}

static bool use_hosts_camera(const mote_view *view, vec3 target, mote_camera *out)
{
    const float *m = view->clip_from_scene;
    const float depth_scale = length(vec3(m[3], m[7], m[11]));
    /* Scaling every row alike changes no picture, and makes w a depth in scene units. */
    const float unit = 1 / (depth_scale > 0 ? depth_scale : m[15]);
    const float half_width = 0.5f * (float)view->width * unit,
                half_height = 0.5f * (float)view->height * unit;
    out->row_x = blend_rows(m, 0, half_width, half_width);
    out->row_y = blend_rows(m, 1, -half_height, half_height);
    out->row_z = blend_rows(m, 2, unit, 0);
    out->row_w = blend_rows(m, 3, unit, 0);

    const vec3 x = xyz(out->row_x), y = xyz(out->row_y), w = xyz(out->row_w);
    out->back = scale(direction(depth_scale > 0 ? w : scale(xyz(out->row_z), 1e6f)), -1);
    const vec3 down = sub(y, scale(out->back, dot(y, out->back)));
    out->pixels_a_unit = length(down);
    out->up = scale(direction(down), -1);
    out->right = direction(sub(x, scale(out->back, dot(x, out->back))));
    out->distance = MOTE_MAX(dot(w, target) + out->row_w.w, 0.05f);
    out->eye = add(target, scale(out->back, 1e3f));
    if (depth_scale > 0) {
        const vec3 sum = add(add(scale(cross(y, w), out->row_x.w), scale(cross(w, x), out->row_y.w)),
                             scale(cross(x, y), out->row_w.w));
        out->eye = scale(sum, -1 / dot(x, cross(y, w)));
    }
    return out->pixels_a_unit > 0 &&
           isfinite(length(out->eye) + out->pixels_a_unit + out->row_x.w + out->row_y.w);
}

bool mote_camera_at(const mote_scene *scene, const mote_view *view, double time, mote_camera *out,
                    mote_error *error)
{
    const mote_framing framing = mote_framing_at(scene, time);
    const double height_over_width = (double)view->height / view->width;
    const mote_shot unframed = mote_shot_at(scene, &framing, 1, time);
    const double distance =
        scene->options.layout != MOTE_LAYOUT_STAGE ? mote_layout_distance(scene, 1 / height_over_width)
        : scene->options.frame == MOTE_FRAME_FILL  ? filling_distance(&framing, height_over_width, &unframed)
                                                   : framed_distance(&framing, height_over_width);
    mote_shot shot = mote_shot_at(scene, &framing, distance, time);
    shot.azimuth += view->turn;
    shot.elevation += view->tilt;
    if (!view->clip_from_scene)
        use_own_camera(&shot, view, out);
    else if (!use_hosts_camera(view, framing.target, out))
        return mote_fail(error, MOTE_ERROR_ARGUMENT, "clip_from_scene is not a camera's matrix");
    out->focus = MOTE_MAX(out->distance + (float)shot.focus, 0.01f);
    out->depth_of_field = (float)shot.depth_of_field;
    return true;
}
