/* Tokens to declarations. After a mistake the parser stands at the end, so every loop here stops. */
#include "language/language.h"
#include <string.h>

enum { DEEPEST = 96, MOST_DECLARATIONS = 512, MOST_MEMBERS = 256 };

typedef struct parser {
    mote_compiler *compiler;
    const mote_token *at, *end;
    uint32_t depth, declarations;
    mote_syntax spare; /* stands in for every node once memory or the text has failed */
} parser;

typedef struct list {
    const mote_syntax *first;
    mote_syntax *last;
} list;

static bool more(parser *p)
{
    if (p->compiler->failed)
        p->at = p->end;
    return p->at < p->end;
}

static bool accept(parser *p, const char *text)
{
    const bool found = more(p) && mote_token_is(p->at, text);
    p->at += found;
    return found;
}

static void expected(parser *p, const char *what)
{
    if (more(p))
        mote_mistake(p->compiler, p->at, "expected %s, not %.*s", what, MOTE_SPELLED(p->at));
    else
        mote_mistake(p->compiler, p->at, "expected %s before the end of the file", what);
    p->at = p->end;
}

static void expect(parser *p, const char *symbol)
{
    if (accept(p, symbol) || p->compiler->failed)
        return;
    /* A missing semicolon is noticed on the next line, but belongs to this one. */
    if (*symbol == ';')
        mote_mistake(p->compiler, p->at - 1, "expected ; after %.*s", MOTE_SPELLED(p->at - 1));
    expected(p, symbol);
}

static mote_syntax *node(parser *p, mote_syntax_kind kind, const mote_token *token)
{
    mote_syntax *made = mote_compiler_zero(p->compiler, 1, sizeof *made);
    made = made ? made : &p->spare;
    *made = (mote_syntax){.kind = kind, .token = token};
    return made;
}

static void append(list *items, mote_syntax *item)
{
    *(items->last ? &items->last->next : &items->first) = item;
    items->last = item;
}

static bool enter(parser *p)
{
    if (++p->depth > DEEPEST)
        mote_mistake(p->compiler, p->at, "this is nested too deeply");
    return more(p);
}

static bool is_among(const mote_token *token, const char *const *words)
{
    while (*words && !mote_token_is(token, *words))
        words++;
    return *words;
}

static const mote_syntax *declaration_of(const parser *p, const mote_token *name)
{
    const mote_syntax *found = p->compiler->latest;
    while (found && !mote_same_name(found->token, name))
        found = found->next;
    return found;
}

static const mote_sl_type *type_named(const parser *p, const mote_token *name)
{
    if (name->kind != MOTE_TOKEN_NAME)
        return NULL;
    if (!p->compiler->is_users && mote_token_is(name, mote_sl_generic.name))
        return &mote_sl_generic;
    const mote_sl_type *basic = mote_sl_basic_type(name);
    const mote_syntax *found = basic ? NULL : declaration_of(p, name);
    return found && found->kind == MOTE_SYNTAX_STRUCT ? found->type : basic;
}

static bool is_keyword(const mote_token *token)
{
    static const char *const words[] = {
        "if",  "else",  "for",  "while", "do",     "break",   "continue", "return",  "const", "in",
        "out", "inout", "true", "false", "struct", "uniform", "switch",   "discard", NULL};
    return is_among(token, words) || mote_sl_basic_type(token);
}

static const mote_token *parse_name(parser *p)
{
    if (more(p) && p->at->kind == MOTE_TOKEN_NAME && !is_keyword(p->at))
        return p->at++;
    expected(p, "a name");
    return p->end;
}

