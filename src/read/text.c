#include "read/text.h"

#include <math.h>

enum { RUN_SIZE = 1 << 18, MOST_DIGITS = 19 };

mote_text mote_text_of(mote_bytes file)
{
    file = mote_skip_bom(file);
    while (file.size && (file.data[file.size - 1] == 0 || file.data[file.size - 1] == 0x1a))
        file.size--;
    return (mote_text){(const char *)file.data, (const char *)file.data + file.size};
}

bool mote_text_among(mote_text text, const char *words)
{
    mote_text list = {words, words + strlen(words)};
    while (list.at < list.end) {
        const mote_text word = mote_next_word(&list);
        char lower_case[32];
        mote_format(lower_case, sizeof lower_case, "%.*s", MOTE_TEXT_ARGUMENTS(word));
        if (mote_text_is(text, lower_case))
            return true;
    }
    return false;
}

bool mote_text_contains(mote_text text, const char *exactly)
{
    const size_t length = strlen(exactly);
    for (; (size_t)(text.end - text.at) >= length; text.at++)
        if (memcmp(text.at, exactly, length) == 0)
            return true;
    return false;
}

mote_text mote_trimmed(mote_text text)
{
    mote_skip_blanks(&text);
    while (text.end > text.at && mote_is_blank(text.end[-1]))
        text.end--;
    return text;
}

static inline const char *take_digits(const char *at, const char *end, uint64_t *digits)
{
    uint64_t sum = *digits;
    for (; at < end && mote_is_digit(*at); at++)
        sum = 10 * sum + (uint64_t)(*at - '0');
    *digits = sum;
    return at;
}

/* Keeps the digits that fit, and returns how many were dropped. */
static int64_t take_leading_digits(const char *at, const char *end, uint64_t *digits)
{
    int64_t dropped = 0;
    for (*digits = 0; at < end; at++) {
        if (mote_is_digit(*at) && *digits < 1000000000000000000)
            *digits = 10 * *digits + (uint64_t)(*at - '0');
        else
            dropped += mote_is_digit(*at);
    }
    return dropped;
}

static inline const char *take_exponent(const char *at, const char *end, int64_t *exponent)
{
    if (end - at < 2 || (*at | 32) != 'e')
        return at;
    const char *digit = at + 1 + (at[1] == '-' || at[1] == '+');
    if (digit == end || !mote_is_digit(*digit))
        return at;
    int64_t size = 0;
    for (; digit < end && mote_is_digit(*digit); digit++)
        size = MOTE_MIN(10 * size + (*digit - '0'), 9999);
    *exponent += at[1] == '-' ? -size : size;
    return digit;
}

