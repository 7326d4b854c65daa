/* Completion for bash, zsh and fish, from the tables of commands, flags, effects and options. */
#include "base/words.h"
#include "cli/commands.h"
#include "cli/manual.h"
#include "sample/builtin.h"
#include <stdio.h>
#include <string.h>

/* Each word of "a|b|c|" after a space and `key=`, or after the space alone if there is no key. */
static void print_words(const char *key, const char *list)
{
    int length;
    const char *word;
    for (int i = 0; (word = mote_word_at(list, i, &length)); i++)
        printf(" %s%s%.*s", key ? key : "", key ? "=" : "", length, word);
}

static const char *words_of_option(const mote_option *option)
{
    return option->type == MOTE_TYPE_FLAG ? "true|false|" : option->choices;
}

static const char *words_of_flag(const mote_flag *flag)
{
    for (mote_option_id id = 0; flag->option && id < MOTE_OPTION_COUNT; id++)
        if (strcmp(mote_option_table[id].key, flag->option) == 0)
            return words_of_option(&mote_option_table[id]);
    return flag == &mote_flags[MOTE_FLAG_RENDERER]  ? MOTE_RENDERER_NAMES
           : flag == &mote_flags[MOTE_FLAG_QUALITY] ? MOTE_QUALITY_NAMES
           : flag == &mote_flags[MOTE_FLAG_SPACE]   ? MOTE_SPACE_NAMES
           : flag == &mote_flags[MOTE_FLAG_ISA]     ? MOTE_ISA_NAMES
                                                    : "";
}

static void print_keys(void)
{
    for (mote_option_id id = 0; id < MOTE_OPTION_COUNT; id++)
        if (mote_option_table[id].scope & MOTE_IN_SCENE)
            printf(" %s=", mote_option_table[id].key);
}

static void print_assignments(void)
{
    for (mote_option_id id = 0; id < MOTE_OPTION_COUNT; id++)
        if (mote_option_table[id].scope & MOTE_IN_SCENE)
            print_words(mote_option_table[id].key, words_of_option(&mote_option_table[id]));
}

static void print_shapes(void)
{
    for (size_t i = 0; mote_builtin_name(i); i++)
        printf(" shape:%s", mote_builtin_name(i));
}

static void for_each_command(void (*print)(const char *name, const char *help))
{
    for (const mote_command *command = mote_commands; command->name; command++)
        print(command->name, command->help);
    for (mote_effect_id effect = 0; effect < MOTE_EFFECT_COUNT; effect++) {
        const mote_command *command = mote_commands;
        while (command->name && strcmp(command->name, mote_effects[effect].name) != 0)
            command++;
        if (!command->name)
            print(mote_effects[effect].name, mote_effect_help[effect]);
    }
}

/* Its first sentence, to stand between single quotes, which none of the shells lets it contain. */
static void print_help(const char *help)
{
    for (; *help && strncmp(help, ". ", 2) != 0; help++)
        if (!strchr("'[]\\`", *help))
            putchar(*help);
}

static void print_name(const char *name, const char *help)
{
    (void)help;
    printf(" %s", name);
}

static void print_bash_values(void)
{
    for (const mote_flag *flag = mote_flags; flag < mote_flags + MOTE_FLAG_TOTAL; flag++) {
        if (!flag->value)
            continue;
        printf(flag->letter ? "    --%s | -%c) " : "    --%s) ", flag->name, flag->letter);
        if (flag == &mote_flags[MOTE_FLAG_OUTPUT]) {
            printf("return ;;\n");
            continue;
        }
        printf("compopt +o default 2>/dev/null; words='");
        print_words(NULL, words_of_flag(flag));
        if (flag == &mote_flags[MOTE_FLAG_SET]) {
            print_keys();
            printf("'\n        [[ $word == *=* ]] && compopt -o default 2>/dev/null\n"
                   "        [[ $word == *=* ]] && words='");
            print_assignments();
        }
        printf("' ;;\n");
    }
}