/* `element`, or if [SIZE] follows an array of it. An array with no size takes that of its value. */
static const mote_sl_type *parse_array(parser *p, const mote_sl_type *element)
{
    if (!accept(p, "["))
        return element;
    uint32_t count = 0;
    if (!accept(p, "]") && more(p)) {
        const mote_syntax *constant = declaration_of(p, p->at);
        const bool is_literal = constant && constant->is_const && constant->a->kind == MOTE_SYNTAX_LITERAL;
        const mote_token *size = is_literal ? constant->a->token : p->at;
        count = size->kind == MOTE_TOKEN_INT || size->kind == MOTE_TOKEN_UINT ? size->bits : 0;
        if (!count)
            expected(p, "an array's size, as a number or a top-level constant");
        p->at += more(p);
        expect(p, "]");
    }
    if (element->form == MOTE_SL_ARRAY || !element->size)
        mote_mistake(p->compiler, p->at, "there are no arrays of %s", element->name);
    if ((uint64_t)count * element->size > MOTE_SL_LARGEST_TYPE)
        mote_mistake(p->compiler, p->at, "an array may hold up to %d numbers", MOTE_SL_LARGEST_TYPE);
    enum { NAME_SIZE = 80 };
    mote_sl_type *array = mote_compiler_zero(p->compiler, 1, sizeof *array);
    char *name = mote_compiler_zero(p->compiler, NAME_SIZE, 1);
    if (!name)
        return element;
    mote_format(name, NAME_SIZE, count ? "%s[%u]" : "%s[]", element->name, count);
    *array = (mote_sl_type){name, MOTE_SL_ARRAY, element->base, count * element->size, count, element, NULL};
    return array;
}

static bool accept_precision(parser *p)
{
    return accept(p, "highp") || accept(p, "mediump") || accept(p, "lowp");
}

static const mote_sl_type *parse_type(parser *p)
{
    accept_precision(p);
    const mote_sl_type *type = more(p) ? type_named(p, p->at) : NULL;
    if (!type) {
        expected(p, "a type such as float or vec3");
        return &mote_sl_void;
    }
    p->at++;
    return parse_array(p, type);
}

static mote_syntax *parse_expression(parser *p);

static mote_syntax *parse_call(parser *p, const mote_token *name, const mote_sl_type *type)
{
    mote_syntax *call = node(p, MOTE_SYNTAX_CALL, name);
    list arguments = {0};
    expect(p, "(");
    if (!accept(p, ")")) {
        do
            append(&arguments, parse_expression(p));
        while (accept(p, ","));
        expect(p, ")");
    }
    call->type = type;
    call->a = arguments.first;
    return call;
}

static mote_syntax *parse_primary(parser *p)
{
    const mote_token *token = p->at;
    if (accept(p, "(")) {
        mote_syntax *inner = parse_expression(p);
        expect(p, ")");
        return inner;
    }
    if (accept(p, "true") || accept(p, "false"))
        return node(p, MOTE_SYNTAX_LITERAL, token);
    if (more(p) && type_named(p, token))
        return parse_call(p, token, parse_type(p));
    if (!more(p) || token->kind == MOTE_TOKEN_SYMBOL || is_keyword(token)) {
        expected(p, "a value");
        return node(p, MOTE_SYNTAX_LITERAL, token);
    }
    p->at++;
    if (token->kind != MOTE_TOKEN_NAME)
        return node(p, MOTE_SYNTAX_LITERAL, token);
    return mote_token_is(p->at, "(") ? parse_call(p, token, NULL) : node(p, MOTE_SYNTAX_NAME, token);
}

static mote_syntax *parse_postfix(parser *p)
{
    for (mote_syntax *value = parse_primary(p), *outer;; value = outer) {
        const mote_token *token = p->at;
        if (accept(p, ".")) {
            outer = node(p, MOTE_SYNTAX_MEMBER, parse_name(p));
        } else if (accept(p, "[")) {
            outer = node(p, MOTE_SYNTAX_INDEX, token);
            outer->b = parse_expression(p);
            expect(p, "]");
        } else if (accept(p, "++") || accept(p, "--")) {
            outer = node(p, MOTE_SYNTAX_POSTFIX, token);
        } else {
            return value;
        }
        outer->a = value;
    }
}

