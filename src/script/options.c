#include "script/options.h"

#include "base/error.h"
#include "base/words.h"
#include <string.h>

const mote_option mote_option_table[MOTE_OPTION_COUNT] = {
#define SECTION(title)
#define OPTION(field, key, type, scope, invalidates, low, high, choices, initial, help)                      \
    {key,                                                                                                    \
     MOTE_TYPE_##type == MOTE_TYPE_EFFECT ? mote_effect_names : (choices),                                   \
     initial,                                                                                                \
     low,                                                                                                    \
     high,                                                                                                   \
     offsetof(mote_options, field),                                                                          \
     MOTE_TYPE_##type,                                                                                       \
     MOTE_SCOPE_##scope,                                                                                     \
     MOTE_INVALIDATES_##invalidates},
#include "script/options.def"
};

static const char *lists_in(mote_place place)
{
    return place == MOTE_IN_SCENE  ? "bodies|shapes|timeline|clones|keys|react|camera.keys|version|"
           : place == MOTE_IN_BODY ? "shapes|timeline|clones|keys|react|"
                                   : "";
}

static const char *home_of(unsigned scope)
{
    return scope == MOTE_SCOPE_KEY_ONLY        ? "in a key"
           : scope == MOTE_SCOPE_REACTION_ONLY ? "in an item of react"
           : scope == MOTE_SCOPE_STEP_ONLY     ? "in a step of a timeline"
           : scope & MOTE_IN_STEP              ? "in a step, in a body or at the top level"
           : scope & MOTE_IN_BODY              ? "in a body or at the top level"
                                               : "at the top level";
}

bool mote_option_is_keyable(mote_option_id id)
{
    const mote_option *option = &mote_option_table[id];
    if (id == MOTE_OPTION_param)
        return true;
    if (option->invalidates != MOTE_INVALIDATES_NOTHING && option->invalidates != MOTE_INVALIDATES_DETAILS &&
        option->invalidates != MOTE_INVALIDATES_PAINT)
        return false;
    const unsigned blendable = 1 << MOTE_TYPE_NUMBER | 1 << MOTE_TYPE_RANGE | 1 << MOTE_TYPE_VECTOR |
                               1 << MOTE_TYPE_COLOR | 1 << MOTE_TYPE_COLORS;
    return (option->scope & MOTE_IN_SCENE) && (blendable >> option->type & 1) && !mote_option_is_time(option);
}

bool mote_option_stands_in(mote_option_id id, mote_place place)
{
    return (mote_option_table[id].scope & place) ||
           (place & (MOTE_IN_KEY | MOTE_IN_REACTION) && mote_option_is_keyable(id));
}

const char *mote_option_key_in(mote_option_id id, mote_place place)
{
    const mote_option *option = &mote_option_table[id];
    const bool at_home = option->scope & place & (MOTE_SCOPE_KEY_ONLY | MOTE_SCOPE_REACTION_ONLY) ||
                         (option->scope == place && place == MOTE_IN_STEP);
    return at_home && strchr(option->key, '.') ? strchr(option->key, '.') + 1 : option->key;
}

static bool misplaced(mote_option_id id, mote_place place, mote_error *error)
{
    const unsigned scope = mote_option_table[id].scope;
    if (place & (MOTE_IN_KEY | MOTE_IN_REACTION) && scope & MOTE_IN_SCENE)
        return mote_fail(error, MOTE_ERROR_ARGUMENT, "this option cannot change with time; it belongs %s",
                         home_of(scope));
    return mote_fail(error, MOTE_ERROR_ARGUMENT, "this option belongs %s", home_of(scope));
}

size_t mote_setting_key(const mote_option_name *name, mote_place place, char *out, size_t size)
{
    if (name->id == MOTE_OPTION_param)
        return mote_format(out, size, "param.%s", name->param);
    const bool for_one = name->only_for != MOTE_EFFECT_COUNT;
    return mote_format(out, size, "%s%s%s", for_one ? mote_effects[name->only_for].name : "",
                       for_one ? "." : "", mote_option_key_in(name->id, place));
}

static bool find_param(const char *name, mote_place place, mote_option_name *out, mote_error *error)
{
    const size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
    if (out->only_for != MOTE_EFFECT_COUNT)
        return mote_fail(error, MOTE_ERROR_ARGUMENT, "a built-in effect has no uniforms");
    if (!length || name[length] || length >= sizeof out->param)
        return mote_fail(error, MOTE_ERROR_ARGUMENT, "expected the name of a uniform after \"param.\"");
    out->id = MOTE_OPTION_param;
    memcpy(out->param, name, length);
    return mote_option_stands_in(out->id, place) || misplaced(out->id, place, error);
}

bool mote_option_find(const char *key, mote_place place, mote_option_name *out, mote_error *error)
{
    const char *dot = strchr(key, '.');
    const int effect = dot ? mote_word_index(mote_effect_names, key, (size_t)(dot - key)) : -1;
    *out = (mote_option_name){.only_for = MOTE_EFFECT_COUNT};
    if (dot && effect > MOTE_EFFECT_hold && (place & MOTE_SCOPE_BODY)) {
        out->only_for = (mote_effect_id)effect;
        key = dot + 1;
        place = MOTE_IN_STEP;
    }
    if (strncmp(key, "param.", strlen("param.")) == 0)
        return find_param(key + strlen("param."), place, out, error);
    mote_suggestion suggestion = {.wrong = key};
    mote_option_id elsewhere = MOTE_OPTION_COUNT;
    for (out->id = 0; out->id < MOTE_OPTION_COUNT; out->id++) {
        const char *name = mote_option_key_in(out->id, place);
        const bool stands = mote_option_stands_in(out->id, place), named = strcmp(name, key) == 0;
        if (stands && named)
            return true;
        if (stands)
            mote_suggest(&suggestion, name, strlen(name));
        elsewhere = named ? out->id : elsewhere;
    }
    if (elsewhere != MOTE_OPTION_COUNT)
        return misplaced(elsewhere, place, error);
    if (mote_word_index(lists_in(place), key, strlen(key)) >= 0)
        return mote_fail(error, MOTE_ERROR_ARGUMENT,
                         "expected a list here, whose items are %s.0, %s.1 and so on", key, key);
    mote_suggest_from(&suggestion, lists_in(place));
    return mote_fail(error, MOTE_ERROR_ARGUMENT, "unknown option; did you mean \"%.*s\"?",
                     suggestion.nearest_length, suggestion.nearest);
}
