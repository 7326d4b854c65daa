/* --help, and the lists of options for a terminal and for the docs. */
#include "base/error.h"
#include "cli/commands.h"
#include "cli/manual.h"
#include "sample/builtin.h"
#include <stdio.h>
#include <string.h>

enum { LINE_WIDTH = 100, HELP_COLUMN = 26 };

/* `left` in the first column, and `text` wrapped in the second. */
static void print_row(const char *left, const char *text)
{
    int column = printf("  %-*s", HELP_COLUMN - 3, left);
    for (int length; *text; text += length + (text[length] == ' ')) {
        length = (int)strcspn(text, " ");
        if (column + 1 + length > LINE_WIDTH)
            column = printf("\n%*s", HELP_COLUMN - 1, "") - 1;
        column += printf(" %.*s", length, text);
    }
    printf("\n");
}

void mote_print_help(void)
{
    char left[64];
    printf("motefx turns 3D models, pictures and text into particles, and animates them.\n\n");
    for (const char *const *example = mote_examples; *example; example++)
        printf("  %s\n", *example);
    printf("\nCommands\n");
    for (const mote_command *command = mote_commands; command->name; command++) {
        snprintf(left, sizeof left, "%s %s", command->name, command->operands);
        print_row(left, command->help);
    }
    print_row("EFFECT SHAPE...", "As morph, by any other effect: explode, dissolve, vortex, scatter, ...");
    printf("\nA SHAPE is a model, point cloud or picture file, text:WORDS, or one of\n ");
    for (size_t i = 0; mote_builtin_name(i); i++)
        printf(" shape:%s", mote_builtin_name(i));
    printf("\n\nFlags\n");
    for (const mote_flag *flag = mote_flags; flag < mote_flags + MOTE_FLAG_TOTAL; flag++) {
        char name[32];
        snprintf(left, sizeof left, "%s %s", mote_spell_flag(flag, name, sizeof name),
                 flag->value ? flag->value : "");
        print_row(left, flag->help);
    }
    printf("\nLater wins: defaults, preset, scene file, flags.\n"
           "Exit status: " MOTE_EXIT_STATUSES "\n");
}

bool mote_run_options(const mote_host *host, const mote_request *request, mote_error *error)
{
    (void)host;
    const char *word = request->operand_count ? request->operands[0] : "", *section = NULL;
    bool any = false;
    for (mote_effect_id effect = 0; effect < MOTE_EFFECT_COUNT; effect++)
        if (strstr(mote_effects[effect].name, word) || strstr("effects", word)) {
            printf("%s", any ? "" : "Effects\n");
            print_row(mote_effects[effect].name, mote_effect_help[effect]);
            any = true;
        }
    for (mote_option_id id = 0; id < MOTE_OPTION_COUNT; id++) {
        const mote_option *option = &mote_option_table[id];
        const mote_option_text text = mote_option_text_of(id);
        section = text.section ? text.section : section;
        if (!strstr(option->key, word) && !strstr(text.help, word))
            continue;
        char row[512];
        if (section)
            printf("%s%s\n", any ? "\n" : "", section);
        mote_describe_option(id, row, sizeof row);
        print_row(option->key, row);
        section = NULL;
        any = true;
    }
    return any || mote_fail(error, MOTE_ERROR_ARGUMENT, "no option mentions \"%s\"", word);
}

static const char *places_of(unsigned scope)
{
    switch (scope) {
    case MOTE_SCOPE_REACTION_ONLY: return "reaction";
    case MOTE_SCOPE_KEY_ONLY: return "key";
    case MOTE_SCOPE_BODY: return "scene, body";
    case MOTE_SCOPE_STEP: return "scene, body, step";
    case MOTE_SCOPE_STEP_ONLY: return "step";
    case MOTE_SCOPE_CLONE: return "scene, body, clone";
    case MOTE_SCOPE_ANY: return "scene, body, step, clone";
    default: return "scene";
    }
}

static const char *when_it_changes(const mote_option *option)
{
    switch (option->invalidates) {
    case MOTE_INVALIDATES_NOTHING:
    case MOTE_INVALIDATES_STAGE:
    case MOTE_INVALIDATES_ENDING: return "yes";
    case MOTE_INVALIDATES_PAINT: return "yes, except back to `model` if it began with a colour";
    case MOTE_INVALIDATES_DETAILS: return "while one of `lighting` and `sparkle` stays above 0";
    case MOTE_INVALIDATES_INDIRECT: return "if the shapes stay the same";
    default: return "no";
    }
}

static void print_markdown(void)
{
    printf(
        "# Options\n\nPrinted by `motefx reference markdown` from `src/script/options.def` and "
        "`src/motion/effects/`.\n"
        "[scenes.md](scenes.md) says how values are written, and how places inherit them.\n"
        "A live option changes at once in a running scene; for any other, the particles are made again.\n\n"
        "## Effects\n\n| Effect | What it does | Its defaults |\n| --- | --- | --- |\n");
    for (mote_effect_id effect = 0; effect < MOTE_EFFECT_COUNT; effect++) {
        printf("| `%s` | %s | ", mote_effects[effect].name, mote_effect_help[effect]);
        for (const char *c = mote_effects[effect].defaults; *c; c++)
            putchar(*c == ';' ? ' ' : *c);
        printf(" |\n");
    }
    for (mote_option_id id = 0; id < MOTE_OPTION_COUNT; id++) {
        const mote_option *option = &mote_option_table[id];
        const mote_option_text text = mote_option_text_of(id);
        char values[256];
        if (text.section)
            printf("\n## %s\n\n| Option | Meaning | Values | Default | Places | Live |\n"
                   "| --- | --- | --- | --- | --- | --- |\n",
                   text.section);
        mote_describe_values(option, values, sizeof values);
        printf("| `%s` | %s | %s | %s | %s%s | %s |\n", option->key, text.help, values,
               mote_default_of(option), places_of(option->scope), mote_option_is_keyable(id) ? ", key" : "",
               when_it_changes(option));
    }
}

bool mote_run_reference(const mote_host *host, const mote_request *request, mote_error *error)
{
    (void)host;
    static void (*const printers[])(void) = {mote_print_schema,         print_markdown,
                                             mote_print_man_page,       mote_print_bash_completion,
                                             mote_print_zsh_completion, mote_print_fish_completion};
    int format;
    if (!mote_parse_choice(MOTE_REFERENCE_FORMATS, request->operands[0], &format, error))
        return false;
    printers[format]();
    return true;
}