static mote_syntax *parse_prefix(parser *p)
{
    static const char *const operators[] = {"-", "+", "!", "~", "++", "--", NULL};
    mote_syntax *value;
    if (enter(p) && is_among(p->at, operators)) {
        value = node(p, MOTE_SYNTAX_PREFIX, p->at++);
        value->a = parse_prefix(p);
    } else {
        value = parse_postfix(p);
    }
    p->depth--;
    return value;
}

/* 0 for what is not a binary operator. */
static int precedence_of(const mote_token *token)
{
    static const char *const levels[][5] = {{"||"},       {"^^"},     {"&&"},         {"|"},
                                            {"^"},        {"&"},      {"==", "!="},   {"<", ">", "<=", ">="},
                                            {"<<", ">>"}, {"+", "-"}, {"*", "/", "%"}};
    for (int level = 0; level < (int)MOTE_COUNT_OF(levels); level++)
        if (is_among(token, levels[level]))
            return level + 1;
    return 0;
}

static mote_syntax *parse_binary(parser *p, int above)
{
    mote_syntax *left = parse_prefix(p);
    while (more(p) && precedence_of(p->at) > above) {
        mote_syntax *both = node(p, MOTE_SYNTAX_BINARY, p->at++);
        both->a = left;
        both->b = parse_binary(p, precedence_of(both->token));
        left = both;
    }
    return left;
}

static mote_syntax *parse_expression(parser *p)
{
    static const char *const assignments[] = {
        "=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=", NULL};
    enter(p);
    mote_syntax *left = parse_binary(p, 0), *whole = left;
    if (accept(p, "?")) {
        whole = node(p, MOTE_SYNTAX_CHOICE, p->at - 1);
        whole->a = left;
        whole->b = parse_expression(p);
        expect(p, ":");
        whole->c = parse_expression(p);
    } else if (more(p) && is_among(p->at, assignments)) {
        whole = node(p, MOTE_SYNTAX_ASSIGN, p->at++);
        whole->a = left;
        whole->b = parse_expression(p);
    }
    p->depth--;
    return whole;
}

static mote_syntax *parse_variable(parser *p, const mote_sl_type *type, bool is_const, bool may_have_value)
{
    mote_syntax *variable = node(p, MOTE_SYNTAX_VARIABLE, parse_name(p));
    variable->type = parse_array(p, type);
    variable->is_const = is_const;
    if (may_have_value && accept(p, "="))
        variable->a = parse_expression(p);
    if (is_const && may_have_value && !variable->a)
        expected(p, "= and the constant's value");
    if (type->form == MOTE_SL_VOID)
        mote_mistake(p->compiler, variable->token, "a variable cannot be void");
    if (variable->type->form == MOTE_SL_ARRAY && !variable->type->count && !variable->a)
        mote_mistake(p->compiler, variable->token, "this array needs a size");
    return variable;
}

/* Declarations or expressions, between commas. */
static mote_syntax *parse_sequence(parser *p)
{
    mote_syntax *sequence = node(p, MOTE_SYNTAX_SEQUENCE, p->at);
    const bool is_const = accept(p, "const");
    const bool declares = is_const || accept_precision(p) ||
                          (more(p) && p->at->kind == MOTE_TOKEN_NAME && !is_keyword(p->at + 1) &&
                           p->at[1].kind == MOTE_TOKEN_NAME && p->at[1].line == p->at->line) ||
                          (more(p) && type_named(p, p->at) && !mote_token_is(p->at + 1, "("));
    const mote_sl_type *type = declares ? parse_type(p) : NULL;
    list items = {0};
    do
        append(&items, type ? parse_variable(p, type, is_const, true) : parse_expression(p));
    while (accept(p, ","));
    sequence->a = items.first;
    return sequence;
}

static mote_syntax *parse_statement(parser *p);