/* Bash breaks words at = and :, so this splits the line itself. With no reply, bash offers files. */
void mote_print_bash_completion(void)
{
    printf("_motefx() {\n"
           "    local line=${COMP_LINE:0:COMP_POINT} before words=\n"
           "    local word=${line##* }\n"
           "    read -ra before <<<\"${line%%\"$word\"}\"\n"
           "    [[ $word == --*=* ]] && before+=(\"${word%%%%=*}\") && word=${word#*=}\n"
           "    case ${before[-1]} in\n");
    print_bash_values();
    printf("    *)\n        if [[ $word == -* ]]; then words='");
    for (const mote_flag *flag = mote_flags; flag < mote_flags + MOTE_FLAG_TOTAL; flag++)
        printf(" --%s", flag->name);
    printf("'\n        elif ((${#before[@]} == 1)); then words='");
    for_each_command(print_name);
    printf("'\n        elif [[ ${before[1]} == reference ]]; then words='");
    print_words(NULL, MOTE_REFERENCE_FORMATS);
    printf("'\n        elif [[ $word == shape:* ]]; then words='");
    print_shapes();
    printf("'\n        fi ;;\n    esac\n"
           "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n"
           "    [[ ${COMPREPLY[0]-} == *= ]] && compopt -o nospace 2>/dev/null\n"
           "    [[ $word == *[=:]* && $COMP_WORDBREAKS == *\"${word//[^=:]/}\"* ]] &&\n"
           "        COMPREPLY=(\"${COMPREPLY[@]#*[=:]}\")\n"
           "    return 0\n}\ncomplete -o default -F _motefx motefx\n");
}

static void print_zsh_command(const char *name, const char *help)
{
    printf("    '%s:", name);
    print_help(help);
    printf("'\n");
}

static void print_zsh_flag(const mote_flag *flag)
{
    const bool sets = flag == &mote_flags[MOTE_FLAG_SET];
    if (flag->letter)
        printf("    {-%c%s,--%s%s}'[", flag->letter, flag->value ? "+" : "", flag->name,
               flag->value ? "=" : "");
    else
        printf("    '%s--%s%s[", sets ? "*" : "", flag->name, flag->value ? "=" : "");
    print_help(flag->help);
    printf(flag->value ? "]:%s:" : "]", flag->name);
    if (*words_of_flag(flag)) {
        printf("(");
        print_words(NULL, words_of_flag(flag));
        printf(")");
    }
    printf("%s' \\\n", sets ? "->set" : flag == &mote_flags[MOTE_FLAG_OUTPUT] ? "_files" : "");
}

void mote_print_zsh_completion(void)
{
    printf("#compdef motefx\nlocal context state state_descr line\nlocal -A opt_args\nlocal -a names=(\n");
    for_each_command(print_zsh_command);
    printf(")\n_arguments -S \\\n");
    for (const mote_flag *flag = mote_flags; flag < mote_flags + MOTE_FLAG_TOTAL; flag++)
        print_zsh_flag(flag);
    printf("    '1:command:->command' '*:operand:->operand' && return\n"
           "case $state,$line[1],$PREFIX in\ncommand,*) _describe command names ;;\nset,*=*) compadd --");
    print_assignments();
    printf(" || { compset -P '*=' && _files } ;;\nset,*) compadd -S '' --");
    print_keys();
    printf(" ;;\noperand,reference,*) compadd --");
    print_words(NULL, MOTE_REFERENCE_FORMATS);
    printf(" ;;\noperand,*,shape:*) compadd --");
    print_shapes();
    printf(" ;;\noperand,*) _files ;;\nesac\n");
}

static void print_fish_command(const char *name, const char *help)
{
    printf("complete -c motefx -n __fish_use_subcommand -f -a %s -d '", name);
    print_help(help);
    printf("'\n");
}

static void print_fish_flag(const mote_flag *flag)
{
    printf(flag->letter ? "complete -c motefx -l %s -s %c" : "complete -c motefx -l %s", flag->name,
           flag->letter);
    if (flag == &mote_flags[MOTE_FLAG_OUTPUT]) {
        printf(" -r -F");
    } else if (flag->value) {
        printf(" -x -a '");
        print_words(NULL, words_of_flag(flag));
        if (flag == &mote_flags[MOTE_FLAG_SET]) {
            print_keys();
            print_assignments();
        }
        printf("'");
    }
    printf(" -d '");
    print_help(flag->help);
    printf("'\n");
}

void mote_print_fish_completion(void)
{
    for_each_command(print_fish_command);
    for (const mote_flag *flag = mote_flags; flag < mote_flags + MOTE_FLAG_TOTAL; flag++)
        print_fish_flag(flag);
    printf("complete -c motefx -n '__fish_seen_subcommand_from reference' -f -a '");
    print_words(NULL, MOTE_REFERENCE_FORMATS);
    printf(
        "'\ncomplete -c motefx -n 'not __fish_use_subcommand; and not __fish_seen_subcommand_from reference "
        "options play' -a '");
    print_shapes();
    printf("'\n");
}
