/* A body's look, as the uniforms and stages of one draw. */
#include "frame/look.h"

#include <math.h>

#include "motion/prelude.h"

/* Of a particle: its side over the spacing, and its density. */
#define GLOW_SIDE 0.76f
#define GLOW_DENSITY 2.8f
#define CLOSED_SIDE 1.75f
#define CLOSED_DENSITY 4.0f
#define LOOSE_SIDE 0.82f
#define LOOSE_DENSITY 1.8f
#define DUST_AREA 1.3f
#define SOLID_DENSITY 6.0f
/* Sparser particles grow no larger by themselves, or they would look like balls. In longest sides. */
#define WIDEST_SPACING 0.012f
#define WIDEST_CLOSED_SPACING 0.036f

/* A shape that is not fitted may be of any size. */
static float longest_side(const mote_body *body)
{
    const mote_pose_stats *first = &mote_first_pose(body)->stats;
    const vec3 extent = sub(mote_vec3(first->max), mote_vec3(first->min));
    return max(max(extent.x, extent.y), max(extent.z, 1));
}

float mote_drawn_spacing(const mote_body *body, const mote_pose *pose)
{
    return pose->stats.spacing / sqrt((float)mote_generations(mote_first_pose(body)));
}

static float spacing_up_to(const mote_body *body, const mote_placement *placement, float spacing,
                           float widest)
{
    return (float)placement->scale * min(spacing, widest * longest_side(body));
}

float mote_closed_spacing(const mote_body *body, const mote_placement *placement, const mote_pose *pose)
{
    return spacing_up_to(body, placement, mote_drawn_spacing(body, pose), WIDEST_CLOSED_SPACING);
}

static void set_projection(const mote_styling *s, Uniforms *u)
{
    const mote_camera *camera = s->camera;
    u->row_x = mote_row_in_body(camera->row_x, &s->transform);
    u->row_y = mote_row_in_body(camera->row_y, &s->transform);
    u->row_z = mote_row_in_body(camera->row_z, &s->transform);
    u->row_w = mote_row_in_body(camera->row_w, &s->transform);
    u->picture_width = (float)s->frame->view->width;
    u->picture_height = (float)s->frame->view->height;
    u->near = 0.04f * min(camera->distance, 4);
    u->per_near = 1 / u->near;
    u->largest = u->picture_height;
    u->size_over_depth = s->options->perspective ? camera->pixels_a_unit : 0;
    u->size_fixed = s->options->perspective ? 0 : s->pixels_a_unit;
}

static float side_of(const mote_styling *s, float usual)
{
    const float given =
        (float)s->options->point_size * (float)s->frame->view->height / 1080 / s->pixels_a_unit;
    return (float)(s->options->size * mote_unless_auto(given, usual));
}

static void set_glowing_end(const mote_styling *s, const mote_pose *pose, End *end)
{
    const mote_options *scene = &s->frame->scene->options;
    /* Finer in the air, where a cloud of full-sized particles would be a wall. */
    const float spacing = mote_drawn_spacing(s->body, pose) * mix(1, 0.6f, saturate(2 * pose->stats.air - 1));
    const float side = side_of(s, GLOW_SIDE * spacing_up_to(s->body, s->placement, spacing, WIDEST_SPACING));
    end->size = 0.5f * side;
    if (scene->blend == MOTE_BLEND_ADDITIVE) {
        end->weight *= (float)scene->exposure;
        end->color_scale = scale(end->color_scale, (float)s->options->brightness);
        end->color_offset = scale(end->color_offset, (float)s->options->brightness);
        return;
    }
    /* Particles that overlap more are each fainter, so the picture is as bright at any count. */
    end->weight *= GLOW_DENSITY * min(GLOW_SIDE * spacing * (float)s->placement->scale / side, 1);
    if (pose->stats.flags & MOTE_MODEL_COLOR) {
        const float unpainted = end->color_scale.x / mote_pose_end(pose).color_scale.x;
        const float dark = unpainted * (1 - ease(2 * mote_background_lightness(scene) - 0.5f));
        end->gain = mix(1, clamp(sqrt(0.3f / (pose->stats.luminance + 0.01f)), 1, 2.6f), dark);
        end->lift = dark * (0.003f + 0.07f * square(1 - saturate(pose->stats.luminance / 0.07f)));
    }
}

