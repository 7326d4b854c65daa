#include "language/traits.h"

#include "language/print.h"
#include <string.h>

const char *const mote_entry_names[MOTE_ENTRY_COUNT] = {"move", "place", "shade"};
const char *const mote_ending_names[MOTE_ENDING_COUNT] = {"shaped", "airborne", "heaped", "flat", "gone"};

bool mote_is_stage(const mote_syntax *declaration)
{
    const mote_syntax *parameter = declaration->a;
    return declaration->kind == MOTE_SYNTAX_FUNCTION && declaration->type == &mote_sl_void && parameter &&
           !parameter->next && parameter->reads && parameter->writes &&
           strcmp(parameter->type->name, "Particle") == 0;
}

static void read_options(mote_printer *options, const char *text)
{
    while (*(text += strspn(text, " \t;"))) {
        const size_t length = strcspn(text, " \t;");
        mote_print(options, "%s", options->length ? ";" : "");
        mote_print_bytes(options, text, length);
        text += length;
    }
}

static void read_ending(mote_compiler *compiler, const mote_pragma *pragma, mote_traits *out)
{
    for (out->ending = 1; out->ending < MOTE_ENDING_COUNT; out->ending++)
        if (strcmp(pragma->text, mote_ending_names[out->ending]) == 0)
            break;
    if (out->ending == MOTE_ENDING_COUNT)
        mote_mistake(compiler, &pragma->key, "an effect ends airborne, heaped, flat or gone");
    if (!out->entries[MOTE_ENTRY_PLACE])
        mote_mistake(compiler, &pragma->key,
                     "an effect that leaves a shape needs void place(inout Particle p)");
}

bool mote_read_traits(mote_compiler *compiler, const mote_syntax *before, const char *file, mote_traits *out)
{
    *out = (mote_traits){0};
    for (int i = 0; i < MOTE_ENTRY_COUNT && !compiler->failed; i++) {
        const mote_syntax *entry = out->entries[i] =
            mote_declaration(compiler->latest, before, mote_entry_names[i]);
        if (entry && !mote_is_stage(entry))
            mote_mistake(compiler, entry->token, "%s must be declared as void %s(inout Particle p)",
                         mote_entry_names[i], mote_entry_names[i]);
    }
    if (!out->entries[MOTE_ENTRY_MOVE])
        mote_mistake(compiler, &(mote_token){.file = file, .line = 1},
                     "an effect needs void move(inout Particle p)");
    out->ending = out->entries[MOTE_ENTRY_PLACE] != NULL;
    mote_printer options = {.compiler = compiler};
    for (const mote_pragma *pragma = compiler->pragmas; pragma && !compiler->failed; pragma = pragma->next) {
        if (mote_token_is(&pragma->key, "options")) {
            out->first_options = out->first_options ? out->first_options : pragma;
            read_options(&options, pragma->text);
        } else if (mote_token_is(&pragma->key, "ends")) {
            read_ending(compiler, pragma, out);
        } else if (mote_token_is(&pragma->key, "help")) {
            out->help = pragma;
        } else if (mote_token_is(&pragma->key, "partner")) {
            out->partner = pragma;
        } else if (mote_token_is(&pragma->key, "classic")) {
            out->classic = pragma;
        } else {
            mote_mistake(compiler, &pragma->key,
                         "unknown #pragma %.*s; there are options, ends, partner, classic and help",
                         MOTE_SPELLED(&pragma->key));
        }
    }
    out->options = options.text ? options.text : "";
    return !compiler->failed;
}
