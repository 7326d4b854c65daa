/* Colours laid over a pose's own at the time of drawing. */
#include "moment/moment.h"

#include "motion/prelude.h"

_Static_assert((int)LONGEST_GRADIENT == (int)MOTE_MOST_COLORS, "a stop for each colour");

mote_paint mote_paint_for(const mote_placement *placement, mote_paint paint)
{
    if (paint.is_own && !placement->recolored)
        return paint;
    paint.is_baked &=
        mote_same_colors(&paint.colors, &placement->options.color) && !placement->color_is_keyed;
    paint.colors = placement->options.color;
    return paint;
}

static GradientAxis axis_over(const mote_pose *pose, int direction, float last_stop)
{
    const vec3 low = mote_vec3(pose->stats.min), high = mote_vec3(pose->stats.max);
    const vec3 extent = add(sub(high, low), vec3(1e-9f, 1e-9f, 1e-9f));
    const bool radial = direction == MOTE_GRADIENT_RADIAL;
    return (GradientAxis){.center = mix3(low, high, 0.5f),
                          .direction = scale(vec3((direction == MOTE_GRADIENT_X) / extent.x,
                                                  (direction == MOTE_GRADIENT_Y) / extent.y,
                                                  (direction == MOTE_GRADIENT_Z) / extent.z),
                                             last_stop),
                          .start = radial ? 0 : 0.5f * last_stop,
                          .per_radius = radial ? 2 * last_stop / max(max(extent.x, extent.y), extent.z) : 0};
}

static mote_stage_set paint_end(const mote_pose *pose, const mote_paint *paint, End *end, Gradient *gradient)
{
    const mote_colors *colors = &paint->colors;
    if (!colors->count || paint->is_baked || paint->is_hidden)
        return 0;
    const float share = 1 - colors->kept;
    end->color_scale = scale(end->color_scale, colors->kept);
    end->color_offset = scale(end->color_offset, colors->kept);
    if (colors->count == 1) {
        end->color_offset = add(end->color_offset, scale(mote_rgb(colors->rgb[0]), share));
        return 0;
    }
    gradient->axis = axis_over(pose, paint->gradient, (float)(colors->count - 1));
    for (uint32_t stop = 0; stop < colors->count; stop++) {
        const vec3 change = scale(
            sub(mote_rgb(colors->rgb[stop]), stop ? mote_rgb(colors->rgb[stop - 1]) : vec3(0, 0, 0)), share);
        gradient->stops[stop] = vec4(change.x, change.y, change.z, 0);
    }
    return MOTE_STAGE(add_gradients) | (colors->count > SHORT_GRADIENT ? MOTE_STAGE(add_long_gradients) : 0);
}

void mote_moment_paint(mote_moment *moment, mote_paint from, mote_paint to)
{
    Uniforms *u = &moment->uniforms;
    const bool reversed = moment->pace < 0;
    moment->painting = paint_end(moment->from, reversed ? &to : &from, &u->from, &u->from_gradient) |
                       paint_end(moment->to, reversed ? &from : &to, &u->to, &u->to_gradient);
    u->from_gradient.axis.first_weight = u->to_gradient.axis.last_weight = 1;
}

void mote_moment_fade(mote_moment *moment, float share)
{
    Uniforms *u = &moment->uniforms;
    u->from.color_scale = u->to.color_scale = mix3(u->from.color_scale, u->to.color_scale, share);
    u->from.color_offset = u->to.color_offset = mix3(u->from.color_offset, u->to.color_offset, share);
    u->from_gradient.axis.first_weight = 1 - share;
    u->to_gradient.axis.first_weight = share;
}