static void set_end(const mote_styling *s, const mote_pose *pose, float share, End *end)
{
    end->weight *= (float)s->options->opacity * share;
    if (s->look == MOTE_LOOK_GLOW) {
        set_glowing_end(s, pose, end);
        return;
    }
    end->size = 0.5f * side_of(s, CLOSED_SIDE * mote_closed_spacing(s->body, s->placement, pose));
    end->weight *= s->look == MOTE_LOOK_SOLID ? SOLID_DENSITY : CLOSED_DENSITY;
    /* The widest gaps between beads need a little more to close them. */
    if (isnan(s->options->point_size)) {
        /* Children are less even than stored particles, which matters once each is a pixel wide. */
        if (mote_first_pose(s->body)->stats.drawn)
            end->size *= 1 + 0.2f * saturate(4 * end->size * s->pixels_a_unit - 1);
        end->size *= 1 + 0.14f * saturate(5 * (end->size * s->pixels_a_unit - SMALLEST_BEAD) + 0.5f);
    }
    end->weight *= pose->is_cloud ? 0.22f : 1;
    end->air = pose->is_cloud ? 1 : pose->stats.air;
    /* Dust is as thick from a thin logo as it can be without swelling, and no wall from a large model. */
    const float area = square(pose->stats.spacing) * (float)pose->count / square(longest_side(s->body));
    const float loose = mote_drawn_spacing(s->body, pose) * clamp(sqrt(sqrt(DUST_AREA / area)), 0.75f, 1.9f);
    const float loose_side = LOOSE_SIDE * spacing_up_to(s->body, s->placement, loose, WIDEST_SPACING);
    end->air_size = s->look == MOTE_LOOK_SOLID ? 0.65f * end->size : 0.5f * side_of(s, loose_side);
    end->air_size = isnan(s->options->point_size) ? end->air_size : end->size;
    end->bare = pose->is_bare;
    /* A photographer would give a dark product more light. */
    if (pose->stats.flags & MOTE_MODEL_COLOR && !mote_is_flat(mote_first_pose(s->body)) &&
        !mote_is_flat(pose))
        end->gain = mix(1, clamp(sqrt(0.2f / (pose->stats.luminance + 0.01f)), 1, 1.8f),
                        (float)s->options->lighting * 31 * end->color_scale.x);
}

static mote_stage_set set_sizes(const mote_styling *s, mote_draw *draw)
{
    mote_moment *moment = &draw->moment;
    Uniforms *u = &moment->uniforms;
    const bool is_given = !isnan(s->options->point_size), is_solid = s->look == MOTE_LOOK_SOLID;
    u->size_variation = (float)mote_unless_auto(s->options->size_variation, is_given   ? 0
                                                                            : is_solid ? 0.2
                                                                                       : 0.7);
    draw->usual_size = max(u->from.size, u->to.size) * (u->size_over_depth / s->depth + u->size_fixed);
    if (s->look == MOTE_LOOK_GLOW)
        return u->size_variation > 0 ? MOTE_STAGE(vary) : 0;
    /* Where many share a pixel they leave no gaps, and less density makes for a smoother outline. */
    const float thinning = is_solid ? 1 : mix(0.72f, 1, saturate(2.2f * draw->usual_size - 0.3f));
    u->from.weight *= thinning;
    u->to.weight *= thinning;
    u->air_weight = is_solid ? 1 : LOOSE_DENSITY / (CLOSED_DENSITY * thinning);
    /* Uneven sizes would leave holes in a surface, so unless they are asked for they are only for dust. */
    const bool is_asked = !isnan(s->options->size_variation);
    return MOTE_STAGE(loosen) | (u->size_variation == 0 ? 0
                                 : is_asked             ? MOTE_STAGE(vary)
                                                        : MOTE_STAGE(vary_dust));
}

static mote_stage_set set_atmosphere(const mote_styling *s, mote_draw *draw)
{
    const mote_options *scene = &s->frame->scene->options;
    Uniforms *u = &draw->moment.uniforms;
    u->fog = (float)scene->fog;
    u->fog_start = s->camera->distance;
    u->mirror_fade = draw->mirrored ? 3.5f : 0;
    const bool is_floor = draw->body == s->frame->scene->body_count;
    const float radius = u->center.x - u->from.origin.x;
    u->rim_fade = is_floor && scene->floor_style == MOTE_FLOOR_STYLE_DISC ? 7 / square(radius) : 0;
    u->focus = s->camera->focus;
    u->aperture = 0.028f * s->camera->depth_of_field * u->picture_height;
    u->edge_blur = 0.009f * (float)scene->edge_blur * u->picture_height;
    u->blur_budget = max(3.5f * square(draw->usual_size + 0.5f),
                         2 * square(u->picture_height) / (float)mote_drawn_count(mote_first_pose(s->body)));
    return (u->fog + u->mirror_fade + u->rim_fade > 0 ? MOTE_STAGE(fade) : 0) |
           (is_floor ? 0 : mote_set_pointer(s, u)) |
           (u->aperture > 0 || u->edge_blur > 0 ? MOTE_STAGE(defocus) : 0);
}