static mote_syntax *parse_block(parser *p)
{
    mote_syntax *block = node(p, MOTE_SYNTAX_BLOCK, p->at);
    list statements = {0};
    expect(p, "{");
    while (more(p) && !mote_token_is(p->at, "}"))
        append(&statements, parse_statement(p));
    expect(p, "}");
    block->a = statements.first;
    return block;
}

static mote_syntax *parse_condition(parser *p)
{
    expect(p, "(");
    mote_syntax *condition = parse_expression(p);
    expect(p, ")");
    return condition;
}

/* As a block that holds the first clause and then the loop. */
static mote_syntax *parse_for(parser *p, const mote_token *token)
{
    mote_syntax *block = node(p, MOTE_SYNTAX_BLOCK, token), *loop = node(p, MOTE_SYNTAX_LOOP, token);
    list parts = {0};
    expect(p, "(");
    if (!mote_token_is(p->at, ";"))
        append(&parts, parse_sequence(p));
    expect(p, ";");
    if (mote_token_is(p->at, ";"))
        mote_mistake(p->compiler, token, "a loop needs a condition that ends it");
    loop->a = parse_expression(p);
    expect(p, ";");
    loop->c = mote_token_is(p->at, ")") ? NULL : parse_sequence(p);
    expect(p, ")");
    loop->b = parse_statement(p);
    append(&parts, loop);
    block->a = parts.first;
    return block;
}

static mote_syntax *parse_simple_statement(parser *p)
{
    static const char *const unsupported[] = {"do", "switch", "discard", NULL};
    const mote_token *token = p->at;
    mote_syntax *statement;
    if (p->compiler->is_kernel && accept(p, "discard")) {
        statement = node(p, MOTE_SYNTAX_DISCARD, token);
    } else if (is_among(token, unsupported)) {
        mote_mistake(p->compiler, token, "%.*s is not supported", MOTE_SPELLED(token));
        statement = node(p, MOTE_SYNTAX_SEQUENCE, token);
    } else if (accept(p, "break")) {
        statement = node(p, MOTE_SYNTAX_BREAK, token);
    } else if (accept(p, "continue")) {
        statement = node(p, MOTE_SYNTAX_CONTINUE, token);
    } else if (accept(p, "return")) {
        statement = node(p, MOTE_SYNTAX_RETURN, token);
        statement->a = mote_token_is(p->at, ";") ? NULL : parse_expression(p);
    } else {
        statement = mote_token_is(p->at, ";") ? node(p, MOTE_SYNTAX_SEQUENCE, token) : parse_sequence(p);
    }
    expect(p, ";");
    return statement;
}

static mote_syntax *parse_statement(parser *p)
{
    const mote_token *token = p->at;
    mote_syntax *statement;
    if (enter(p) && mote_token_is(token, "{")) {
        statement = parse_block(p);
    } else if (accept(p, "if")) {
        statement = node(p, MOTE_SYNTAX_IF, token);
        statement->a = parse_condition(p);
        statement->b = parse_statement(p);
        statement->c = accept(p, "else") ? parse_statement(p) : NULL;
    } else if (accept(p, "for")) {
        statement = parse_for(p, token);
    } else if (accept(p, "while")) {
        statement = node(p, MOTE_SYNTAX_LOOP, token);
        statement->a = parse_condition(p);
        statement->b = parse_statement(p);
    } else {
        statement = parse_simple_statement(p);
    }
    p->depth--;
    return statement;
}

static bool same_parameters(const mote_syntax *a, const mote_syntax *b)
{
    for (; a && b && mote_sl_same_type(a->type, b->type); a = a->next)
        b = b->next;
    return !a && !b;
}

