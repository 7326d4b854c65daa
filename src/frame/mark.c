/* How a draw's particles mark the picture: as dots, soft spots, hard squares or images. */
#include "frame/look.h"

#include "motion/prelude.h"

/* Neighbours this close, in pixels, are drawn as dust. */
#define DUST_SPACING 0.25f

static void choose_image_level(const mote_body *body, mote_draw *draw)
{
    draw->image = body->sprite;
    draw->image_level = 0;
    if (!draw->image)
        return;
    draw->sprite = MOTE_SPRITE_IMAGE;
    while (draw->image_level < 5 && (float)(MOTE_SPRITE_SIDE >> draw->image_level) > 4.5f * draw->usual_size)
        draw->image_level++;
    draw->moment.uniforms.sprite_mean = draw->image->texels[MOTE_SPRITE_TEXELS - 1];
}

static float largest_growth(const mote_moment *moment)
{
    const vec3 life = moment->uniforms.life.size;
    return (moment->effect->shades ? LARGEST_GROWTH : 1) * max(max(life.x, life.y), max(life.z, 1));
}

static float largest_size(const mote_styling *s, const mote_moment *moment)
{
    const Uniforms *u = &moment->uniforms;
    float radius = 0;
    for (int i = 0; i < 2; i++) {
        const mote_pose_stats *stats = &(i ? moment->to : moment->from)->stats;
        radius = max(radius, max(length(sub(mote_vec3(stats->min), u->center)),
                                 length(sub(mote_vec3(stats->max), u->center))));
    }
    const float closest = max(s->depth - length(s->transform.x) * (radius + 3 * u->turbulence), u->near);
    const float size = max(u->from.size, u->to.size) * (u->size_over_depth / closest + u->size_fixed);
    return min(max(size * largest_growth(moment) * (1 + 1.2f * u->size_variation), u->glint_size) +
                   (moment->stages & MOTE_STAGE(defocus) ? 0.03f * u->picture_height : 0),
               u->largest);
}

static mote_stage_set set_hard_mark(const mote_styling *s, mote_draw *draw)
{
    Uniforms *u = &draw->moment.uniforms;
    const mote_stage_set resizing =
        MOTE_STAGE(grow) | MOTE_STAGE(vary) | MOTE_STAGE(defocus) | MOTE_STAGE(loosen);
    const bool one_size =
        !(draw->moment.stages & resizing) && !s->options->perspective && u->from.size == u->to.size;
    if (!one_size)
        return MOTE_STAGE(hard);
    draw->point_side = (uint32_t)max(nearest(2 * min(u->from.size * u->size_fixed, u->largest)), 1);
    u->largest = 0.5f * (float)draw->point_side;
    return MOTE_STAGE(fixed_size);
}

mote_stage_set mote_set_mark(const mote_styling *s, mote_draw *draw)
{
    Uniforms *u = &draw->moment.uniforms;
    const mote_moment *moment = &draw->moment;
    draw->sprite = s->options->sprite;
    draw->occludes = s->look == MOTE_LOOK_SOLID;
    draw->point_side = 0;
    draw->trails = draw->sheds && s->options->trail_style == MOTE_TRAIL_STYLE_STREAKS;
    draw->largest_size = largest_size(s, moment);
    draw->usual_weight = max(u->from.weight, u->to.weight);
    draw->has_beads = moment->stages & MOTE_STAGE(light_matter) && draw->largest_size > SMALLEST_BEAD;
    choose_image_level(s->body, draw);
    u->softness = (float)s->options->softness * (s->look == MOTE_LOOK_GLOW ? 1 : 0.3f);
    u->smallest_disc = s->look == MOTE_LOOK_MATTER ? SMALLEST_BEAD : 1;
    u->thickness = 3 * (2 * draw->usual_size + 1) * s->depth / s->camera->pixels_a_unit;
    if (draw->sprite == MOTE_SPRITE_PIXEL)
        return set_hard_mark(s, draw);

    draw->usual_weight *= min(4 * square(draw->usual_size), 1);
    const float spacing =
        max(mote_drawn_spacing(s->body, moment->from), mote_drawn_spacing(s->body, moment->to)) *
        length(s->transform.x);
    const bool is_dust = draw->usual_size * largest_growth(moment) < 0.4f &&
                         spacing * s->camera->pixels_a_unit < DUST_SPACING * s->depth &&
                         !(moment->stages & MOTE_STAGE(defocus)) && !draw->image && !draw->trails;
    const mote_stage_set solid = draw->occludes ? MOTE_STAGE(solid) : 0;
    draw->point_side = is_dust;
    if (is_dust)
        return MOTE_STAGE(dust) | solid;
    const bool streaks =
        (s->frame->scene->options.motion_blur > 0 || draw->trails) && draw->sprite == MOTE_SPRITE_ROUND;
    return MOTE_STAGE(soft) | solid | (streaks ? MOTE_STAGE(streak) : 0) |
           (draw->sprite == MOTE_SPRITE_FLAKE ? MOTE_STAGE(tumble) : 0);
}
