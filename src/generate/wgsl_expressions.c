#include "generate/wgsl.h"

#include <string.h>

static void refuse(const wgsl_scope *scope, const mote_syntax *expression, const char *what)
{
    mote_mistake(scope->out->compiler, expression->token, "WGSL has no %s", what);
}

static bool is_atomic(const wgsl_scope *scope, const mote_syntax *place)
{
    return (place->kind == MOTE_SYNTAX_NAME || place->kind == MOTE_SYNTAX_INDEX) &&
           wgsl_is_atomic(wgsl_variable(scope, wgsl_root(place)));
}

/* WGSL gives an order only to arithmetic and then comparisons. 0 is for the rest. */
static int rank_of(const mote_token *symbol)
{
    static const char *const ranks[][6] = {{"<", ">", "<=", ">=", "==", "!="}, {"+", "-"}, {"*", "/", "%"}};
    for (int rank = 0; rank < 3; rank++)
        for (int i = 0; i < 6 && ranks[rank][i]; i++)
            if (mote_token_is(symbol, ranks[rank][i]))
                return rank + 1;
    return 0;
}

/* In brackets, unless its operator is of at least this rank. */
static void print_operand(wgsl_scope *scope, const mote_syntax *operand, int least_rank)
{
    const bool bare = operand->kind == MOTE_SYNTAX_BINARY ? rank_of(operand->token) >= least_rank
                                                          : operand->kind != MOTE_SYNTAX_PREFIX;
    mote_print(scope->out, bare ? "" : "(");
    wgsl_print_value(scope, operand);
    mote_print(scope->out, bare ? "" : ")");
}

enum { ALWAYS_BRACKETED = 4 };

static void print_as(wgsl_scope *scope, const mote_syntax *value, const mote_sl_type *type, int least_rank)
{
    const mote_sl_type *own = wgsl_type_of(scope, value);
    if (own == type) {
        print_operand(scope, value, least_rank);
        return;
    }
    mote_print_type(scope->out, type);
    mote_print(scope->out, "(");
    if (own->base != type->base && own->count != type->count && value->kind != MOTE_SYNTAX_LITERAL)
        print_as(scope, value, mote_sl_vector(type->base, own->count), 0);
    else
        wgsl_print_value(scope, value);
    mote_print(scope->out, ")");
}

/* Bitwise operators take no scalar with a vector, and a shift is by unsigned amounts. */
static void print_right_side(wgsl_scope *scope, const mote_syntax *operation, int least_rank)
{
    const char *symbol = operation->token->text;
    const mote_sl_type *type = wgsl_type_of(scope, operation);
    const bool shifts = strncmp(symbol, "<<", 2) == 0 || strncmp(symbol, ">>", 2) == 0;
    if (shifts && !(operation->b->kind == MOTE_SYNTAX_LITERAL && type->count == 1))
        print_as(scope, operation->b, mote_sl_vector(MOTE_SL_UINT, type->count), least_rank);
    else if (strchr("&|^", *symbol) && type->count > 1)
        print_as(scope, operation->b, type, least_rank);
    else
        print_operand(scope, operation->b, least_rank);
}

static void print_binary(wgsl_scope *scope, const mote_syntax *binary)
{
    const int rank = rank_of(binary->token);
    const mote_sl_type *type = wgsl_type_of(scope, binary);
    const bool is_logical = !rank && type->base == MOTE_SL_BOOL;
    const bool of_vectors = rank == 1 && wgsl_type_of(scope, binary->a)->count > 1;
    /* A bare < could open a template's list. */
    const bool is_less = mote_token_is(binary->token, "<");
    mote_print(scope->out, !of_vectors ? is_less ? "(" : "" : *binary->token->text == '=' ? "all(" : "any(");
    const bool differs = mote_token_is(binary->token, "^^");
    const int least = is_logical && !differs ? 1 : !rank ? ALWAYS_BRACKETED : rank == 1 ? 2 : rank;
    if (!rank && type->count > 1)
        print_as(scope, binary->a, type, least);
    else
        print_operand(scope, binary->a, least);
    mote_print(scope->out, differs ? "!=" : "%.*s", MOTE_SPELLED(binary->token));
    print_right_side(scope, binary, rank > 1 ? rank + 1 : least);
    mote_print(scope->out, of_vectors || is_less ? ")" : "");
}

