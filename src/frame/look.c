/* A body's look, as the uniforms and stages of one draw. */
#include "frame/frame.h"
#include "moment/shot.h"

#include <math.h>

#include "motion/prelude.h"

/* Of a particle: its side over the spacing, and its density. */
#define GLOW_SIDE 0.76f
#define GLOW_DENSITY 2.8f
#define SOLID_SIDE 1.12f
#define SOLID_DENSITY 6.0f
/* Sparser particles grow no larger by themselves, or they would look like balls. In longest sides. */
#define WIDEST_SPACING 0.012f
/* Neighbours this close, in pixels, are drawn as dust. */
#define DUST_SPACING 0.25f

typedef struct styling {
    const mote_frame *frame;
    const mote_options *options;
    const mote_camera *camera;
    bool solid, natural;
    float scale, widest_spacing;
    float pixels_a_unit; /* at the camera's target */
    float share;         /* of the light that this draw carries */
} styling;

static vec4 row_in_body(vec4 row, const mote_transform *t)
{
    const vec3 axis = vec3(row.x, row.y, row.z);
    return vec4(dot(axis, t->x), dot(axis, t->y), dot(axis, t->z), dot(axis, t->origin) + row.w);
}

static vec3 in_body(vec3 v, const mote_transform *t)
{
    return scale(vec3(dot(v, t->x), dot(v, t->y), dot(v, t->z)), 1 / dot(t->x, t->x));
}

static void set_projection(const styling *d, const mote_transform *t, Uniforms *u)
{
    const mote_camera *camera = d->camera;
    u->row_x = row_in_body(camera->row_x, t);
    u->row_y = row_in_body(camera->row_y, t);
    u->row_z = row_in_body(camera->row_z, t);
    u->row_w = row_in_body(camera->row_w, t);
    u->width = (float)d->frame->view->width;
    u->lines = (float)d->frame->view->height;
    u->near = 0.04f * min(camera->distance, 4);
    u->per_near = 1 / u->near;
    u->largest = u->lines;
    u->size_over_depth = d->options->perspective ? camera->pixels_a_unit : 0;
    u->size_fixed = d->options->perspective ? 0 : d->pixels_a_unit;
}

static void set_lights(const styling *d, const mote_transform *t, bool mirrored, Uniforms *u)
{
    const mote_options *scene = &d->frame->scene->options;
    const mote_camera *camera = d->camera;
    const mote_transform view = {camera->right, camera->up, camera->back, camera->eye};
    const vec3 key =
        mote_shot_axes(&(mote_shot){.azimuth = scene->light_azimuth, .elevation = scene->light_elevation}).z;
    const vec3 flip = vec3(1, mirrored ? -1 : 1, 1);
    u->eye = in_body(sub(camera->eye, t->origin), t);
    u->key_light = direction(in_body(mul(mote_turned(&view, key), flip), t));
    u->rim_light =
        direction(in_body(mul(mote_turned(&view, vec3(key.x > 0 ? -1 : 1, 0.45f, -0.2f)), flip), t));
    u->highlight = direction(add(u->key_light, direction(sub(u->eye, u->center))));
    u->lighting = (float)d->options->lighting;
    u->sparkle = (float)d->options->sparkle * (d->solid ? 0.4f : 1);
    u->back_weight = d->solid ? 1 : mix(1, 0.07f, u->lighting);
    u->hidden_weight = d->solid;
    /* On a light background, a white model has to be darker than it. */
    u->brightness =
        (float)d->options->brightness * (1 - 0.45f * ease(2 * mote_background_lightness(scene) - 0.5f));
}