static inline double times_power_of_ten(double value, int64_t exponent)
{
    static const double exact[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                   1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    for (exponent = MOTE_MAX(exponent, -400); exponent < -22; exponent += 22)
        value /= 1e22;
    for (exponent = MOTE_MIN(exponent, 400); exponent > 22; exponent -= 22)
        value *= 1e22;
    return exponent < 0 ? value / exact[-exponent] : value * exact[exponent];
}

static bool parse_special(mote_text *text, const char *at, double *out)
{
    mote_text word = {at, at};
    while (word.end < text->end && (*word.end | 32) >= 'a' && (*word.end | 32) <= 'z')
        word.end++;
    if (!mote_text_among(word, "nan inf infinity"))
        return false;
    *out = (*at | 32) == 'n' ? NAN : INFINITY;
    /* Windows writes nan(ind). */
    text->at = text->end - word.end >= 5 && memcmp(word.end, "(ind)", 5) == 0 ? word.end + 5 : word.end;
    return true;
}

bool mote_parse_number(mote_text *text, char point, double *out)
{
    const char *at = text->at, *end = text->end;
    if (at == end)
        return false;
    const bool negative = *at == '-';
    const char *first = at + (negative | (*at == '+'));
    uint64_t digits = 0;
    at = take_digits(first, end, &digits);
    int64_t count = at - first, exponent = 0;
    if (at < end && *at == point) {
        const char *fraction = at + 1;
        at = take_digits(fraction, end, &digits);
        exponent = fraction - at;
        count -= exponent;
    }
    if (!count)
        return parse_special(text, first, out);
    if (count > MOST_DIGITS)
        exponent += take_leading_digits(first, at, &digits);
    text->at = take_exponent(at, end, &exponent);
    *out = copysign(times_power_of_ten((double)digits, exponent), 0.5 - negative);
    return true;
}

bool mote_next_number(mote_text *line, double *out)
{
    mote_skip_blanks(line);
    mote_text rest = *line;
    if (!mote_parse_number(&rest, '.', out))
        return false;
    if (rest.at < rest.end && *rest.at == ',') {
        rest = *line;
        mote_parse_number(&rest, ',', out);
    }
    if (rest.at < rest.end && !mote_is_blank(*rest.at) && *rest.at != '#')
        return false;
    *line = rest;
    return true;
}

mote_text *mote_split_lines(mote_reader *in, mote_text text, size_t *count)
{
    mote_text *runs = mote_reader_scratch(in, (size_t)(text.end - text.at) / RUN_SIZE + 1, sizeof *runs);
    for (*count = 0; runs && text.at < text.end; text.at = runs[(*count)++].end) {
        const char *from = text.at + MOTE_MIN(text.end - text.at, RUN_SIZE);
        runs[*count] = (mote_text){text.at, mote_find_line_end(from, text.end)};
        mote_reader_evict(in, text.at, runs[*count].end);
    }
    return runs;
}

bool mote_fail_at_line(mote_reader *in, mote_text file, const char *at, const char *cause)
{
    size_t number = 1;
    mote_text line = {file.at, mote_find_line_end(file.at, file.end)};
    for (; line.end < at; number++) {
        line.at = line.end + 1 + (file.end - line.end > 1 && line.end[0] == '\r' && line.end[1] == '\n');
        line.end = mote_find_line_end(line.at, file.end);
    }
    const bool cut = line.end == file.end && number > 1;
    char shown[48] = {0};
    line = mote_trimmed(line);
    for (size_t i = 0; i + 1 < sizeof shown && line.at + i < line.end; i++)
        shown[i] = mote_is_blank(line.at[i]) ? ' ' : line.at[i] > ' ' && line.at[i] < 127 ? line.at[i] : '?';
    return mote_fail(in->error, cut ? MOTE_ERROR_TRUNCATED : MOTE_ERROR_FORMAT, "%sline %zu (\"%s\"): %s",
                     cut ? "the file may be cut off at " : "", number, shown, cause);
}

bool mote_move_origin(mote_mesh *mesh)
{
    if (!mesh->vertex_count || mesh->origin[0] != 0 || mesh->origin[1] != 0 || mesh->origin[2] != 0)
        return false;
    const float *first = mesh->positions;
    while (isnan(first[0] + first[1] + first[2]))
        if ((first += 3) == mesh->positions + 3 * mesh->vertex_count)
            return false;
    const float distance = MOTE_MAX(fabsf(first[0]), MOTE_MAX(fabsf(first[1]), fabsf(first[2])));
    if (!(distance > 0 && distance < INFINITY))
        return false;
    /* Heights in metres may spread far more than longitudes and latitudes in degrees. */
    const float across = MOTE_MAX(fabsf(first[0]), fabsf(first[1]));
    bool narrow = true, narrow_across = across > 0;
    for (size_t i = 0; i < 3 * mesh->vertex_count && (narrow || narrow_across); i++) {
        const float offset = fabsf(mesh->positions[i] - first[i % 3]);
        narrow &= !(offset > distance / 128);
        narrow_across &= i % 3 == 2 || !(offset > across / 128);
    }
    if (!narrow && !narrow_across)
        return false;
    for (int k = 0; k < 3; k++)
        mesh->origin[k] = first[k];
    return true;
}
