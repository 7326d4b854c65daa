/* The words that go with the tables of options and effects. The core leaves them out to stay small. */
#ifndef MOTE_CLI_MANUAL_H
#define MOTE_CLI_MANUAL_H

#include "scene/options.h"

typedef struct mote_option_text {
    const char *section; /* on the first option of each */
    const char *help;
} mote_option_text;

mote_option_text mote_option_text_of(mote_option_id id);
extern const char *const mote_effect_help[MOTE_EFFECT_COUNT];

/* "0 to 1", "glow, solid", "true, false" */
void mote_describe_values(const mote_option *option, char *out, size_t size);
/* Whether effects have defaults of their own for it. */
bool mote_depends_on_effect(const mote_option *option);

/* schema.c */
void mote_print_schema(void);

#endif
