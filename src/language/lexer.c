/* Text to tokens. Of the preprocessor there is #pragma, and #define without arguments. */
#include "language/language.h"
#include "language/scalar.h"
#include <string.h>

enum { MOST_MACROS = 128, MOST_TOKENS = 1 << 16 };

typedef struct macro {
    mote_token name;
    const char *text, *end;
    bool is_open; /* being expanded, and so not expanded again */
} macro;

typedef struct lexer {
    mote_compiler *compiler;
    mote_token here; /* the file and line */
    mote_token *tokens;
    size_t count, room, expansions;
    macro macros[MOST_MACROS];
    uint32_t macro_count;
    mote_pragma **last_pragma;
} lexer;

void mote_mistake(mote_compiler *compiler, const mote_token *at, const char *format, ...)
{
    if (compiler->failed)
        return;
    char cause[300];
    va_list arguments;
    va_start(arguments, format);
    mote_format_list(cause, sizeof cause, format, arguments);
    va_end(arguments);
    /* A long path loses its start, so that the line and the cause always fit. */
    const size_t length = strlen(at->file), cut = length > 180 ? length - 180 : 0;
    mote_error_set(compiler->error, MOTE_ERROR_FORMAT, "%s%s:%u: %s", cut ? "..." : "", at->file + cut,
                   at->line, cause);
    compiler->failed = true;
    compiler->failed_at = at->file;
}

void *mote_compiler_zero(mote_compiler *compiler, size_t count, size_t size)
{
    void *memory = compiler->failed ? NULL : mote_arena_zero(&compiler->arena, count, size, compiler->error);
    if (!memory && !compiler->failed)
        compiler->failed_at = NULL;
    compiler->failed = !memory;
    return memory;
}

bool mote_token_is(const mote_token *token, const char *text)
{
    int same = 0;
    while (same < token->length && text[same] && token->text[same] == text[same])
        same++;
    return same == token->length && !text[same];
}

bool mote_same_name(const mote_token *a, const mote_token *b)
{
    return a->length == b->length && memcmp(a->text, b->text, (size_t)a->length) == 0;
}

