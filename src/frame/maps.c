/* How fine the three maps are, where they lie, and which particles mark them. Nothing here changes from one
 * step to the next, so shadows never jump. */
#include "frame/look.h"
#include "pose/order.h"

#include <math.h>

#include "motion/prelude.h"

/* Casters grow as the root of the count: 49k for 200k particles, and 1.1M for 100M. */
#define CASTERS_A_ROOT 110.0
/* In radii of the scene. */
#define SPAN 1.3f
#define VIEW_DEPTHS 8.0f
#define LIGHT_DEPTHS 4.0f
enum { FEWEST_TEXELS_A_SPAN = 24, MOST_TEXELS_A_SPAN = 248, MOST_VIEW_CELLS_HIGH = 540 };

/* Between the particles of one generation, from which the casters are taken. */
static float widest_spacing(const mote_body *body, const mote_placement *placement)
{
    const float generations = (float)mote_generations(mote_first_pose(body));
    float widest = body->interruption.to ? mote_closed_spacing(body, placement, body->interruption.home) : 0;
    for (const mote_recipe *recipe = body->recipes; recipe; recipe = recipe->next)
        widest = max(widest, mote_closed_spacing(body, placement, recipe->pose));
    return widest * sqrt(generations);
}

/* Within a block, the stored order spreads any run of particles evenly, so every block gives one. */
static uint32_t caster_stride(const mote_frame *frame, const mote_body *body, float spacing)
{
    const uint32_t block = 1U << mote_order_of(mote_first_pose(body)->count, false).block_shift;
    uint32_t stride = 1;
    while (CASTER_RUN * stride < block && 1.4f * (float)stride * square(spacing) < frame->caster_area)
        stride *= 2;
    return stride;
}

static bool is_matter(const mote_scene *scene, const mote_body *body)
{
    return mote_look_of(scene, &body->options) != MOTE_LOOK_GLOW;
}

/* Returns whether anything has a shadow on the floor: pictures hang in the air, unless they fall. */
static bool choose_casters(mote_frame *frame)
{
    const mote_scene *scene = frame->scene;
    const mote_body *const end = scene->bodies + scene->body_count;
    double count = 0, area = 0;
    bool stands = false;
    for (const mote_body *body = scene->bodies; body < end; body++)
        for (uint32_t i = 0; i < body->placement_count && is_matter(scene, body); i++) {
            count += (double)mote_drawn_count(mote_first_pose(body));
            area += (double)mote_first_pose(body)->count * square(widest_spacing(body, &body->placements[i]));
            stands |= body->grounded || body->interruption.to;
            for (const mote_recipe *recipe = body->recipes; recipe; recipe = recipe->next)
                stands |= !recipe->source && !mote_is_flat(recipe->pose);
        }
    frame->caster_area =
        (float)(area / (CASTERS_A_ROOT * scene->options.shadow_detail * sqrt((float)count + 1)));
    for (const mote_body *body = scene->bodies; body < end; body++)
        for (uint32_t i = 0; i < body->placement_count && is_matter(scene, body); i++) {
            const float spacing = widest_spacing(body, &body->placements[i]);
            frame->cell = max(frame->cell, spacing * sqrt((float)caster_stride(frame, body, spacing)));
        }
    return stands;
}

static float middle_depth(const mote_scene *scene, const mote_camera *camera)
{
    const vec4 row = camera->row_w;
    return max(dot(vec3(row.x, row.y, row.z), scene->middle) + row.w, 0.25f * camera->distance);
}

static float view_texels(uint32_t pixels, float cells_a_pixel)
{
    return ceilf(0.5f * (float)pixels * cells_a_pixel + VIEW_MAP_OVERHANG) + 2 * MAP_BORDER;
}

static vec3 on_floor(vec4 row, vec3 middle, float span)
{
    return vec3(row.x * span, row.z * span, dot(vec3(row.x, row.y, row.z), middle) + row.w);
}

/* The camera takes the floor to the picture by a 3x3 matrix, and this is its inverse. */
static Ground plan_ground(const mote_frame *frame, const mote_camera *camera)
{
    const mote_scene *scene = frame->scene;
    const mote_options *options = &scene->options;
    const vec3 middle = vec3(scene->middle.x, scene->floor_level, scene->middle.z);
    const float span = SPAN * scene->radius;
    const vec3 x = on_floor(camera->row_x, middle, span), y = on_floor(camera->row_y, middle, span),
               w = on_floor(camera->row_w, middle, span);
    const vec3 a = cross(y, w), b = cross(w, x), c = cross(x, y);
    const float determinant = dot(x, a);
    if (camera->eye.y <= scene->floor_level || determinant == 0)
        return (Ground){0};
    const float radius = 0.5f * (float)mote_unless_auto(options->floor_size, 4 * span) / span;
    const MapRegion region = frame->maps.regions[FLOOR_MAP];
    return (Ground){.row_x = scale(vec3(a.x, b.x, c.x), 1 / determinant),
                    .row_z = scale(vec3(a.y, b.y, c.y), 1 / determinant),
                    .row_w = scale(vec3(a.z, b.z, c.z), 1 / determinant),
                    .shadow = (float)options->floor_shadow,
                    .pool_spread = options->floor_style == MOTE_FLOOR_STYLE_POOL ? 1 / square(radius) : 0,
                    .pool = decoded(mote_rgb(options->floor_color.rgb[0])),
                    .map_top = region.top,
                    .map_width = region.width,
                    .map_height = region.height,
                    .picture_size = vec2((float)frame->view->width, (float)frame->view->height)};
}

