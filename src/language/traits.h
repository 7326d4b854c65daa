/* What an effect's file says of it, in its #pragma lines and by which functions it has. */
#ifndef MOTE_LANGUAGE_TRAITS_H
#define MOTE_LANGUAGE_TRAITS_H

#include "language/language.h"

/* The functions that an effect may have, each `void name(inout Particle p)`. */
enum { MOTE_ENTRY_MOVE, MOTE_ENTRY_PLACE, MOTE_ENTRY_SHADE, MOTE_ENTRY_COUNT };
extern const char *const mote_entry_names[MOTE_ENTRY_COUNT];

/* In the order of mote_ending. */
enum { MOTE_ENDING_COUNT = 5 };
extern const char *const mote_ending_names[MOTE_ENDING_COUNT];

typedef struct mote_traits {
    const mote_syntax *entries[MOTE_ENTRY_COUNT];
    const mote_pragma *help, *partner, *classic; /* or NULL */
    const mote_pragma *first_options;            /* to say where a wrong one is */
    const char *options;                         /* "key=value;key=value" */
    int ending;
} mote_traits;

bool mote_is_stage(const mote_syntax *declaration);

/* Of the file just added, whose declarations end at `before`. */
bool mote_read_traits(mote_compiler *compiler, const mote_syntax *before, const char *file, mote_traits *out);

#endif