static mote_stage_set coloring_stages(const mote_styling *s, const mote_moment *moment)
{
    const bool is_picture = mote_is_flat(moment->from) || mote_is_flat(moment->to);
    const bool is_exact = s->look != MOTE_LOOK_GLOW && is_picture && moment->from->details &&
                          moment->to->details && !(moment->painting & MOTE_FILM_STAGES);
    const Life *life = &moment->uniforms.life;
    const bool grows = life->size.x != 1 || life->size.y != 1 || life->size.z != 1;
    const mote_stage_set living = MOTE_STAGE(before_shade) | MOTE_STAGE(after_shade) | MOTE_STAGE(live) |
                                  MOTE_STAGE(emit) | MOTE_STAGE(shine) | (grows ? MOTE_STAGE(grow) : 0);
    return MOTE_STAGE(paint) | moment->painting | (moment->lives ? living : 0) |
           (is_exact ? MOTE_STAGE(exact_color) : 0) | (moment->effect->shades ? MOTE_EFFECT_SHADING : 0) |
           (s->frame->resolve == AS_ADDED ? 0 : MOTE_STAGE(linearize));
}

static void brighten_gradients(float brightness, Uniforms *u)
{
    for (int stop = 0; stop < LONGEST_GRADIENT; stop++) {
        u->from_gradient.stops[stop] = scale4(u->from_gradient.stops[stop], brightness);
        u->to_gradient.stops[stop] = scale4(u->to_gradient.stops[stop], brightness);
    }
}

mote_transform mote_drawn_transform(const mote_scene *scene, const mote_placement *placement, double time,
                                    bool mirrored)
{
    const mote_transform t = mote_placement_at(scene, placement, time);
    const vec3 flip = vec3(1, -1, 1);
    return !mirrored ? t
                     : (mote_transform){mul(t.x, flip), mul(t.y, flip), mul(t.z, flip),
                                        vec3(t.origin.x, 2 * scene->floor_level - t.origin.y, t.origin.z)};
}

void mote_apply_look(const mote_frame *frame, const mote_body *body, const mote_placement *placement,
                     double time, mote_draw *draw)
{
    const mote_scene *scene = frame->scene;
    mote_styling s = {.frame = frame,
                      .body = body,
                      .placement = placement,
                      .options = &placement->options,
                      .camera = &draw->camera,
                      .transform = mote_drawn_transform(scene, placement, time, draw->mirrored),
                      .look = draw->mirrored ? MOTE_LOOK_GLOW : mote_look_of(scene, &placement->options),
                      .pixels_a_unit = draw->camera.pixels_a_unit / draw->camera.distance};
    mote_moment *moment = &draw->moment;
    Uniforms *u = &moment->uniforms;
    set_projection(&s, u);
    s.depth = max(dot(vec3(u->row_w.x, u->row_w.y, u->row_w.z), u->center) + u->row_w.w,
                  0.25f * s.camera->distance);
    const float share =
        (draw->mirrored ? 0.3f * (float)scene->options.floor_reflection : 1) / (float)frame->exposures;
    if (draw->body == scene->body_count)
        u->from.color_offset = u->to.color_offset = mote_rgb(scene->options.floor_color.rgb[0]);
    set_end(&s, moment->from, share, &u->from);
    set_end(&s, moment->to, share, &u->to);
    if (frame->resolve == AS_ADDED)
        brighten_gradients((float)s.options->brightness, u);
    moment->stages |= MOTE_STAGE(project) | coloring_stages(&s, moment) | set_sizes(&s, draw);
    moment->stages |= mote_set_lights(&s, draw) | mote_place_in_maps(&s, draw) | set_atmosphere(&s, draw);
    moment->stages |= mote_yield_to_models(&s, draw);
    moment->stages |= mote_set_mark(&s, draw);
}