/* A user's name hides one from another file, so that the library can grow without breaking effects. */
static void declare(parser *p, mote_syntax *declaration, const mote_token *first)
{
    for (const mote_syntax *other = p->compiler->latest; other && !p->compiler->failed; other = other->next)
        if (mote_same_name(other->token, declaration->token) && !p->compiler->is_kernel &&
            (!p->compiler->is_users || other->token->file == first->file) &&
            (other->kind != MOTE_SYNTAX_FUNCTION || declaration->kind != MOTE_SYNTAX_FUNCTION ||
             same_parameters(other->a, declaration->a)))
            mote_mistake(p->compiler, declaration->token, "%.*s is already declared, on line %u of %s",
                         MOTE_SPELLED(other->token), other->token->line, other->token->file);
    if (++p->declarations > MOST_DECLARATIONS)
        mote_mistake(p->compiler, first, "too many declarations: the limit is %d", MOST_DECLARATIONS);
    if (p->compiler->failed)
        return;
    declaration->first = first;
    declaration->end = p->at;
    declaration->next = p->compiler->latest;
    p->compiler->latest = declaration;
}

static mote_syntax *parse_struct(parser *p)
{
    mote_syntax *declaration = node(p, MOTE_SYNTAX_STRUCT, parse_name(p));
    list members = {0};
    uint32_t size = 0, count = 0;
    expect(p, "{");
    do {
        const mote_sl_type *type = parse_type(p);
        do {
            mote_syntax *member = parse_variable(p, type, false, false);
            member->offset = size;
            size += member->type->size;
            for (const mote_syntax *other = members.first; other && more(p); other = other->next)
                if (mote_same_name(other->token, member->token))
                    mote_mistake(p->compiler, member->token, "%.*s is already a member",
                                 MOTE_SPELLED(member->token));
            if (size > MOTE_SL_LARGEST_TYPE || ++count > MOST_MEMBERS)
                mote_mistake(p->compiler, member->token, "a struct may hold up to %d members and %d numbers",
                             MOST_MEMBERS, MOTE_SL_LARGEST_TYPE);
            append(&members, member);
        } while (accept(p, ","));
        expect(p, ";");
    } while (more(p) && !mote_token_is(p->at, "}"));
    expect(p, "}");
    expect(p, ";");
    const size_t length = (size_t)declaration->token->length;
    mote_sl_type *type = mote_compiler_zero(p->compiler, 1, sizeof *type);
    char *name = mote_compiler_zero(p->compiler, length + 1, 1);
    if (name)
        *type = (mote_sl_type){.name = memcpy(name, declaration->token->text, length),
                               .form = MOTE_SL_STRUCT,
                               .size = size,
                               .members = members.first};
    declaration->type = type;
    return declaration;
}

/* After `layout`: (std140) uniform Block { Type name; }; */
static mote_syntax *parse_uniform_block(parser *p)
{
    static const char *const opening[] = {"(", "std140", ")", "uniform"};
    for (size_t i = 0; i < MOTE_COUNT_OF(opening); i++)
        expect(p, opening[i]);
    parse_name(p);
    expect(p, "{");
    mote_syntax *member = parse_variable(p, parse_type(p), false, false);
    member->kind = MOTE_SYNTAX_BLOCK_MEMBER;
    if (member->type->form != MOTE_SL_STRUCT)
        mote_mistake(p->compiler, member->token, "a uniform block holds one struct");
    expect(p, ";");
    expect(p, "}");
    expect(p, ";");
    return member;
}

static void parse_parameters(parser *p, const mote_token *first)
{
    const mote_sl_type *type = parse_type(p);
    do {
        mote_syntax *parameter = parse_variable(p, type, false, true);
        parameter->kind = MOTE_SYNTAX_PARAMETER;
        parameter->offset = 4 * p->compiler->parameter_count++;
        if (!p->compiler->is_users)
            mote_mistake(p->compiler, first,
                         "only a user's effect has loose uniforms; add to a block's struct");
        if (!mote_sl_is_plain(parameter->type))
            mote_mistake(p->compiler, first,
                         "a uniform is a float, an int, a uint, a bool or a vector of them");
        declare(p, parameter, first);
    } while (accept(p, ","));
    expect(p, ";");
}

