/* The lamps, which turn with the camera, and the stages that light a draw. */
#include "frame/look.h"
#include "moment/shot.h"

#include "motion/prelude.h"

/* About this many glint of 200k, and twice as many of sixteen times that. They are this wide in a picture
 * 1080 pixels high. */
#define GLINTING 2200.0
#define GLINT_PIXELS 1.5f

static vec3 in_body(vec3 v, const mote_transform *t)
{
    return scale(vec3(dot(v, t->x), dot(v, t->y), dot(v, t->z)), 1 / dot(t->x, t->x));
}

static vec3 in_scene(const mote_camera *camera, vec3 v)
{
    return mote_turned(&(mote_transform){camera->right, camera->up, camera->back, camera->eye}, v);
}

vec3 mote_key_light(const mote_options *scene, const mote_camera *camera)
{
    const mote_shot shot = {.azimuth = scene->light_azimuth, .elevation = scene->light_elevation};
    return in_scene(camera, mote_shot_axes(&shot).z);
}

static void set_directions(const mote_styling *s, bool mirrored, Uniforms *u)
{
    const mote_transform *t = &s->transform;
    const vec3 key = mote_key_light(&s->frame->scene->options, s->camera),
               flip = vec3(1, mirrored ? -1 : 1, 1);
    const vec3 rim = in_scene(s->camera, vec3(dot(key, s->camera->right) > 0 ? -1 : 1, 0.45f, -0.2f));
    u->eye = in_body(sub(s->camera->eye, t->origin), t);
    u->key_light = direction(in_body(mul(key, flip), t));
    u->rim_light = direction(in_body(mul(rim, flip), t));
    u->sky = direction(in_body(vec3(0, flip.y, 0), t));
    u->highlight = direction(add(u->key_light, direction(sub(u->eye, u->center))));
}

static mote_stage_set light_matter(const mote_body *body, mote_draw *draw)
{
    Uniforms *u = &draw->moment.uniforms;
    const double count = (double)mote_drawn_count(mote_first_pose(body));
    u->glinting =
        (uint32_t)(4294967296.0 * MOTE_MIN(GLINTING * sqrt(sqrt((float)count / 2e5f)) / count, 0.02));
    u->glint_size = 0.5f * GLINT_PIXELS * u->picture_height / 1080;
    return MOTE_STAGE(light_matter) | (u->sparkle > 0 ? MOTE_STAGE(glint) : 0) |
           (u->shadow * u->lighting > 0
                ? MOTE_STAGE(find_in_light) | MOTE_STAGE(read_light_map) | MOTE_STAGE(shadow)
                : MOTE_STAGE(unshadowed));
}

mote_stage_set mote_set_lights(const mote_styling *s, mote_draw *draw)
{
    Uniforms *u = &draw->moment.uniforms;
    set_directions(s, draw->mirrored, u);
    u->shadow = s->frame->maps.regions[LIGHT_MAP].height > 0 ? (float)s->frame->scene->options.shadow : 0;
    u->lighting = (float)s->options->lighting;
    u->sparkle = (float)s->options->sparkle * (s->look == MOTE_LOOK_SOLID ? 0.4f : 1);
    u->brightness = (float)s->options->brightness;
    /* On a light background, a white glow has to be darker than it. */
    if (s->look == MOTE_LOOK_GLOW)
        u->brightness *= 1 - 0.45f * ease(2 * mote_background_lightness(&s->frame->scene->options) - 0.5f);
    if (!mote_is_lit(s->options))
        return 0;
    return MOTE_STAGE(surface) |
           (s->look == MOTE_LOOK_GLOW ? MOTE_STAGE(light) : light_matter(s->body, draw));
}