static void set_end(const styling *d, const mote_pose *pose, const mote_placement *placement, End *end)
{
    const mote_options *options = d->options;
    const float spacing = pose->stats.spacing * d->scale;
    /* Discs must overlap more than pixels do to leave no gaps. */
    const float solid_side = mix(SOLID_SIDE, 1.2f * SOLID_SIDE, saturate(spacing * d->pixels_a_unit - 1.5f));
    const float usual = d->solid ? solid_side * min(spacing, 3 * d->widest_spacing)
                                 : GLOW_SIDE * min(spacing, d->widest_spacing);
    const float given = (float)options->point_size * (float)d->frame->view->height / 1080 / d->pixels_a_unit;
    const float side = (float)(options->size * mote_unless_auto(given, usual));
    /* Particles that overlap more are each fainter, so the picture is as bright at any count. */
    const float density = d->solid ? SOLID_DENSITY : GLOW_DENSITY * min(GLOW_SIDE * spacing / side, 1);
    end->size = 0.5f * side;
    end->weight *= (float)options->opacity * d->share *
                   (d->natural ? density : (float)d->frame->scene->options.exposure);
    if (placement->recolored) {
        end->color_scale = vec3(0, 0, 0);
        end->color_offset = mote_rgb(options->color.rgb[0]);
    } else if (pose->stats.flags & MOTE_MODEL_COLOR) {
        const float dark = 1 - ease(2 * mote_background_lightness(&d->frame->scene->options) - 0.5f);
        end->gain = mix(1, clamp(sqrt(0.3f / (pose->stats.luminance + 0.01f)), 1, 2.6f), dark);
        end->lift = dark * (0.003f + 0.07f * square(1 - saturate(pose->stats.luminance / 0.07f)));
    }
    if (!d->natural) {
        end->color_scale = scale(end->color_scale, (float)options->brightness);
        end->color_offset = scale(end->color_offset, (float)options->brightness);
    }
}

static mote_stage_set set_atmosphere(const styling *d, const mote_draw *draw, Uniforms *u)
{
    const mote_options *scene = &d->frame->scene->options;
    u->fog = (float)scene->fog;
    u->fog_start = d->camera->distance;
    u->mirror_fade = draw->mirrored ? 3.5f : 0;
    const bool is_floor = draw->body == d->frame->scene->body_count;
    const float radius = u->center.x - u->from.origin.x;
    u->rim_fade = is_floor && scene->floor_style == MOTE_FLOOR_STYLE_DISC ? 7 / square(radius) : 0;
    u->pointer_radius = (float)scene->pointer_radius * u->lines;
    u->focus = d->camera->focus;
    u->aperture = 0.028f * d->camera->depth_of_field * u->lines;
    u->edge_blur = 0.009f * (float)scene->edge_blur * u->lines;
    u->blur_budget = max(3.5f * square(draw->usual_size + 0.5f),
                         2 * u->lines * u->lines / (float)draw->moment.from->count);
    const bool pushed = u->pointer_radius > 0 && !is_floor &&
                        mote_pointer_samples(d->frame->view->pointer, u->width, u->lines, u->pointer);
    return (u->fog + u->mirror_fade + u->rim_fade > 0 ? MOTE_STAGE(fade) : 0) |
           (pushed ? MOTE_STAGE(push) : 0) | (u->aperture > 0 || u->edge_blur > 0 ? MOTE_STAGE(defocus) : 0);
}

static void choose_image_level(const mote_body *body, mote_draw *draw)
{
    draw->image = body->sprite;
    draw->image_level = 0;
    if (!draw->image)
        return;
    draw->sprite = MOTE_SPRITE_IMAGE;
    while (draw->image_level < 5 && (float)(MOTE_SPRITE_SIDE >> draw->image_level) > 4.5f * draw->usual_size)
        draw->image_level++;
    const vec4 mean = draw->image->texels[MOTE_SPRITE_TEXELS - 1];
    draw->moment.uniforms.sprite_mean = mean;
}

static float largest_size(const styling *d, const mote_moment *moment, float depth)
{
    const Uniforms *u = &moment->uniforms;
    float radius = 0;
    for (int i = 0; i < 2; i++) {
        const mote_pose_stats *stats = &(i ? moment->to : moment->from)->stats;
        radius = max(radius, max(length(sub(mote_vec3(stats->min), u->center)),
                                 length(sub(mote_vec3(stats->max), u->center))));
    }
    const float closest = max(depth - d->scale * (radius + 3 * u->turbulence), u->near);
    const float size = max(u->from.size, u->to.size) * (u->size_over_depth / closest + u->size_fixed);
    const float growth = moment->stages & MOTE_STAGE(grow) ? LARGEST_GROWTH : 1;
    return min(size * growth * (1 + 1.2f * u->size_variation) +
                   (moment->stages & MOTE_STAGE(defocus) ? 0.03f * u->lines : 0),
               u->largest);
}

