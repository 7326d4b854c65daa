/* An option's value, from the text it is written as. */
#include "base/error.h"
#include "base/words.h"
#include "script/easing.h"
#include <math.h>
#include <string.h>

static const char *past_blanks(const char *text)
{
    while (*text == ' ' || *text == '\t')
        text++;
    return text;
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_word(const char *list, const char *text)
{
    return mote_word_index(list, text, strlen(text)) >= 0;
}

/* Returns where the number ends, or NULL. Keeps six decimals, as a printed scene does. */
static const char *read_number(const char *text, double *out)
{
    const double sign = *text == '-' ? -1 : 1;
    text += *text == '-' || *text == '+';
    double digits = 0;
    int exponent = 6, count = 0;
    for (bool fraction = false; is_digit(*text) || (*text == '.' && !fraction); text++) {
        fraction |= *text == '.';
        if (*text != '.' && count++ < 300) {
            digits = digits * 10 + (*text - '0');
            exponent -= fraction;
        }
    }
    if ((*text | 32) == 'e' && is_digit(text[1 + (text[1] == '-' || text[1] == '+')])) {
        const int direction = *++text == '-' ? -1 : 1;
        int power = 0;
        for (text += !is_digit(*text); is_digit(*text); text++)
            power = power < 400 ? power * 10 + (*text - '0') : power;
        exponent += direction * power;
    }
    const int suffix = mote_word_index("k|m|g|", text, *text != 0);
    exponent += 3 * (suffix + 1);
    for (; exponent > 0; exponent--)
        digits *= 10;
    for (; exponent < 0; exponent++)
        digits /= 10;
    *out = sign * floor(digits + 0.5) / 1e6;
    return count ? text + (suffix >= 0) : NULL;
}

/* With `in_beats`, a number may end in b or beats, which is noted there. */
static int read_numbers(const char *text, double *out, bool *in_beats, int most)
{
    const bool bracketed = *text == '[' || *text == '(';
    text += bracketed;
    int count = 0;
    do {
        text = count < most ? read_number(past_blanks(text + (count > 0)), &out[count]) : NULL;
        if (!text)
            return 0;
        text = past_blanks(text);
        if (in_beats && (in_beats[count] = *text == 'b' || *text == 'B'))
            text = past_blanks(text + (mote_word_index("beat|beats|", text, strcspn(text, " ,])")) < 0
                                           ? 1
                                           : strcspn(text, " ,])")));
        count++;
    } while (*text == ',');
    return text[bracketed && (*text == ']' || *text == ')')] ? 0 : count;
}

int mote_read_numbers(const char *text, double *out, int most)
{
    return read_numbers(text, out, NULL, most);
}

static bool parse_numbers(const mote_option *option, const char *text, double bpm, double *field,
                          mote_error *error)
{
    static const char *const forms[] = {"a number", "a whole number", "a number, or two as LOW,HIGH,",
                                        "three numbers, as X,Y,Z,"};
    const int size = option->type == MOTE_TYPE_VECTOR ? 3 : option->type == MOTE_TYPE_RANGE ? 2 : 1;
    double values[3] = {NAN, NAN, NAN};
    if (!is_word("auto|", option->initial) || !is_word("auto|", text)) {
        bool in_beats[3] = {0};
        int count = read_numbers(text, values, mote_option_is_time(option) ? in_beats : NULL, size);
        if (size == 2 && count == 1) {
            in_beats[count] = in_beats[0];
            values[count++] = values[0];
        }
        bool good = count == size && (size != 2 || (values[0] <= values[1] && in_beats[0] == in_beats[1]));
        for (int i = 0; i < count; i++)
            good &= values[i] >= option->low && values[i] <= option->high &&
                    (option->type != MOTE_TYPE_WHOLE || values[i] == floor(values[i]));
        if (!good)
            return mote_fail(error, MOTE_ERROR_ARGUMENT, "expected %s from %g to %g, not \"%.*s\"",
                             forms[option->type], option->low, option->high, 80, text);
        for (int i = 0; i < count && in_beats[i] && bpm > 0; i++)
            values[i] = values[i] * 60 / bpm;
    }
    memcpy(field, values, size * sizeof *values);
    return true;
}

bool mote_parse_choice(const char *choices, const char *text, int *field, mote_error *error)
{
    const char *word = past_blanks(text);
    const size_t length = strcspn(word, " \t");
    const int index = *past_blanks(word + length) ? -1 : mote_word_index(choices, word, length);
    if (index >= 0) {
        *field = index;
        return true;
    }
    mote_suggestion suggestion = {.wrong = text};
    mote_suggest_from(&suggestion, choices);
    return mote_fail(error, MOTE_ERROR_ARGUMENT, "unknown value \"%.*s\"; did you mean \"%.*s\"? (%.*s)", 80,
                     text, suggestion.nearest_length, suggestion.nearest, (int)strlen(choices) - 1, choices);
}

static bool read_hex_color(const char *text, size_t length, uint32_t *rgb)
{
    const size_t skip = *text == '#' ? 1 : length == 8 && text[0] == '0' && text[1] == 'x' ? 2 : 0;
    const size_t digits = length - skip;
    if (digits != 3 && digits != 6)
        return false;
    *rgb = 0;
    for (size_t i = 0; i < 6; i++) {
        const char c = text[skip + (digits == 3 ? i / 2 : i)];
        if (!is_digit(c) && ((c | 32) < 'a' || (c | 32) > 'f'))
            return false;
        *rgb |= (uint32_t)(is_digit(c) ? c - '0' : (c | 32) - 'a' + 10) << (4 * (i ^ 1));
    }
    return true;
}

static bool read_color(const char *text, size_t length, uint32_t *rgb)
{
    static const char names[] = "black|white|gray|grey|silver|red|green|lime|blue|navy|yellow|cyan|teal|"
                                "magenta|purple|orange|gold|pink|coral|";
    static const char values[] = "000|fff|808080|808080|c0c0c0|f00|008000|0f0|00f|000080|ff0|0ff|008080|"
                                 "f0f|800080|ffa500|ffd700|ffc0cb|ff7f50|";
    int size;
    const char *hex = mote_word_at(values, mote_word_index(names, text, length), &size);
    return hex ? read_hex_color(hex, (size_t)size, rgb) : read_hex_color(text, length, rgb);
}

static bool parse_colors(const mote_option *option, const char *text, mote_colors *field, mote_error *error)
{
    const uint32_t most = option->type == MOTE_TYPE_COLORS ? MOTE_MOST_COLORS : 1;
    mote_colors colors = {0};
    for (const char *at = is_word(option->choices, text) ? NULL : text; at;) {
        at = past_blanks(at);
        const size_t length = strcspn(at, ", ");
        const char *next = past_blanks(at + length);
        if (colors.count == most || !read_color(at, length, &colors.rgb[colors.count++]) ||
            (*next && *next != ','))
            return mote_fail(error, MOTE_ERROR_ARGUMENT,
                             "expected %s such as #ff8800 or white%s%.*s, not \"%.*s\"",
                             most > 1 ? "up to 12 colours" : "a colour", *option->choices ? ", or " : "",
                             (int)strcspn(option->choices, "|"), option->choices, 80, text);
        at = *next ? next + 1 : NULL;
    }
    *field = colors;
    return true;
}

bool mote_names_an_effect_file(const char *name)
{
    for (const char *dot = strchr(name, '.'); dot; dot = strchr(dot + 1, '.'))
        if (mote_word_index("glsl|", dot + 1, strcspn(dot + 1, "?#")) == 0)
            return true;
    return false;
}

static bool parse_effect(const mote_option *option, const char *text, int *field, mote_error *error)
{
    if (mote_names_an_effect_file(text)) {
        *field = mote_own_effect_number(text);
        return true;
    }
    if (strchr(text, '.'))
        return mote_fail(error, MOTE_ERROR_ARGUMENT,
                         "the name of an effect's file ends in .glsl, unlike \"%.*s\"", 80, text);
    return mote_parse_choice(option->choices, text, field, error);
}

bool mote_option_parse(mote_option_id id, const char *text, mote_options *into, mote_error *error)
{
    const mote_option *option = &mote_option_table[id];
    void *field = mote_option_field(into, id);
    switch (option->type) {
    case MOTE_TYPE_FLAG:
        if (!mote_parse_choice("false|true|0|1|no|yes|off|on|", text, field, error))
            return mote_fail(error, MOTE_ERROR_ARGUMENT, "expected true or false, not \"%.*s\"", 80, text);
        *(int *)field &= 1;
        return true;
    case MOTE_TYPE_CHOICE: return mote_parse_choice(option->choices, text, field, error);
    case MOTE_TYPE_EFFECT: return parse_effect(option, text, field, error);
    case MOTE_TYPE_PARAMS: ((mote_params *)field)->count = 0; return true;
    case MOTE_TYPE_COLOR:
    case MOTE_TYPE_COLORS: return parse_colors(option, text, field, error);
    case MOTE_TYPE_TEXT:
    case MOTE_TYPE_FILE:
        *(const char **)field = text;
        return id != MOTE_OPTION_key_easing || mote_parse_curve(text, &(mote_curve){0}, error);
    default: return parse_numbers(option, text, into->bpm, field, error);
    }
}