double mote_decimal(double digits, int exponent)
{
    double power = 1;
    for (int i = 0; i < exponent || i < -exponent; i++)
        power *= 10;
    return digits == 0 ? 0 : exponent < 0 ? digits / power : digits * power;
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

static bool is_line_end(char c)
{
    return c == '\n' || c == '\r';
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\f' || c == '\v';
}

static bool starts(const char *at, const char *end, const char *text)
{
    return (size_t)(end - at) >= strlen(text) && memcmp(at, text, strlen(text)) == 0;
}

static bool is_one_of(const char *at, const char *end, const char *letters)
{
    return at < end && *at && strchr(letters, *at);
}

static const char *past_word(const char *at, const char *end)
{
    while (at < end && (is_letter(*at) || is_digit(*at)))
        at++;
    return at;
}

static const char *past_space(lexer *l, const char *at, const char *end)
{
    for (bool in_comment = false;; at++) {
        if (at == end) {
            if (in_comment)
                mote_mistake(l->compiler, &l->here, "a comment is never closed");
            return at;
        }
        if (is_line_end(*at)) {
            l->here.line += !starts(at, end, "\r\n");
        } else if (starts(at, end, in_comment ? "*/" : "/*")) {
            in_comment = !in_comment;
            at++;
        } else if (!in_comment && starts(at, end, "//")) {
            while (at + 1 < end && !is_line_end(at[1]))
                at++;
        } else if (!in_comment && !is_blank(*at)) {
            return at;
        }
    }
}

static const char *read_integer(lexer *l, const char *at, const char *end, mote_token *token)
{
    const bool hex =
        *at == '0' && is_one_of(at + 1, end, "xX") && is_one_of(at + 2, end, "0123456789abcdefABCDEF");
    const uint32_t radix = hex ? 16 : *at == '0' ? 8 : 10;
    uint64_t value = 0;
    for (at += hex ? 2 : 0; at < end && value <= UINT32_MAX; at++) {
        const uint32_t digit = (uint32_t)(is_digit(*at)    ? *at - '0'
                                          : is_letter(*at) ? (*at | 32) - 'a' + 10
                                                           : 16);
        if (digit >= radix)
            break;
        value = value * radix + digit;
    }
    if (value > UINT32_MAX)
        mote_mistake(l->compiler, token, "this integer does not fit in 32 bits");
    token->bits = (uint32_t)value;
    token->kind = is_one_of(at, end, "uU") ? MOTE_TOKEN_UINT : MOTE_TOKEN_INT;
    return at + (token->kind == MOTE_TOKEN_UINT);
}

static const char *read_float(lexer *l, const char *at, const char *end, mote_token *token)
{
    double digits = 0;
    int exponent = 0;
    for (bool fraction = false; at < end && (is_digit(*at) || (*at == '.' && !fraction)); at++) {
        if (*at == '.') {
            fraction = true;
        } else if (digits < 1e17) {
            digits = digits * 10 + (*at - '0');
            exponent -= fraction;
        } else {
            exponent += !fraction;
        }
    }
    const char *power_at = is_one_of(at, end, "eE") ? at + 1 + is_one_of(at + 1, end, "+-") : end;
    if (power_at < end && is_digit(*power_at)) {
        int power = 0;
        for (at = power_at; at < end && is_digit(*at); at++)
            power = power < 400 ? power * 10 + (*at - '0') : power;
        exponent += power_at[-1] == '-' ? -power : power;
    }
    const double value = mote_decimal(digits, exponent);
    if (value >= 0x1.ffffffp127)
        mote_mistake(l->compiler, token, "this number is too large for a float");
    else
        token->bits = mote_bits_of((float)value);
    token->kind = MOTE_TOKEN_FLOAT;
    return at + is_one_of(at, end, "fF");
}

static const char *read_symbol(lexer *l, const char *at, const char *end, mote_token *token)
{
    static const char *const long_symbols[] = {
        "<<=", ">>=", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "^^",
        "++",  "--",  "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^="};
    token->kind = MOTE_TOKEN_SYMBOL;
    for (size_t i = 0; i < MOTE_COUNT_OF(long_symbols); i++)
        if (starts(at, end, long_symbols[i]))
            return at + strlen(long_symbols[i]);
    if (is_one_of(at, end, "+-*/%<>=!&|^~?:;,.(){}[]"))
        return at + 1;
    if (*at > ' ' && *at < 127)
        mote_mistake(l->compiler, token, "the character %c has no meaning here", *at);
    else
        mote_mistake(l->compiler, token, "outside comments, only ASCII text is allowed (found byte %u)",
                     (unsigned char)*at);
    return end;
}

static mote_token read_token(lexer *l, const char *at, const char *end)
{
    mote_token token = l->here;
    token.text = at;
    if (is_letter(*at)) {
        token.kind = MOTE_TOKEN_NAME;
        at = past_word(at, end);
    } else if (is_digit(*at) || (*at == '.' && at + 1 < end && is_digit(at[1]))) {
        const char *after = at;
        while (after < end && is_digit(*after))
            after++;
        at = (is_one_of(after, end, ".eE") ? read_float : read_integer)(l, at, end, &token);
        if (past_word(at, end) != at) {
            token.length = (int)(past_word(at, end) - token.text);
            mote_mistake(l->compiler, &token, "%.*s is not a number", MOTE_SPELLED(&token));
        }
    } else {
        at = read_symbol(l, at, end, &token);
    }
    token.length = (int)(at - token.text);
    return token;
}

static void append(lexer *l, mote_token token)
{
    if (l->count == l->room) {
        l->room = l->room ? 4 * l->room : 256;
        if (l->room > MOST_TOKENS)
            mote_mistake(l->compiler, &token, "the text is too long: the limit is %d tokens", MOST_TOKENS);
        mote_token *more = mote_compiler_zero(l->compiler, l->room, sizeof *more);
        if (!more)
            return;
        l->tokens = l->tokens ? memcpy(more, l->tokens, l->count * sizeof *more) : more;
    }
    l->tokens[l->count++] = token;
}

static mote_token read_word(const lexer *l, const char **at, const char *end)
{
    while (*at < end && is_blank(**at))
        ++*at;
    mote_token word = l->here;
    word.text = *at;
    *at = past_word(*at, end);
    word.length = (int)(*at - word.text);
    return word;
}

static void add_pragma(lexer *l, mote_token key, const char *at, const char *end)
{
    while (at < end && is_blank(*at))
        at++;
    while (end > at && is_blank(end[-1]))
        end--;
    mote_pragma *pragma = mote_compiler_zero(l->compiler, 1, sizeof *pragma);
    char *text = mote_compiler_zero(l->compiler, (size_t)(end - at) + 1, 1);
    if (text) {
        *pragma = (mote_pragma){.key = key, .text = memcpy(text, at, (size_t)(end - at))};
        *l->last_pragma = pragma;
        l->last_pragma = &pragma->next;
    }
}

/* From after the # to the end of the line, or to a comment. */
static const char *read_directive(lexer *l, const char *at, const char *end)
{
    const char *stop = at;
    while (stop < end && !is_line_end(*stop) && !starts(stop, end, "//") && !starts(stop, end, "/*"))
        stop++;
    const mote_token directive = read_word(l, &at, stop), name = read_word(l, &at, stop);
    if (mote_token_is(&directive, "pragma"))
        add_pragma(l, name, at, stop);
    else if (mote_token_is(&directive, "version"))
        return stop;
    else if (!mote_token_is(&directive, "define"))
        mote_mistake(l->compiler, &name, "#%.*s is not supported; only #define and #pragma are",
                     MOTE_SPELLED(&directive));
    else if (!name.length || starts(at, stop, "("))
        mote_mistake(l->compiler, &name, "#define takes a name and no arguments; write a function instead");
    else if (l->macro_count == MOST_MACROS)
        mote_mistake(l->compiler, &name, "too many #defines: the limit is %d", MOST_MACROS);
    else
        l->macros[l->macro_count++] = (macro){.name = name, .text = at, .end = stop};
    return stop;
}

static void read_text(lexer *l, const char *at, const char *end, bool in_macro)
{
    while ((at = past_space(l, at, end)) < end && !l->compiler->failed) {
        if (*at == '#' && !in_macro) {
            at = read_directive(l, at + 1, end);
            continue;
        }
        const mote_token token = read_token(l, at, end);
        at += token.length;
        macro *found = NULL;
        for (uint32_t i = 0; i < l->macro_count; i++)
            if (!l->macros[i].is_open && mote_same_name(&l->macros[i].name, &token))
                found = &l->macros[i];
        if (l->compiler->failed)
            return;
        if (!found) {
            append(l, token);
        } else if ((l->expansions += 1 + (size_t)(found->end - found->text)) > 16 * MOST_TOKENS) {
            mote_mistake(l->compiler, &token, "the #defines expand to too much text");
        } else {
            found->is_open = true;
            read_text(l, found->text, found->end, true);
            found->is_open = false;
        }
    }
}

const mote_token *mote_tokenize(mote_compiler *compiler, const char *file, const char *text, size_t size,
                                size_t *count)
{
    lexer l = {.compiler = compiler, .here = {.text = "", .file = file, .line = 1}};
    compiler->pragmas = NULL;
    l.last_pragma = &compiler->pragmas;
    const char *end = text + size;
    read_text(&l, text + (starts(text, end, "\xef\xbb\xbf") ? 3 : 0), end, false);
    l.here.line = l.count ? l.tokens[l.count - 1].line : 1;
    if (!compiler->failed)
        append(&l, l.here);
    *count = l.count;
    return compiler->failed ? NULL : l.tokens;
}
