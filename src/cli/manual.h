/* The words that go with the tables of options and effects. The core leaves them out to stay small. */
#ifndef MOTE_CLI_MANUAL_H
#define MOTE_CLI_MANUAL_H

#include "cli/arguments.h"

#define MOTE_REFERENCE_FORMATS "schema|markdown|man|bash|zsh|fish|"
#define MOTE_EXIT_STATUSES "0 done, 1 bad input or failure, 2 bad usage or option value."

/* Command lines to start from. Ends with NULL. */
extern const char *const mote_examples[];

typedef struct mote_option_text {
    const char *section; /* on the first option of each */
    const char *help;
} mote_option_text;

mote_option_text mote_option_text_of(mote_option_id id);
extern const char *const mote_effect_help[MOTE_EFFECT_COUNT];

/* "0 to 1", "glow, solid", "true, false" */
void mote_describe_values(const mote_option *option, char *out, size_t size);
/* "1", "none", "by effect" */
const char *mote_default_of(const mote_option *option);
/* Its help, values and default. */
void mote_describe_option(mote_option_id id, char *out, size_t size);
/* "-n, --count". Returns `out`. */
const char *mote_spell_flag(const mote_flag *flag, char *out, size_t size);

/* schema.c */
void mote_print_schema(void);
/* man.c */
void mote_print_man_page(void);
/* completion.c */
void mote_print_bash_completion(void);
void mote_print_zsh_completion(void);
void mote_print_fish_completion(void);

#endif
