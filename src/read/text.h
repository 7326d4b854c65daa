/* Lines, words and numbers of text formats. Nothing here needs a terminated string. */
#ifndef MOTE_READ_TEXT_H
#define MOTE_READ_TEXT_H

#include "read/reader.h"
#include <string.h>

typedef struct mote_text {
    const char *at, *end;
} mote_text;

/* Without a byte order mark, or the padding that some editors leave at the end. */
mote_text mote_text_of(mote_bytes file);

/* For "%.*s" in a message. */
#define MOTE_TEXT_ARGUMENTS(text) (int)MOTE_MIN((text).end - (text).at, 40), (text).at

static inline bool mote_is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static inline bool mote_is_line_end(char c)
{
    return c == '\n' || c == '\r';
}

static inline bool mote_is_digit(char c)
{
    return (unsigned char)(c - '0') < 10;
}

/* False if nothing is left. */
static inline bool mote_skip_blanks(mote_text *text)
{
    while (text->at < text->end && mote_is_blank(*text->at))
        text->at++;
    return text->at < text->end;
}

static inline const char *mote_find_line_end(const char *at, const char *end)
{
    /* Eight bytes at a time, marking each that is below 14. */
    const uint64_t ones = 0x0101010101010101;
    while (end - at >= 8) {
        uint64_t word;
        memcpy(&word, at, sizeof word);
        const uint64_t marks = (word - 14 * ones) & ~word & 128 * ones;
        at += marks ? __builtin_ctzll(marks) / 8 : 8;
        if (marks && mote_is_line_end(*at++))
            return at - 1;
    }
    while (at < end && !mote_is_line_end(*at))
        at++;
    return at;
}

/* Takes the next line that is not blank, less its indent. Lines end with LF, CRLF or CR. */
static inline bool mote_next_line(mote_text *text, mote_text *line)
{
    const char *at = text->at;
    while (at < text->end && (mote_is_line_end(*at) || mote_is_blank(*at)))
        at++;
    text->at = mote_find_line_end(at, text->end);
    *line = (mote_text){at, text->at};
    return at < text->end;
}

/* Empty if nothing is left. */
static inline mote_text mote_next_word(mote_text *line)
{
    mote_skip_blanks(line);
    const char *start = line->at;
    while (line->at < line->end && !mote_is_blank(*line->at))
        line->at++;
    return (mote_text){start, line->at};
}

/* Compares in any letter case. */
static inline bool mote_text_is(mote_text text, const char *lower_case)
{
    for (; *lower_case; lower_case++, text.at++)
        if (text.at == text.end ||
            (*text.at >= 'A' && *text.at <= 'Z' ? *text.at | 32 : *text.at) != *lower_case)
            return false;
    return text.at == text.end;
}

/* Whether `text` is one of the lower-case `words`, which are separated by spaces. */
bool mote_text_among(mote_text text, const char *words);
bool mote_text_contains(mote_text text, const char *exactly);
mote_text mote_trimmed(mote_text text);

/* Reads a decimal number, "nan" or "inf" at the very start, whatever follows it. `point` is the
 * decimal mark. Correctly rounded up to 15 digits, and good to a part in 10^15 beyond. */
bool mote_parse_number(mote_text *text, char point, double *out);
/* A number that is a whole word, with either decimal mark. Takes nothing if there is none. */
bool mote_next_number(mote_text *line, double *out);

/* Cuts text into runs of whole lines that threads can take in turn. */
mote_text *mote_split_lines(mote_reader *in, mote_text text, size_t *count);

/* Fails with the number and the start of the line in which `at` lies. A last line with no end
 * counts as a cut-off file. */
bool mote_fail_at_line(mote_reader *in, mote_text file, const char *at, const char *cause);

/* Whether the points lie so far from zero, for their spread, that floats have lost their detail.
 * If so, sets the mesh's origin near them; they should then be read again. */
bool mote_move_origin(mote_mesh *mesh);

#endif
