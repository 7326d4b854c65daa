/* An option's value at one place, as it was written. The planner lays the places over each other in the same
 * order, in plan/resolve.c. */
#include "base/error.h"
#include "script/script.h"
#include <string.h>

/* Outermost first. Any may be NULL. */
enum { EFFECT, PRESET, SCENE, BODY, INNER, PLACE_COUNT };

static const mote_node *body_holding(const mote_script *script, const mote_node *node)
{
    for (const mote_node *body = script->root.lists[MOTE_LIST_BODIES]; body; body = body->next)
        for (mote_list list = 0; list < MOTE_LIST_COUNT; list++)
            for (const mote_node *item = body->lists[list]; item; item = item->next)
                if (item == node)
                    return body;
    return NULL;
}

static const char *text_in(const mote_node *node, const mote_option_name *name, int only_for)
{
    for (const mote_setting *setting = node ? node->settings : NULL; setting; setting = setting->next)
        if (setting->name.id == name->id && (int)setting->name.only_for == only_for &&
            strcmp(setting->name.param, name->param) == 0)
            return setting->text;
    return NULL;
}

static const char *innermost(const mote_node *const places[PLACE_COUNT], const mote_option_name *name,
                             int effect)
{
    const char *text = NULL;
    for (int i = PLACE_COUNT; !text && i--;) {
        text = text_in(places[i], name, effect);
        text = text ? text : text_in(places[i], name, MOTE_EFFECT_COUNT);
    }
    return text ? text : mote_option_table[name->id].initial;
}

static int choice_at(const mote_node *const places[PLACE_COUNT], mote_option_id id)
{
    mote_options parsed;
    mote_option_parse(id, innermost(places, &(mote_option_name){.id = id}, MOTE_EFFECT_COUNT), &parsed, NULL);
    return *(const int *)mote_option_field(&parsed, id);
}

static const char *declared_value(mote_arena *arena, const mote_own_effect *own, const char *name,
                                  mote_error *error)
{
    enum { ROOM = 128 };
    for (uint32_t i = 0; own && i < own->effect.program->uniform_count; i++) {
        const mote_uniform *uniform = &own->effect.program->uniforms[i];
        if (strcmp(uniform->name, name) != 0)
            continue;
        char *text = mote_arena_alloc(arena, ROOM, 1, error);
        for (size_t k = 0, length = 0; text && k < uniform->size; k++)
            length += mote_format(text + length, ROOM - length, "%s%g", k ? "," : "", uniform->initial[k]);
        return text;
    }
    mote_error_set(error, MOTE_ERROR_ARGUMENT, "the effect here has no uniform of this name");
    return NULL;
}

static const char *value_at(const mote_script *script, mote_arena *arena, const char *path, mote_error *error)
{
    mote_option_name name;
    const mote_node *node = mote_script_place(script, &path, error);
    if (!node || !mote_option_find(path, node->place, &name, error))
        return NULL;
    mote_node preset = {.place = MOTE_IN_SCENE}, defaults = {.place = MOTE_IN_STEP};
    const mote_node *places[PLACE_COUNT] = {
        [SCENE] = &script->root, [BODY] = body_holding(script, node), [INNER] = node};
    if (!mote_node_parse(arena, &preset, mote_preset_text(choice_at(places, MOTE_OPTION_preset)), error))
        return NULL;
    places[PRESET] = &preset;
    const int effect =
        name.only_for != MOTE_EFFECT_COUNT ? (int)name.only_for : choice_at(places, MOTE_OPTION_effect);
    const mote_own_effect *own = mote_script_own_effect(script, effect);
    if (effect < MOTE_EFFECT_COUNT &&
        !mote_node_parse(arena, &defaults, mote_effects[effect].defaults, error))
        return NULL;
    places[EFFECT] = own ? &own->defaults : &defaults;
    const char *text = innermost(places, &name, effect);
    return name.id == MOTE_OPTION_param && !*text ? declared_value(arena, own, name.param, error) : text;
}

bool mote_script_get(const mote_script *script, const char *path, char *out, size_t size, mote_error *error)
{
    if (!script || !path || !out)
        return mote_fail(error, MOTE_ERROR_ARGUMENT, "getting an option needs a script, a name and room");
    mote_arena arena = {.host = &script->host};
    const char *text = value_at(script, &arena, path, error);
    const bool done =
        text && (strlen(text) < size ||
                 mote_fail(error, MOTE_ERROR_LIMIT, "its value needs %zu bytes", strlen(text) + 1));
    if (done)
        memcpy(out, text, strlen(text) + 1);
    mote_arena_free(&arena);
    return done || mote_fail_in(error, "%s", path);
}
