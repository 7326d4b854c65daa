#include "base/words.h"

#include "base/maths.h"
#include <string.h>

enum { LONGEST_NAME = 47 };

static int folded(char c)
{
    return c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c;
}

const char *mote_word_at(const char *list, int index, int *length)
{
    for (const char *bar; (bar = strchr(list, '|')); list = bar + 1)
        if (index-- == 0) {
            *length = (int)(bar - list);
            return list;
        }
    return NULL;
}

int mote_word_index(const char *list, const char *word, size_t length)
{
    int size;
    const char *known;
    for (int index = 0; (known = mote_word_at(list, index, &size)); index++) {
        size_t same = 0;
        while (same < length && (size_t)size == length && folded(word[same]) == known[same])
            same++;
        if (same == (size_t)size)
            return index;
    }
    return -1;
}

static int edit_distance(const char *wrong, const char *right, int length)
{
    int row[LONGEST_NAME + 1] = {0};
    for (int j = 0; j <= length; j++)
        row[j] = j;
    for (int i = 0; wrong[i] && i < LONGEST_NAME; i++) {
        int diagonal = row[0]++;
        for (int j = 0; j < length; j++) {
            const int replaced = diagonal + (folded(wrong[i]) != right[j]);
            diagonal = row[j + 1];
            row[j + 1] = MOTE_MIN(replaced, MOTE_MIN(row[j], diagonal) + 1);
        }
    }
    return row[length];
}

void mote_suggest(mote_suggestion *suggestion, const char *right, size_t length)
{
    const int size = (int)MOTE_MIN(length, (size_t)LONGEST_NAME);
    int distance = 2 * edit_distance(suggestion->wrong, right, size);
    /* "fov" is close to "camera.fov". */
    const char *dot = memchr(right, '.', (size_t)size);
    if (dot) {
        const int short_distance =
            1 + 2 * edit_distance(suggestion->wrong, dot + 1, size - (int)(dot + 1 - right));
        distance = MOTE_MIN(distance, short_distance);
    }
    if (!suggestion->nearest || distance < suggestion->distance)
        *suggestion = (mote_suggestion){suggestion->wrong, right, size, distance};
}

void mote_suggest_from(mote_suggestion *suggestion, const char *list)
{
    int length;
    const char *word;
    for (int index = 0; (word = mote_word_at(list, index, &length)); index++)
        mote_suggest(suggestion, word, (size_t)length);
}
