/* Where the bodies stand, and where the camera looks from. */
#ifndef MOTE_MOMENT_CAMERA_H
#define MOTE_MOMENT_CAMERA_H

#include "plan/scene.h"
#include <motefx/view.h>

/* A point p goes to origin + x p.x + y p.y + z p.z. The axes are square and of one length. */
typedef struct mote_transform {
    vec3 x, y, z, origin;
} mote_transform;

typedef struct mote_camera {
    vec4 row_x, row_y, row_z, row_w; /* as in Uniforms, from the scene's frame */
    vec3 eye, right, up, back;
    float pixels_a_unit; /* at a depth of 1 */
    float distance;      /* to the target */
    float focus, depth_of_field;
} mote_camera;

/* Degrees about z, then x, then y. */
mote_transform mote_rotation(const double degrees[3], float size);
mote_transform mote_placement_at(const mote_scene *scene, const mote_placement *placement, double time);

/* With one body and no floor, the camera frames each shape in turn, and backs away from a cloud. */
bool mote_follows_shapes(const mote_scene *scene);
mote_framing mote_framing_at(const mote_scene *scene, double time);

bool mote_camera_at(const mote_scene *scene, const mote_view *view, double time, mote_camera *out,
                    mote_error *error);

/* A picture is held by its corners. */
static inline vec3 mote_outline_point(const mote_pose *pose, int k)
{
    const float *low = pose->stats.min, *high = pose->stats.max;
    return mote_is_flat(pose) ? vec3((k & 1 ? high : low)[0], (k & 2 ? high : low)[1], low[2])
           : pose->ride       ? pose->swept[k]
                              : pose->outline[k];
}

static inline vec3 mote_turned(const mote_transform *t, vec3 p)
{
    return add(add(scale(t->x, p.x), scale(t->y, p.y)), scale(t->z, p.z));
}

#endif