static void print_place(wgsl_scope *scope, const mote_syntax *place)
{
    if (place->kind == MOTE_SYNTAX_NAME) {
        const mote_syntax *variable = wgsl_variable(scope, place->token);
        mote_print(scope->out, variable && variable->writes ? "(*%.*s_)" : "%.*s_",
                   MOTE_SPELLED(place->token));
        return;
    }
    if (place->a->kind == MOTE_SYNTAX_NAME)
        print_place(scope, place->a);
    else
        print_operand(scope, place->a, ALWAYS_BRACKETED);
    if (place->kind == MOTE_SYNTAX_MEMBER) {
        mote_print(scope->out, wgsl_type_of(scope, place->a)->members ? ".%.*s_" : ".%.*s",
                   MOTE_SPELLED(place->token));
        return;
    }
    mote_print(scope->out, "[");
    wgsl_print_value(scope, place->b);
    mote_print(scope->out, "]");
}

static void print_constructor(wgsl_scope *scope, const mote_syntax *call)
{
    const mote_sl_type *type = call->type, *first = wgsl_type_of(scope, call->a);
    if (mote_sl_is_plain(type) && !call->a->next && first->count > type->count)
        refuse(scope, call, "constructor that drops components; use a swizzle");
    mote_print_type(scope->out, type);
    mote_print(scope->out, "(");
    for (const mote_syntax *argument = call->a; argument; argument = argument->next) {
        const mote_sl_type *own = wgsl_type_of(scope, argument);
        if (type->form == MOTE_SL_VECTOR && own->count < type->count && own->base != type->base)
            print_as(scope, argument, mote_sl_vector(type->base, own->count), 0);
        else
            wgsl_print_value(scope, argument);
        mote_print(scope->out, argument->next ? "," : "");
    }
    mote_print(scope->out, ")");
}

static void print_pattern(wgsl_scope *scope, const mote_syntax *call, const char *pattern)
{
    for (const char *at = pattern; *at; at++) {
        if (*at != '$' && *at != '&') {
            mote_print_bytes(scope->out, at, 1);
        } else if (*++at == 'T') {
            mote_print_type(scope->out, wgsl_type_of(scope, call));
        } else {
            const mote_syntax *argument = call->a;
            for (int i = 0; argument && i < *at - '0'; i++)
                argument = argument->next;
            mote_print(scope->out, at[-1] == '&' ? "&" : "");
            if (argument)
                (at[-1] == '&' ? print_place : wgsl_print_value)(scope, argument);
        }
    }
}

static void print_builtin(wgsl_scope *scope, const mote_syntax *call)
{
    const wgsl_builtin *builtin = wgsl_builtin_named(call->token);
    const mote_syntax *second = call->a ? call->a->next : NULL, *third = second ? second->next : NULL;
    const bool chooses =
        mote_token_is(call->token, "mix") && third && wgsl_type_of(scope, third)->base == MOTE_SL_BOOL;
    const char *pattern = chooses                                        ? "select($0,$1,$2)"
                          : mote_token_is(call->token, "atan") && second ? "atan2($0,$1)"
                                                                         : builtin->pattern;
    if (pattern) {
        print_pattern(scope, call, pattern);
        return;
    }
    mote_print(scope->out, "%.*s(", MOTE_SPELLED(call->token));
    for (const mote_syntax *argument = call->a; argument; argument = argument->next) {
        print_as(scope, argument, wgsl_type_of(scope, builtin->wants_vectors ? call : argument), 0);
        mote_print(scope->out, argument->next ? "," : "");
    }
    mote_print(scope->out, ")");
}

static void print_call(wgsl_scope *scope, const mote_syntax *call, const mote_syntax *function)
{
    char name[GENERATED_NAME_SIZE];
    generate_name(function, name);
    mote_print(scope->out, "%s_(", name);
    const mote_syntax *parameter = function->a;
    for (const mote_syntax *argument = call->a; argument && parameter; argument = argument->next) {
        mote_print(scope->out, parameter->writes ? "&" : "");
        wgsl_print_value(scope, argument);
        if (wgsl_is_image(parameter->type))
            mote_print(scope->out, ",%.*s_sampler", MOTE_SPELLED(argument->token));
        mote_print(scope->out, argument->next ? "," : "");
        parameter = parameter->next;
    }
    mote_print(scope->out, ")");
}

