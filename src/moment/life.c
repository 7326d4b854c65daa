/* A step's options for a particle's life, as uniforms. */
#include "moment/life.h"

#include "motion/prelude.h"

static vec3 vec3_of(const double v[3])
{
    return vec3((float)v[0], (float)v[1], (float)v[2]);
}

static bool is_all(vec3 values, float value)
{
    return values.x == value && values.y == value && values.z == value;
}

bool mote_set_life(const mote_options *options, mote_ending ending, Life *life)
{
    const mote_colors *colors = &options->life_color;
    *life =
        (Life){.size = vec3_of(options->life_size),
               .opacity = vec3_of(options->life_opacity),
               .glow = vec3_of(options->life_glow),
               .edge = scale(decoded(mote_rgb(options->edge_color.rgb[0])), 4 * (float)options->edge_glow),
               .colored = colors->count > 0,
               .color_steps = (float)colors->count - 1,
               .lands = ending != MOTE_ENDS_GONE,
               .keeps_color = ending != MOTE_ENDS_SHAPED};
    for (uint32_t i = 0; i < colors->count; i++) {
        const vec3 change = sub(mote_rgb(colors->rgb[i]), mote_rgb(i ? colors->rgb[i - 1] : 0));
        life->colors[i] = vec4(change.x, change.y, change.z, 0);
    }
    return colors->count || options->edge_glow > 0 || !is_all(life->size, 1) || !is_all(life->opacity, 1) ||
           !is_all(life->glow, 0);
}
