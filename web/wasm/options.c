/* A worker's script, from the options that a page gives. */
#include "glue.h"

bool EXPORT(put)(const char *path, const char *value)
{
    return mote_script_set(web.script, path, value, &web.error);
}

bool EXPORT(names_an_effect_file)(const char *value)
{
    return mote_names_an_effect_file(value);
}

/* In a page, a scene is transparent unless it, or its preset, names a background. */
bool EXPORT(default_background)(void)
{
    const mote_node *root = &web.script->root;
    const char *name = mote_node_text(root, MOTE_OPTION_preset);
    mote_options options = {0};
    mote_node preset = {.place = MOTE_IN_SCENE};
    if (name && !(mote_option_parse(MOTE_OPTION_preset, name, &options, &web.error) &&
                  mote_node_parse(&web.script->arena, &preset, mote_preset_text(options.preset), &web.error)))
        return false;
    return mote_node_text(root, MOTE_OPTION_background) || mote_node_text(&preset, MOTE_OPTION_background) ||
           web_put("background", "transparent");
}