static mote_syntax *parse_function(parser *p, const mote_sl_type *result)
{
    mote_syntax *function = node(p, MOTE_SYNTAX_FUNCTION, parse_name(p));
    list parameters = {0};
    expect(p, "(");
    if (!accept(p, "void") && !mote_token_is(p->at, ")")) {
        do {
            const bool is_const = accept(p, "const"), both = accept(p, "inout"),
                       out = !both && accept(p, "out");
            if (!both && !out)
                accept(p, "in");
            mote_syntax *parameter = parse_variable(p, parse_type(p), is_const, false);
            parameter->reads = !out;
            parameter->writes = both || out;
            append(&parameters, parameter);
        } while (accept(p, ","));
    }
    expect(p, ")");
    function->type = result;
    function->a = parameters.first;
    if (result->form == MOTE_SL_ARRAY && !result->count)
        mote_mistake(p->compiler, function->token, "this array needs a size");
    if (!accept(p, ";"))
        function->b = parse_block(p);
    else if (p->compiler->is_users)
        mote_mistake(p->compiler, function->token,
                     "%.*s needs a body here: define a function before its first use",
                     MOTE_SPELLED(function->token));
    return function;
}

static bool is_qualifier(const mote_token *token)
{
    static const char *const words[] = {"layout", "uniform",  "buffer", "readonly", "writeonly",
                                        "shared", "centroid", "in",     "out",      NULL};
    return is_among(token, words);
}

static bool is_at_global(const parser *p)
{
    return is_qualifier(p->at) ||
           (type_named(p, p->at) && p->at + 2 < p->end && !mote_token_is(p->at + 2, "("));
}

/* A block holds one variable. */
static mote_syntax *parse_global(parser *p)
{
    while (more(p) && is_qualifier(p->at))
        if (mote_token_is(p->at++, "layout"))
            while (more(p) && !accept(p, ")"))
                p->at++;
    mote_syntax *global = node(p, MOTE_SYNTAX_GLOBAL, p->at - 1);
    if (accept(p, ";"))
        return global;
    const bool in_block = more(p) && mote_token_is(p->at + 1, "{");
    p->at += in_block ? 2 : 0;
    global->type = parse_type(p);
    global->token = parse_name(p);
    global->is_array = accept(p, "[");
    if (global->is_array && !accept(p, "]")) {
        global->b = parse_expression(p);
        expect(p, "]");
    }
    global->a = accept(p, "=") ? parse_expression(p) : NULL;
    expect(p, ";");
    if (in_block) {
        expect(p, "}");
        expect(p, ";");
    }
    return global;
}

static void parse_declaration(parser *p)
{
    const mote_token *first = p->at;
    if (p->compiler->is_kernel && is_at_global(p)) {
        declare(p, parse_global(p), first);
    } else if (accept(p, "struct")) {
        declare(p, parse_struct(p), first);
    } else if (!p->compiler->is_users && accept(p, "layout")) {
        declare(p, parse_uniform_block(p), first);
    } else if (accept(p, "uniform")) {
        parse_parameters(p, first);
    } else if (accept(p, "precision")) {
        parse_type(p);
        expect(p, ";");
    } else if (accept(p, "const")) {
        const mote_sl_type *type = parse_type(p);
        do
            declare(p, parse_variable(p, type, true, true), first);
        while (accept(p, ","));
        expect(p, ";");
    } else if (!accept(p, ";")) {
        const mote_sl_type *type = parse_type(p);
        if (more(p) && p->at->kind == MOTE_TOKEN_NAME && !mote_token_is(p->at + 1, "("))
            mote_mistake(p->compiler, p->at, "outside a function, %.*s must be const or uniform",
                         MOTE_SPELLED(p->at));
        declare(p, parse_function(p, type), first);
    }
}

void mote_parse(mote_compiler *compiler, const mote_token *tokens, size_t count)
{
    parser p = {.compiler = compiler, .at = tokens, .end = tokens + count - 1};
    while (more(&p))
        parse_declaration(&p);
}
