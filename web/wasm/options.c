/* A worker's script, from the options that a page gives. */
#include "glue.h"

bool EXPORT(put)(const char *path, const char *value)
{
    return mote_script_set(web.script, path, value, &web.error);
}

/* In a page, a scene is transparent unless it, or its preset, names a background. */
bool EXPORT(default_background)(void)
{
    const mote_node *root = &web.script->root;
    const char *preset = mote_node_text(root, MOTE_OPTION_preset);
    return mote_node_text(root, MOTE_OPTION_background) || (preset && (*preset | 32) != 'd') ||
           web_put("background", "transparent");
}
