/* Scenes of earlier versions, brought up to this one. */
#include "script/script.h"

/* What version 1 implies: one row for each default that has changed since, with the value that it had.
 * A key may name an effect, as in "dissolve.turbulence". */
static const struct {
    const char *key, *value;
    bool was_auto; /* "auto" itself meant this value */
} version_1[] = {
    {"up", "declared", true},
    {"look", "glow", false},
    {"camera.elevation", "12", false},
    {"cleanup", "white", false},
};

static bool has_say(const mote_node *node, mote_option_name name)
{
    const mote_setting *setting = node->settings;
    while (setting && (setting->name.id != name.id || (setting->name.only_for != name.only_for &&
                                                       setting->name.only_for != MOTE_EFFECT_COUNT)))
        setting = setting->next;
    return setting;
}

static void replace_auto(mote_node *node, mote_option_id id, const char *value)
{
    for (mote_setting *setting = node->settings; setting; setting = setting->next)
        if (setting->name.id == id && mote_parse_choice("auto|", setting->text, &(int){0}, NULL))
            setting->text = value;
    for (mote_list list = 0; list < MOTE_LIST_COUNT; list++)
        for (mote_node *item = node->lists[list]; item; item = item->next)
            replace_auto(item, id, value);
}

bool mote_script_upgrade(mote_script *script, uint32_t version, mote_error *error)
{
    if (version == MOTE_SCENE_VERSION)
        return true;
    mote_script_drop_what_version_1_ignored(script);
    mote_options chosen = {0};
    mote_node preset = {.place = MOTE_IN_SCENE};
    const char *preset_name = mote_node_text(&script->root, MOTE_OPTION_preset);
    if ((preset_name && !mote_option_parse(MOTE_OPTION_preset, preset_name, &chosen, error)) ||
        !mote_node_parse(&script->arena, &preset, mote_preset_text(chosen.preset), error))
        return false;
    for (size_t i = 0; i < MOTE_COUNT_OF(version_1); i++) {
        mote_option_name name;
        if (!mote_option_find(version_1[i].key, MOTE_IN_SCENE, &name, error))
            return false;
        if (version_1[i].was_auto)
            replace_auto(&script->root, name.id, version_1[i].value);
        if (!has_say(&script->root, name) && !has_say(&preset, name) &&
            !mote_script_put(script, version_1[i].key, version_1[i].value, error))
            return false;
    }
    return true;
}