void mote_plan_maps(mote_frame *frame, const mote_camera *camera)
{
    const mote_scene *scene = frame->scene;
    const mote_view *view = frame->view;
    const bool has_ground = choose_casters(frame) && (scene->options.floor_shadow > 0 ||
                                                      scene->options.floor_style == MOTE_FLOOR_STYLE_POOL);
    const float pixels_a_unit = camera->pixels_a_unit / middle_depth(scene, camera);
    const float finest = max((float)view->height / MOST_VIEW_CELLS_HIGH, 2);
    const float cell_pixels = max(1.15f * frame->cell * pixels_a_unit, finest);
    frame->cell = max(frame->cell, 1e-4f * scene->radius);
    const float texels =
        clamp(SPAN * scene->radius / (2 * frame->cell), FEWEST_TEXELS_A_SPAN, MOST_TEXELS_A_SPAN);
    const float side = 2 * (ceilf(texels) + MAP_BORDER), shaded = scene->options.shadow > 0 ? side : 0;
    Maps *maps = &frame->maps;
    maps->cells_a_pixel = 1 / cell_pixels;
    maps->view_cell =
        clamp(cell_pixels / pixels_a_unit * NEAREST_DEPTH / (VIEW_DEPTHS * scene->radius), 2, 200);
    maps->regions[VIEW_MAP] = (MapRegion){0, view_texels(view->width, maps->cells_a_pixel),
                                          view_texels(view->height, maps->cells_a_pixel)};
    maps->regions[LIGHT_MAP] = (MapRegion){maps->regions[VIEW_MAP].height, side, shaded};
    maps->regions[FLOOR_MAP] =
        (MapRegion){maps->regions[VIEW_MAP].height + shaded, side, has_ground ? side : 0};
    if (has_ground)
        frame->finish.ground = plan_ground(frame, camera);
}

/* Measures along `axis` from `origin`, in units of `unit`. */
static vec4 ruler(const mote_styling *s, vec3 axis, vec3 origin, float unit)
{
    const vec3 scaled = scale(axis, 1 / unit);
    return mote_row_in_body(vec4(scaled.x, scaled.y, scaled.z, -dot(scaled, origin)), &s->transform);
}

static void set_rows(const mote_styling *s, Uniforms *u)
{
    const mote_scene *scene = s->frame->scene;
    const float span = SPAN * scene->radius;
    const vec3 key = mote_key_light(&scene->options, s->camera);
    const vec3 across = direction(add(cross(s->camera->up, key), scale(s->camera->right, 1e-3f)));
    u->nearness_row = ruler(s, s->camera->back, scene->middle, VIEW_DEPTHS * scene->radius / NEAREST_DEPTH);
    u->nearness_row.w += NEAREST_DEPTH / 2;
    u->light_x = ruler(s, across, scene->middle, span);
    u->light_y = ruler(s, cross(key, across), scene->middle, span);
    u->light_z = ruler(s, key, scene->middle, -LIGHT_DEPTHS / 2 * scene->radius);
    u->floor_x = ruler(s, vec3(1, 0, 0), scene->middle, span);
    u->floor_z = ruler(s, vec3(0, 0, 1), scene->middle, span);
    u->floor_height = ruler(s, vec3(0, 1, 0), vec3(0, scene->floor_level, 0), span);
    /* From higher up than the key, or the shadow would run out of the picture. */
    u->floor_lean = vec2(-0.62f * key.x, -0.62f * key.z);
    u->light_cell = span / (2 * texels_a_span(u->maps.regions[LIGHT_MAP]) * length(s->transform.x));
    u->spans_a_size = 1 / (span * (u->size_over_depth / s->depth + u->size_fixed));
}

mote_stage_set mote_place_in_maps(const mote_styling *s, mote_draw *draw)
{
    Uniforms *u = &draw->moment.uniforms;
    draw->caster_stride = 0;
    if (s->frame->resolve != AS_MATTER)
        return 0;
    if (draw->mirrored)
        return MOTE_STAGE(lie_behind);
    u->maps = s->frame->maps;
    set_rows(s, u);
    const mote_stage_set hidden =
        MOTE_STAGE(measure) | MOTE_STAGE(find_in_view) | MOTE_STAGE(read_view_map) | MOTE_STAGE(hide);
    if (s->look == MOTE_LOOK_GLOW)
        return hidden;
    /* The shadow of a picture's trail would look like stains on it. */
    if (!draw->sheds || !mote_is_flat(draw->moment.from))
        draw->caster_stride = caster_stride(s->frame, s->body, widest_spacing(s->body, s->placement));
    u->caster_cover = 5.6f * (float)draw->caster_stride * (float)mote_generations(mote_first_pose(s->body));
    u->from.floor_shadow = mote_is_flat(draw->moment.from) && !s->body->grounded ? 0 : 0.8f;
    u->to.floor_shadow = mote_is_flat(draw->moment.to) && !s->body->grounded ? 0 : 0.8f;
    return hidden | (mote_is_lit(s->options) ? MOTE_STAGE(face) : 0);
}
