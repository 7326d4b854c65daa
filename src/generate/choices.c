/* An enum for each list of choices in the table of options. */
#include "generate/generate.h"

#include <ctype.h>
#include <string.h>

void generate_capitals(mote_printer *out, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++)
        mote_print(out, "%c", isalnum((unsigned char)text[i]) ? toupper((unsigned char)text[i]) : '_');
}

static void print_name(mote_printer *out, const char *field, const char *choice, size_t length)
{
    mote_print(out, "    MOTE_");
    generate_capitals(out, field, strlen(field));
    mote_print(out, *choice == '-' ? "_MINUS" : "_");
    generate_capitals(out, choice, length);
}

void generate_choices(mote_printer *out)
{
    static const struct {
        const char *field, *type, *choices;
    } rows[] = {
#define SECTION(title)
#define OPTION(field, key, type, scope, invalidates, low, high, choices, ...) {#field, #type, choices},
#include "script/options.def"
    };
    mote_print(out, "#pragma once\n");
    for (size_t i = 0; i < MOTE_COUNT_OF(rows); i++) {
        if (!*rows[i].choices || strncmp(rows[i].type, "COLOR", 5) == 0)
            continue;
        mote_print(out, "enum mote_%s_choice {\n", rows[i].field);
        uint32_t count = 0;
        for (const char *at = rows[i].choices; *at; at += strcspn(at, "|") + 1, count++) {
            print_name(out, rows[i].field, at, strcspn(at, "|"));
            mote_print(out, ",\n");
        }
        mote_print(out, "};\nenum {");
        print_name(out, rows[i].field, "choices", strlen("choices"));
        mote_print(out, " = %u };\n", count);
    }
}
