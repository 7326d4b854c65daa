/* What the options come to at one place of a script, once the places around it have had their say. */
#include "plan/resolve.h"

#include "base/maths.h"
#include <math.h>

static void apply_for(mote_options *options, const mote_node *node, int effect)
{
    for (const mote_setting *setting = node ? node->settings : NULL; setting; setting = setting->next)
        if ((int)setting->name.only_for == effect)
            mote_setting_parse(&setting->name, setting->text, options, NULL);
}

void mote_apply_node(mote_options *options, const mote_node *node)
{
    apply_for(options, node, MOTE_EFFECT_COUNT);
}

static void resolve_step(const mote_scene *scene, const mote_body *body, const mote_node *node, int asked,
                         int played, mote_options *out)
{
    const mote_own_effect *own = mote_script_own_effect(scene->script, played);
    const mote_node *places[] = {own ? &own->defaults : &scene->effect_defaults[played], &scene->preset,
                                 &scene->script->root, body->node, node};
    *out = scene->defaults;
    for (size_t i = 0; i < sizeof places / sizeof(const mote_node *); i++) {
        mote_apply_node(out, places[i]);
        apply_for(out, places[i], asked);
        apply_for(out, places[i], played);
    }
    out->effect = played;
    if (!node || !mote_node_text(node, MOTE_OPTION_color))
        out->color = body->options.color;
    mote_allow_for_tracks(body->tracks, node, out);
}

void mote_step_options(const mote_scene *scene, const mote_body *body, const mote_node *node, int effect,
                       mote_options *out)
{
    resolve_step(scene, body, node, effect, effect, out);
    if (out->classic)
        resolve_step(scene, body, node, effect, (int)mote_effect_of(scene, effect)->classic, out);
}

double mote_spread_over(const mote_scene *scene, const double range[2], uint32_t index, uint32_t which)
{
    /* Irrational strides, so that bodies differ evenly, and differently for each option. */
    static const double strides[] = {0.6180339887, 0.4142135624, 0.7320508076, 0.2360679775};
    const uint32_t seed = (uint32_t)scene->options.seed;
    const double turns =
        index * strides[which % 4] + (seed ? mote_unit_float(mote_hash(seed * 4 + which)) : 0);
    return range[0] + (range[1] - range[0]) * (turns - floor(turns));
}
