/* Finds the function that a call means, and inlines it. */
#include "language/lowering.h"

enum { MOST_ARGUMENTS = 16, MOST_ELEMENTS = 256 };

static bool fits(const mote_lowering *l, const mote_syntax *function, const mote_value *arguments,
                 uint32_t count, bool exactly)
{
    uint32_t i = 0;
    const mote_syntax *parameter = function->a;
    for (; parameter && i < count; parameter = parameter->next, i++) {
        const mote_sl_type *given = arguments[i].type;
        if (!(parameter->type == &mote_sl_generic ? mote_sl_is_plain(given)
              : exactly || parameter->writes      ? mote_sl_same_type(given, parameter->type)
                                                  : mote_converts_to(l, given, parameter->type)))
            return false;
    }
    return !parameter && i == count;
}

/* The newest that fits. Conversions are tried before a file gives way to those it hides. */
static const mote_syntax *find_function(mote_lowering *l, const mote_token *name, const mote_value *arguments,
                                        uint32_t count)
{
    const mote_syntax *loosely = NULL, *function = l->active.declaration->next;
    uint32_t passed = 0;
    for (; function && (!loosely || function->token->file == loosely->token->file);
         function = function->next, passed++) {
        if (function->kind != MOTE_SYNTAX_FUNCTION || !mote_same_name(function->token, name))
            continue;
        if (fits(l, function, arguments, count, true)) {
            loosely = function;
            break;
        }
        loosely = !loosely && fits(l, function, arguments, count, false) ? function : loosely;
    }
    mote_spend(l, passed / 8);
    return loosely;
}

static mote_value no_such_function(mote_lowering *l, const mote_token *name, const mote_value *arguments,
                                   uint32_t count)
{
    const mote_syntax *own = l->active.declaration, *named = NULL;
    mote_hint hint = {.wrong = name};
    for (const mote_syntax *function = own->next; function; function = function->next)
        if (function->kind == MOTE_SYNTAX_FUNCTION) {
            named = !named && mote_same_name(function->token, name) ? function : named;
            mote_offer_hint(&hint, function->token);
        }
    if (!named && !mote_is_primitive(name)) {
        if (mote_same_name(own->token, name))
            return MOTE_WRONG(l, name, "%.*s cannot call itself", MOTE_SPELLED(name));
        for (const mote_syntax *later = l->compiler->latest; later && later != own; later = later->next)
            if (later->kind == MOTE_SYNTAX_FUNCTION && mote_same_name(later->token, name))
                return MOTE_WRONG(l, name, "%.*s must be defined before it is called", MOTE_SPELLED(name));
        return MOTE_WRONG(l, name, "there is no function %.*s%s", MOTE_SPELLED(name), hint.text);
    }
    char given[100] = "", wanted[100] = "";
    size_t length = 0;
    for (uint32_t i = 0; i < count; i++)
        length += mote_format(given + length, sizeof given - length, "%s%s", i ? ", " : "",
                              arguments[i].type->name);
    length = 0;
    for (const mote_syntax *parameter = named && named->type != &mote_sl_generic ? named->a : NULL; parameter;
         parameter = parameter->next)
        length +=
            mote_format(wanted + length, sizeof wanted - length, "%s%s%s", length ? ", " : "; it takes (",
                        parameter->type->name, parameter->next ? "" : ")");
    return MOTE_WRONG(l, name, "%.*s cannot take (%s)%s", MOTE_SPELLED(name), given, wanted);
}

