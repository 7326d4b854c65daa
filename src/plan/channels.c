/* An option's value to numbers that can be blended, and back. */
#include "plan/scene.h"

#include "base/words.h"
#include <math.h>
#include <string.h>

static bool is_color(mote_option_id id)
{
    return mote_option_table[id].type == MOTE_TYPE_COLOR || mote_option_table[id].type == MOTE_TYPE_COLORS;
}

vec3 mote_gradient_at(const mote_colors *colors, float along)
{
    const uint32_t last = colors->count - 1, stop = (uint32_t)(along * (float)last);
    return mix3(mote_rgb(colors->rgb[stop]), mote_rgb(colors->rgb[stop + (stop < last)]),
                along * (float)last - (float)stop);
}

void mote_channels_of(const mote_options *options, const mote_option_name *name, uint32_t channels,
                      double *out)
{
    const mote_option_id id = name->id;
    if (id == MOTE_OPTION_param) {
        const mote_param *param = mote_params_find(&options->param, mote_name_key(name->param));
        for (uint32_t i = 0; i < channels; i++)
            out[i] = !param             ? NAN
                     : param->size == 1 ? param->value[0]
                     : i < param->size  ? param->value[i]
                                        : 1;
        return;
    }
    if (!is_color(id)) {
        memcpy(out, mote_option_field(options, id), channels * sizeof *out);
        return;
    }
    const mote_colors *colors = mote_option_field(options, id);
    const uint32_t stops = channels / 3;
    const double share = *out++ = colors->count ? 1 - colors->kept : 0;
    for (uint32_t stop = 0; stop < stops; stop++, out += 3) {
        const vec3 rgb = colors->count ? mote_gradient_at(colors, (float)stop / (float)MOTE_MAX(stops - 1, 1))
                                       : vec3(0, 0, 0);
        out[0] = rgb.x * share;
        out[1] = rgb.y * share;
        out[2] = rgb.z * share;
    }
}

void mote_set_channels(mote_options *options, const mote_option_name *name, uint32_t channels,
                       const double *values)
{
    const mote_option_id id = name->id;
    if (id == MOTE_OPTION_param) {
        mote_params_put(&options->param, &(mote_param){mote_name_key(name->param),
                                                       4,
                                                       {(float)values[0], (float)values[1], (float)values[2],
                                                        (float)values[3]}});
        return;
    }
    const mote_option *option = &mote_option_table[id];
    if (!is_color(id)) {
        /* An easing may overshoot, but not out of the option's range. */
        double *field = mote_option_field(options, id);
        for (uint32_t i = 0; i < channels; i++)
            field[i] = isnan(values[i]) ? field[i] : MOTE_CLAMP(values[i], option->low, option->high);
        return;
    }
    mote_colors *colors = mote_option_field(options, id);
    const double share = *values++;
    *colors = (mote_colors){0};
    if (share < 1e-6)
        return;
    colors->kept = (float)MOTE_MAX(1 - share, 0);
    for (; colors->count < channels / 3; values += 3)
        colors->rgb[colors->count++] = mote_pack_rgb(
            scale(vec3((float)values[0], (float)values[1], (float)values[2]), (float)(1 / share)));
}