/* Both sides are computed. */
static void print_choice(wgsl_scope *scope, const mote_syntax *choice)
{
    if (!mote_sl_is_plain(wgsl_type_of(scope, choice)))
        refuse(scope, choice, "?: but for numbers and vectors; use if");
    const mote_syntax *parts[] = {choice->c, choice->b, choice->a};
    for (int i = 0; i < 3; i++) {
        mote_print(scope->out, i ? "," : "select(");
        wgsl_print_value(scope, parts[i]);
    }
    mote_print(scope->out, ")");
}

static bool is_step(const mote_syntax *expression)
{
    return mote_token_is(expression->token, "++") || mote_token_is(expression->token, "--");
}

void wgsl_print_value(wgsl_scope *scope, const mote_syntax *expression)
{
    const mote_syntax_kind kind = expression->kind;
    if (kind == MOTE_SYNTAX_ASSIGN || is_step(expression)) {
        refuse(scope, expression, "assignment within an expression");
    } else if (kind == MOTE_SYNTAX_LITERAL) {
        mote_print(scope->out, "%.*s", MOTE_SPELLED(expression->token));
    } else if (kind == MOTE_SYNTAX_PREFIX) {
        mote_print(scope->out, "%.*s", !mote_token_is(expression->token, "+"), expression->token->text);
        print_operand(scope, expression->a, ALWAYS_BRACKETED);
    } else if (kind == MOTE_SYNTAX_BINARY) {
        print_binary(scope, expression);
    } else if (kind == MOTE_SYNTAX_CHOICE) {
        print_choice(scope, expression);
    } else if (kind == MOTE_SYNTAX_CALL) {
        const mote_syntax *function = wgsl_function(scope, expression);
        if (function)
            print_call(scope, expression, function);
        else
            (expression->type ? print_constructor : print_builtin)(scope, expression);
    } else {
        mote_print(scope->out, is_atomic(scope, expression) ? "atomicLoad(&" : "");
        print_place(scope, expression);
        mote_print(scope->out, is_atomic(scope, expression) ? ")" : "");
    }
}

/* A component at a time. */
static void print_swizzled_assignment(wgsl_scope *scope, const mote_syntax *assignment)
{
    const mote_syntax *place = assignment->a;
    mote_print(scope->out, "{var t=");
    print_place(scope, place);
    mote_print(scope->out, ";t%.*s", MOTE_SPELLED(assignment->token));
    print_right_side(scope, assignment, 0);
    for (int i = 0; i < place->token->length; i++) {
        mote_print(scope->out, ";");
        print_place(scope, place->a);
        mote_print(scope->out, ".%c=t[%d]", place->token->text[i], i);
    }
    mote_print(scope->out, ";}");
}

void wgsl_print_action(wgsl_scope *scope, const mote_syntax *expression)
{
    const mote_syntax *place = expression->a;
    if (is_step(expression)) {
        print_place(scope, place);
        mote_print(scope->out, "%c=1", *expression->token->text);
    } else if (expression->kind != MOTE_SYNTAX_ASSIGN) {
        wgsl_print_value(scope, expression);
    } else if (expression->b->kind == MOTE_SYNTAX_ASSIGN) {
        mote_syntax outer = *expression;
        outer.b = expression->b->a;
        wgsl_print_action(scope, expression->b);
        mote_print(scope->out, ";");
        wgsl_print_action(scope, &outer);
    } else if (is_atomic(scope, place)) {
        if (!mote_token_is(expression->token, "="))
            refuse(scope, expression, "such operator for an atomic");
        mote_print(scope->out, "atomicStore(&");
        print_place(scope, place);
        mote_print(scope->out, ",");
        wgsl_print_value(scope, expression->b);
        mote_print(scope->out, ")");
    } else if (place->kind == MOTE_SYNTAX_MEMBER && !wgsl_type_of(scope, place->a)->members &&
               place->token->length > 1) {
        print_swizzled_assignment(scope, expression);
    } else {
        print_place(scope, place);
        mote_print(scope->out, "%.*s", MOTE_SPELLED(expression->token));
        print_right_side(scope, expression, 0);
    }
}
