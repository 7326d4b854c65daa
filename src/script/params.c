/* param.NAME: the values of the uniforms in users' effects. */
#include "base/error.h"
#include "script/options.h"
#include <math.h>

static bool parse_numbers(const char *text, mote_param *out)
{
    double numbers[4];
    out->size = (uint32_t)mote_read_numbers(text, numbers, 4);
    for (uint32_t i = 0; i < out->size; i++) {
        if (!(fabs(numbers[i]) <= mote_option_table[MOTE_OPTION_param].high))
            return false;
        out->value[i] = (float)numbers[i];
    }
    return out->size;
}

bool mote_parse_param(const char *text, mote_param *out, mote_error *error)
{
    mote_options as;
    if (parse_numbers(text, out))
        return true;
    if (!out->size && mote_option_parse(MOTE_OPTION_classic, text, &as, NULL)) {
        *out = (mote_param){.key = out->key, .size = 1, .value = {(float)as.classic}};
        return true;
    }
    if (out->size || !mote_option_parse(MOTE_OPTION_floor_color, text, &as, NULL))
        return mote_fail(
            error, MOTE_ERROR_ARGUMENT,
            "expected up to four numbers within a billion of 0, true, false or a colour, not \"%.*s\"", 80,
            text);
    for (out->size = 0; out->size < 3; out->size++)
        out->value[out->size] = (float)(as.floor_color.rgb[0] >> 8 * out->size & 255) / 255;
    return true;
}

const mote_param *mote_params_find(const mote_params *params, uint32_t key)
{
    for (uint32_t i = 0; i < params->count; i++)
        if (params->items[i].key == key)
            return &params->items[i];
    return NULL;
}

bool mote_params_put(mote_params *params, const mote_param *param)
{
    mote_param *known = (mote_param *)mote_params_find(params, param->key);
    if (!known && params->count == MOTE_MOST_PARAMS)
        return false;
    *(known ? known : &params->items[params->count++]) = *param;
    return true;
}

bool mote_setting_parse(const mote_option_name *name, const char *text, mote_options *into, mote_error *error)
{
    if (name->id != MOTE_OPTION_param)
        return mote_option_parse(name->id, text, into, error);
    mote_param param = {.key = mote_name_key(name->param)};
    return mote_parse_param(text, &param, error) &&
           (mote_params_put(&into->param, &param) ||
            mote_fail(error, MOTE_ERROR_LIMIT, "there may be up to %d params", MOTE_MOST_PARAMS));
}

void mote_params_to_uniforms(const mote_params *params, const mote_program *program,
                             vec4 out[MOTE_MOST_UNIFORMS])
{
    for (uint32_t i = 0; i < program->uniform_count; i++) {
        const mote_param *given = mote_params_find(params, program->uniforms[i].key);
        const float *v = given ? given->value : program->uniforms[i].initial;
        out[i] = given && given->size == 1 ? vec4(v[0], v[0], v[0], v[0])
                                           : vec4(v[0], v[1], v[2], given && given->size == 3 ? 1 : v[3]);
    }
}
