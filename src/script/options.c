#include "script/options.h"

#include "base/error.h"
#include "script/words.h"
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

#define ORIGINAL_MORPH                                                                                       \
    "blend=additive;background=#000;bloom=0;floor.style=none;color=#1a8066;opacity=0.8;lighting=0;"          \
    "sparkle=0;sprite=pixel;fit=center;classic=true;lead=0;duration=1,4;spread=0;easing=linear;swirl=0;"     \
    "turbulence=0;camera.fov=45;camera.distance=2;camera.target=0,0,0;camera.azimuth=0;"                     \
    "camera.elevation=0;camera.orbit=0;"

const char *mote_preset_text(int preset)
{
    static const char *const presets[] = {
        "",
        ORIGINAL_MORPH "point_size=1;perspective=false;up=declared;cleanup=white",
        "effect=crumble;classic=true;sampling=vertices;lead=1.7,5;rest=3.3,6.7;hold=5;spin=28.65,85.94;"
        "scale=1,1.2;lighting=0;sparkle=0;brightness=0.6;point_size=2.6;background=#000104;bloom=2.5;"
        "grain=0.6;fog=0.12;palette=#f74,#f52,#f92,#f9f,#fd4,#fff,#f42,#f95,#f7d;floor.style=grid;"
        "floor.color=#e21;floor.size=22;camera.fov=20;camera.elevation=7;camera.azimuth=0;"
        "camera.orbit=1.146;camera.edge_blur=0.7",
        /* The original's points are 8 * 120 / depth pixels, for a model of 170. */
        ORIGINAL_MORPH "count=90686;sampling=vertices;point_size=2.823529",
    };
    return presets[preset];
}

static const char *lists_in(mote_place place)
{
    return place == MOTE_IN_SCENE  ? "bodies|shapes|timeline|clones|camera.keys|version|"
           : place == MOTE_IN_BODY ? "shapes|timeline|clones|"
                                   : "";
}

static const char *home_of(unsigned scope)
{
    return scope == MOTE_SCOPE_KEY_ONLY    ? "in one of camera.keys"
           : scope == MOTE_SCOPE_STEP_ONLY ? "in a step of a timeline"
           : scope & MOTE_IN_STEP          ? "in a step, in a body or at the top level"
           : scope & MOTE_IN_BODY          ? "in a body or at the top level"
                                           : "at the top level";
}

bool mote_option_find(const char *key, mote_place place, mote_option_name *out, mote_error *error)
{
    const char *dot = strchr(key, '.');
    const int effect = dot ? mote_word_index(mote_effect_names, key, (size_t)(dot - key)) : -1;
    out->only_for = MOTE_EFFECT_COUNT;
    if (dot && effect > MOTE_EFFECT_hold && (place & MOTE_SCOPE_BODY)) {
        out->only_for = (mote_effect_id)effect;
        key = dot + 1;
        place = MOTE_IN_STEP;
    }
    mote_suggestion suggestion = {.wrong = key};
    for (out->id = 0; out->id < MOTE_OPTION_COUNT; out->id++) {
        const mote_option *option = &mote_option_table[out->id];
        const char *name = option->key + (place & option->scope & MOTE_IN_KEY ? sizeof "camera" : 0);
        if (strcmp(name, key) == 0)
            return (option->scope & place) ||
                   mote_fail(error, MOTE_ERROR_ARGUMENT, "this option belongs %s", home_of(option->scope));
        if (option->scope & place)
            mote_suggest(&suggestion, name, strlen(name));
    }
    if (mote_word_index(lists_in(place), key, strlen(key)) >= 0)
        return mote_fail(error, MOTE_ERROR_ARGUMENT,
                         "expected a list here, whose items are %s.0, %s.1 and so on", key, key);
    mote_suggest_from(&suggestion, lists_in(place));
    return mote_fail(error, MOTE_ERROR_ARGUMENT, "unknown option; did you mean \"%.*s\"?",
                     suggestion.nearest_length, suggestion.nearest);
}