/* Chooses how a particle marks the picture. */
static mote_stage_set set_mark(const styling *d, float depth, mote_draw *draw)
{
    Uniforms *u = &draw->moment.uniforms;
    const mote_stage_set stages = draw->moment.stages;
    const float weight = max(u->from.weight, u->to.weight), area = min(4 * square(draw->usual_size), 1);
    const float spacing = max(draw->moment.from->stats.spacing, draw->moment.to->stats.spacing);
    const bool one_size = !(stages & (MOTE_STAGE(grow) | MOTE_STAGE(vary) | MOTE_STAGE(defocus))) &&
                          !d->options->perspective && u->from.size == u->to.size;
    u->softness = (float)d->options->softness * (d->solid ? 0.3f : 1);
    u->thickness = 3 * (2 * draw->usual_size + 1) * depth / d->camera->pixels_a_unit;
    draw->stamp = 0;
    draw->usual_weight = weight * area;
    if (draw->sprite == MOTE_SPRITE_PIXEL) {
        draw->stamp =
            one_size ? (uint32_t)max(nearest(2 * min(u->from.size * u->size_fixed, u->largest)), 1) : 0;
        draw->usual_weight = weight;
        u->largest = draw->stamp ? 0.5f * (float)draw->stamp : u->largest;
        return draw->stamp ? MOTE_STAGE(stamp) : MOTE_STAGE(hard);
    }
    const mote_stage_set solid = draw->occludes ? MOTE_STAGE(solid) : 0;
    if (draw->usual_size < 0.4f && spacing * d->scale * d->camera->pixels_a_unit < DUST_SPACING * depth &&
        !(stages & (MOTE_STAGE(grow) | MOTE_STAGE(defocus))) && !draw->image) {
        draw->stamp = 1;
        return MOTE_STAGE(dust) | solid;
    }
    return MOTE_STAGE(soft) | solid;
}

void mote_apply_look(const mote_frame *frame, const mote_body *body, const mote_placement *placement,
                     double time, mote_draw *draw)
{
    const mote_scene *scene = frame->scene;
    const mote_options *options = &placement->options;
    const mote_pose_stats *first = &mote_first_pose(body)->stats;
    const vec3 extent = sub(mote_vec3(first->max), mote_vec3(first->min));
    const styling d = {
        frame,
        options,
        &draw->camera,
        options->look == MOTE_LOOK_SOLID && !draw->mirrored,
        !frame->finish.additive,
        (float)placement->scale,
        WIDEST_SPACING * (float)placement->scale * max(max(extent.x, extent.y), max(extent.z, 1)),
        draw->camera.pixels_a_unit / draw->camera.distance,
        (draw->mirrored ? 0.3f * (float)scene->options.floor_reflection : 1) / (float)frame->exposures};
    mote_transform t = mote_placement_at(scene, placement, time);
    if (draw->mirrored) {
        const vec3 flip = vec3(1, -1, 1);
        t = (mote_transform){mul(t.x, flip), mul(t.y, flip), mul(t.z, flip),
                             vec3(t.origin.x, 2 * scene->floor_level - t.origin.y, t.origin.z)};
    }
    mote_moment *moment = &draw->moment;
    Uniforms *u = &moment->uniforms;
    set_projection(&d, &t, u);
    set_lights(&d, &t, draw->mirrored, u);
    set_end(&d, moment->from, placement, &u->from);
    set_end(&d, moment->to, placement, &u->to);
    u->size_variation = (float)mote_unless_auto(options->size_variation, !isnan(options->point_size) ? 0
                                                                         : d.solid                   ? 0.2
                                                                                                     : 0.7);

    const float depth = max(dot(vec3(u->row_w.x, u->row_w.y, u->row_w.z), u->center) + u->row_w.w,
                            0.25f * d.camera->distance);
    draw->usual_size = max(u->from.size, u->to.size) * (u->size_over_depth / depth + u->size_fixed);
    draw->sprite = options->sprite;
    draw->occludes = d.solid;
    choose_image_level(body, draw);
    moment->stages |= MOTE_STAGE(paint) | MOTE_STAGE(project) | (d.natural ? MOTE_STAGE(linearize) : 0) |
                      (u->size_variation > 0 ? MOTE_STAGE(vary) : 0) | set_atmosphere(&d, draw, u);
    if (moment->effect->shades)
        moment->stages |= MOTE_EFFECT_SHADING;
    if (mote_is_lit(options))
        moment->stages |= MOTE_STAGE(surface) | MOTE_STAGE(light);
    draw->largest_size = largest_size(&d, moment, depth);
    moment->stages |= set_mark(&d, depth, draw);
}
