#include "generate/generate.h"

#include <string.h>

static bool is_word(const mote_token *token)
{
    return token->kind != MOTE_TOKEN_SYMBOL;
}

/* As in `a - -b`, which must not become `a--b`. */
static bool would_join(const mote_token *first, const mote_token *second)
{
    const char last = first->text[first->length - 1];
    return is_word(first) ? is_word(second) : last == *second->text && strchr("+-&|^<>", last);
}

void generate_glsl(mote_printer *out, const mote_syntax *declaration)
{
    /* `const float a = 1.0, b = 2.0;` is two declarations, which are printed one after the other. */
    const bool is_constant = declaration->kind == MOTE_SYNTAX_VARIABLE;
    const bool continues = declaration->next && declaration->next->first == declaration->first;
    const mote_token *first = continues ? declaration->next->end + 1 : declaration->first;
    for (const mote_token *token = first; token < declaration->end + is_constant; token++)
        mote_print(out, "%s%.*s", token > first && would_join(token - 1, token) ? " " : "", token->length,
                   token->text);
    mote_print(out, "\n");
}

void generate_verbatim(mote_printer *out, const char *text)
{
    bool in_line = false, after_blank = false;
    for (; *text; text++) {
        const char *comment_end = strncmp(text, "/*", 2) == 0   ? strstr(text + 2, "*/")
                                  : strncmp(text, "//", 2) == 0 ? text + strcspn(text, "\n") - 2
                                                                : NULL;
        if (comment_end || *text == ' ' || *text == '\t' || *text == '\r') {
            text = comment_end ? comment_end + 1 : text;
            after_blank = true;
            continue;
        }
        if (*text != '\n' || in_line)
            mote_print(out, "%s%c", in_line && after_blank && *text != '\n' ? " " : "", *text);
        in_line = *text != '\n';
        after_blank = false;
    }
}

void generate_string(mote_printer *out, const char *name, const mote_printer *text)
{
    mote_print(out, "#define %s \"", name);
    for (const char *at = text->text; at < text->text + text->length; at++)
        if (*at == '\n' || !*at)
            mote_print(out, "\\%s\" \\\n    \"", *at ? "n" : "0");
        else
            mote_print(out, "%s%c", *at == '"' || *at == '\\' ? "\\" : "", *at);
    mote_print(out, "\"\n");
}
