/* The man page, from the tables of commands, flags, effects and options. */
#include "cli/commands.h"
#include "cli/manual.h"
#include "sample/builtin.h"
#include <stdio.h>

/* As plain text to roff, so that what is copied from the page can be typed. */
static void print_escaped(const char *text)
{
    for (; *text; text++)
        switch (*text) {
        case '-': printf("\\-"); break;
        case '\\': printf("\\e"); break;
        case '\'': printf("\\(aq"); break;
        case '`': printf("\\(ga"); break;
        default: putchar(*text); break;
        }
}

/* The empty escape keeps a leading full stop from being a request. */
static void print_line(const char *text)
{
    printf("\\&");
    print_escaped(text);
    printf("\n");
}

/* `value` may be NULL. */
static void print_entry(const char *name, const char *value, const char *help)
{
    printf(".TP\n\\fB");
    print_escaped(name);
    printf("\\fR%s%s%s\n", value ? " \\fI" : "", value ? value : "", value ? "\\fR" : "");
    print_line(help);
}

static void print_commands(void)
{
    printf(".SH COMMANDS\n");
    for (const mote_command *command = mote_commands; command->name; command++)
        print_entry(command->name, command->operands, command->help);
    printf(".PP\nThe name of any effect is a command too, like \\fBmorph\\fR.\n.PP\n"
           "A \\fISHAPE\\fR is a model, point cloud or picture file, \\fBtext:\\fIWORDS\\fR, or one of\n");
    for (size_t i = 0; mote_builtin_name(i); i++)
        printf(".BR shape:%s %s\n", mote_builtin_name(i), mote_builtin_name(i + 1) ? "," : ".");
}

static void print_flags(void)
{
    printf(".SH FLAGS\n");
    for (const mote_flag *flag = mote_flags; flag < mote_flags + MOTE_FLAG_TOTAL; flag++) {
        char name[64];
        print_entry(mote_spell_flag(flag, name, sizeof name), flag->value, flag->help);
    }
}

static void print_options(void)
{
    printf(".SH EFFECTS\n");
    for (mote_effect_id effect = 0; effect < MOTE_EFFECT_COUNT; effect++)
        print_entry(mote_effects[effect].name, NULL, mote_effect_help[effect]);
    printf(".SH OPTIONS\nEach is a key of a scene file, and of \\fB\\-\\-set\\fR.\n"
           "Later wins: defaults, preset, scene file, flags.\n");
    for (mote_option_id id = 0; id < MOTE_OPTION_COUNT; id++) {
        char description[512];
        if (mote_option_text_of(id).section)
            printf(".SS %s\n", mote_option_text_of(id).section);
        mote_describe_option(id, description, sizeof description);
        print_entry(mote_option_table[id].key, NULL, description);
    }
}

void mote_print_man_page(void)
{
    printf(".TH MOTEFX 1 \"\" \"motefx %s\" \"User Commands\"\n.nh\n.ad l\n"
           ".SH NAME\nmotefx \\- turn 3D models, pictures and text into animated particles\n"
           ".SH SYNOPSIS\n.B motefx\n.I COMMAND\n.RI [ OPERAND ...]\n.RI [ FLAG ...]\n"
           ".SH DESCRIPTION\nmotefx covers shapes with particles, and morphs, crumbles or dissolves them.\n"
           "With \\fB\\-o\\fR it writes video, pictures or points, with or without a GPU.\n"
           "Without, it plays in a window, where \\fBH\\fR lists the keys.\n",
           mote_version());
    print_commands();
    print_flags();
    print_options();
    printf(".SH EXIT STATUS\n%s\n.SH EXAMPLES\n.EX\n", MOTE_EXIT_STATUSES);
    for (const char *const *example = mote_examples; *example; example++)
        print_line(*example);
    printf(".EE\n.SH FILES\nUnder the prefix where motefx is installed:\n");
    print_entry("share/motefx/scene.schema.json", NULL, "The JSON Schema of a scene file");
    print_entry("share/motefx/examples", NULL, "Examples");
    print_entry("share/doc/motefx", NULL, "The manual");
    printf(".SH SEE ALSO\n.BR ffmpeg (1)\n");
}