static mote_value call_host(mote_lowering *l, const mote_syntax *function, const mote_value *arguments,
                            uint32_t count)
{
    mote_code *code = &l->code;
    uint32_t number = 0;
    while (number < code->host_function_count && code->host_functions[number] != function)
        number++;
    if (number == MOTE_CODE_HOST_FUNCTIONS)
        return MOTE_WRONG(l, l->where, "this calls too many host functions");
    code->host_functions[number] = function;
    code->host_function_count += number == code->host_function_count;
    mote_ref list = MOTE_FALSE;
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t k = 0; k < arguments[i].type->size; k++)
            list =
                mote_emit(l, (mote_instruction){.op = MOTE_OP_ARGUMENT, .a = arguments[i].at[k], .b = list});
    const mote_ref call = mote_emit(l, (mote_instruction){.op = MOTE_OP_CALL, .a = list, .bits = number});
    const mote_value result = mote_unknown(l, function->type);
    for (uint32_t i = 0; i < result.type->size; i++)
        result.at[i] =
            mote_emit(l, (mote_instruction){.op = MOTE_OP_RESULT,
                                            .scalar = mote_scalar_of(mote_sl_base_at(result.type, i)),
                                            .a = call,
                                            .bits = i});
    return result;
}

/* Only its body shows whether a generic function takes these types. */
static mote_value call_generic(mote_lowering *l, const mote_syntax *function, const mote_token *name,
                               mote_value *arguments, uint32_t count)
{
    const mote_value result = mote_run_function(l, function, arguments);
    if (!mote_failed(l) || l->compiler->failed_at != function->token->file)
        return result;
    l->compiler->failed = false;
    return no_such_function(l, name, arguments, count);
}

static mote_value call_function(mote_lowering *l, const mote_syntax *call, mote_value *arguments,
                                uint32_t count)
{
    const mote_syntax *function = find_function(l, call->token, arguments, count);
    if (!function) {
        const mote_value result = mote_call_primitive(l, call->token, arguments, count);
        return result.at || mote_failed(l) ? result : no_such_function(l, call->token, arguments, count);
    }
    if (function->type == &mote_sl_generic)
        return call_generic(l, function, call->token, arguments, count);
    mote_value *argument = arguments;
    for (const mote_syntax *parameter = function->a; parameter; parameter = parameter->next, argument++)
        *argument = mote_as_type(l, call->token, *argument, parameter->type, "an argument");
    const mote_value result = l->only_checks ? mote_unknown(l, function->type)
                              : function->b  ? mote_run_function(l, function, arguments)
                                             : call_host(l, function, arguments, count);
    const mote_syntax *given = call->a;
    for (const mote_syntax *parameter = function->a; parameter && given;
         parameter = parameter->next, given = given->next, arguments++)
        if (parameter->writes)
            mote_assign(l, given, *arguments);
    return result;
}

/* Apart from mote_call, so that ordinary calls do not pay for the room. */
static __attribute__((noinline)) mote_value construct_array(mote_lowering *l, const mote_syntax *call)
{
    mote_value elements[MOST_ELEMENTS];
    uint32_t count = 0;
    l->depth += 16;
    for (const mote_syntax *element = call->a; element; element = element->next) {
        if (count == MOST_ELEMENTS)
            return MOTE_WRONG(l, call->token, "too many values: the limit is %d", MOST_ELEMENTS);
        elements[count++] = mote_evaluate(l, element);
    }
    l->depth -= 16;
    return mote_failed(l) ? MOTE_NOTHING : mote_construct(l, call, elements, count);
}

mote_value mote_call(mote_lowering *l, const mote_syntax *call)
{
    if (call->type && (call->type->form == MOTE_SL_ARRAY || call->type->form == MOTE_SL_STRUCT))
        return construct_array(l, call);
    mote_value arguments[MOST_ARGUMENTS] = {{0}};
    uint32_t count = 0;
    for (const mote_syntax *argument = call->a; argument; argument = argument->next) {
        if (count == MOST_ARGUMENTS)
            return MOTE_WRONG(l, call->token, "too many arguments: the limit is %d", MOST_ARGUMENTS);
        arguments[count++] = mote_evaluate(l, argument);
    }
    if (mote_failed(l))
        return MOTE_NOTHING;
    return call->type ? mote_construct(l, call, arguments, count) : call_function(l, call, arguments, count);
}
