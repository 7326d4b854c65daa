/* Lists of names written as "one|two|three|", and what to suggest for a name that is not there. */
#ifndef MOTE_BASE_WORDS_H
#define MOTE_BASE_WORDS_H

#include <stdbool.h>
#include <stddef.h>

/* In any letter case; -1 if absent. */
int mote_word_index(const char *list, const char *word, size_t length);
/* NULL past the end. */
const char *mote_word_at(const char *list, int index, int *length);

/* Start with {.wrong = ...}, then offer every right name. */
typedef struct mote_suggestion {
    const char *wrong, *nearest;
    int nearest_length, distance;
} mote_suggestion;

void mote_suggest(mote_suggestion *suggestion, const char *right, size_t length);
void mote_suggest_from(mote_suggestion *suggestion, const char *list);

#endif
