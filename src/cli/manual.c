#include "cli/manual.h"

#include "base/format.h"
#include "base/words.h"
#include <string.h>

const char *const mote_examples[] = {
    "motefx crumble shape:figure -o crumble.mp4",
    "motefx morph fox.glb logo.svg text:Hello -n 1M -o morph.mp4",
    "motefx dissolve statue.obj --set look=solid --at 3 -o still.png",
    NULL,
};

const char *const mote_effect_help[MOTE_EFFECT_COUNT] = {
#define EFFECT(name, ending, partner, classic, shades, defaults, help, reads) help,
#include "motion/effects.def"
};

mote_option_text mote_option_text_of(mote_option_id id)
{
    static const mote_option_text rows[] = {
#define SECTION(title) {title, NULL},
#define OPTION(field, key, type, scope, invalidates, low, high, choices, initial, help) {NULL, help},
#include "script/options.def"
    };
    const mote_option_text *row = rows;
    for (int before = (int)id; !row->help || before > 0; row++)
        before -= row->help != NULL;
    return (mote_option_text){row[-1].section, row->help};
}

void mote_describe_values(const mote_option *option, char *out, size_t size)
{
    static const char *const forms[] = {[MOTE_TYPE_NUMBER] = "",
                                        [MOTE_TYPE_WHOLE] = "whole, ",
                                        [MOTE_TYPE_RANGE] = "one or LOW,HIGH; ",
                                        [MOTE_TYPE_VECTOR] = "X,Y,Z",
                                        [MOTE_TYPE_FLAG] = "true, false",
                                        [MOTE_TYPE_CHOICE] = "",
                                        [MOTE_TYPE_EFFECT] = "an effect",
                                        [MOTE_TYPE_COLOR] = "a colour",
                                        [MOTE_TYPE_COLORS] = "colours",
                                        [MOTE_TYPE_TEXT] = "text",
                                        [MOTE_TYPE_FILE] = "a name",
                                        [MOTE_TYPE_PARAMS] = "1 to 4 numbers, true, false or a colour"};
    size_t length = mote_format(out, size, "%s", forms[option->type]);
    if (option->type < MOTE_TYPE_VECTOR)
        mote_format(out + length, size - length, "%g to %g", option->low, option->high);
    int word_length;
    const char *word;
    for (int i = 0;
         option->type != MOTE_TYPE_EFFECT && (word = mote_word_at(option->choices, i, &word_length)); i++)
        length += mote_format(out + length, size - length, "%s%.*s", length ? ", " : "", word_length, word);
}

static bool depends_on_effect(const mote_option *option)
{
    const size_t length = strlen(option->key);
    for (mote_effect_id effect = 0; effect < MOTE_EFFECT_COUNT; effect++)
        for (const char *at = mote_effects[effect].defaults; at;
             at = strchr(at, ';') ? strchr(at, ';') + 1 : NULL)
            if (strncmp(at, option->key, length) == 0 && at[length] == '=')
                return true;
    return false;
}

const char *mote_default_of(const mote_option *option)
{
    return depends_on_effect(option) ? "by effect" : *option->initial ? option->initial : "none";
}

void mote_describe_option(mote_option_id id, char *out, size_t size)
{
    char values[256];
    mote_describe_values(&mote_option_table[id], values, sizeof values);
    mote_format(out, size, "%s (%s; default %s)", mote_option_text_of(id).help, values,
                mote_default_of(&mote_option_table[id]));
}

const char *mote_spell_flag(const mote_flag *flag, char *out, size_t size)
{
    const char letter[] = {'-', flag->letter, ',', ' ', 0};
    mote_format(out, size, "%s--%s", flag->letter ? letter : "", flag->name);
    return out;
}
