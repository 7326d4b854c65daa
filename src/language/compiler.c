#include "language/lowering.h"
#include <string.h>

enum { MOST_PARAMETERS = 16 };

const mote_syntax *mote_declaration(const mote_syntax *latest, const mote_syntax *end, const char *name)
{
    while (latest != end && !mote_token_is(latest->token, name))
        latest = latest->next;
    return latest == end ? NULL : latest;
}

static mote_value run_on_inputs(mote_lowering *l, const mote_syntax *function,
                                mote_value arguments[MOST_PARAMETERS])
{
    uint32_t count = 0;
    for (const mote_syntax *parameter = function->a; parameter; parameter = parameter->next) {
        if (count == MOST_PARAMETERS)
            return MOTE_WRONG(l, parameter->token, "too many parameters: the limit is %d", MOST_PARAMETERS);
        arguments[count++] = mote_input(l, parameter);
    }
    return mote_failed(l) ? MOTE_NOTHING : mote_run_function(l, function, arguments);
}

static void check_host_function(mote_compiler *compiler, const mote_syntax *function)
{
    bool only_returns = function->type != &mote_sl_void;
    for (const mote_syntax *parameter = function->a; parameter; parameter = parameter->next)
        only_returns &= !parameter->writes;
    if (!only_returns)
        mote_mistake(compiler, function->token, "a host function returns a value, and changes nothing");
}

/* Oldest first, so that the mistake reported is the first in the file. */
static void check(mote_compiler *compiler, const mote_syntax *declaration, const mote_syntax *end)
{
    if (declaration == end)
        return;
    check(compiler, declaration->next, end);
    if (compiler->failed || declaration->type == &mote_sl_generic)
        return;
    mote_lowering *l = compiler->lowering;
    mote_value arguments[MOST_PARAMETERS];
    if (declaration->kind == MOTE_SYNTAX_FUNCTION && declaration->b) {
        mote_lowering_reset(l, declaration, true);
        run_on_inputs(l, declaration, arguments);
    } else if (declaration->kind == MOTE_SYNTAX_FUNCTION) {
        check_host_function(compiler, declaration);
    } else if (declaration->a) {
        mote_lowering_reset(l, declaration, true);
        mote_evaluate_declared(l, declaration);
    }
}

bool mote_compiler_add(mote_compiler *compiler, const char *file, const char *text, size_t size)
{
    const mote_syntax *before = compiler->latest;
    size_t count;
    const mote_token *tokens = compiler->failed ? NULL : mote_tokenize(compiler, file, text, size, &count);
    if (!tokens)
        return false;
    mote_parse(compiler, tokens, count);
    compiler->lowering->work = 0;
    if (!compiler->skips_checks && !compiler->is_kernel)
        check(compiler, compiler->latest, before);
    return !compiler->failed;
}

bool mote_compiler_start(mote_compiler *compiler, const mote_host *host, mote_error *error)
{
    *compiler = (mote_compiler){.arena = {.host = host}, .error = error};
    /* Most of it is never touched, so only what must be is zeroed. */
    compiler->lowering = mote_arena_alloc(&compiler->arena, 1, sizeof *compiler->lowering, error);
    compiler->failed = !compiler->lowering;
    if (compiler->lowering) {
        memset(compiler->lowering, 0, offsetof(mote_lowering, instructions));
        compiler->lowering->compiler = compiler;
    }
    return mote_compiler_add(compiler, "GLSL", mote_builtin_text, strlen(mote_builtin_text));
}

void mote_compiler_end(mote_compiler *compiler)
{
    mote_arena_free(&compiler->arena);
}

bool mote_lower(mote_compiler *compiler, const mote_syntax *function, mote_code *out)
{
    if (compiler->failed)
        return false;
    mote_lowering *l = compiler->lowering;
    mote_lowering_reset(l, function, false);
    mote_value arguments[MOST_PARAMETERS] = {{0}};
    const mote_value result = run_on_inputs(l, function, arguments);
    mote_code_output *outputs = mote_compiler_zero(compiler, l->inputs_used, sizeof *outputs);
    mote_ref *needed = mote_compiler_zero(compiler, l->inputs_used + result.type->size, sizeof *needed);
    if (!needed)
        return false;
    uint32_t count = 0, variable = 0;
    for (const mote_syntax *parameter = function->a; parameter; parameter = parameter->next, variable++)
        for (uint32_t i = 0; parameter->writes && arguments[variable].at && i < parameter->type->size; i++)
            if (arguments[variable].at[i] != l->inputs[variable][i]) {
                outputs[count] = (mote_code_output){.variable = (uint8_t)variable, .offset = (uint16_t)i};
                needed[count++] = arguments[variable].at[i];
            }
    for (uint32_t i = 0; result.at && i < result.type->size; i++)
        needed[count + i] = result.at[i];
    mote_keep_needed(l, needed, count + result.type->size);
    for (uint32_t i = 0; i < count; i++)
        outputs[i].value = needed[i];
    *out = l->code;
    out->outputs = outputs;
    out->output_count = count;
    out->result = needed + count;
    return !compiler->failed;
}

const uint32_t *mote_constant_value(mote_compiler *compiler, const mote_syntax *declaration)
{
    if (compiler->failed)
        return NULL;
    mote_lowering *l = compiler->lowering;
    mote_lowering_reset(l, declaration, false);
    const mote_value value = mote_evaluate_declared(l, declaration);
    uint32_t *bits = mote_compiler_zero(compiler, value.type->size, sizeof *bits);
    for (uint32_t i = 0; bits && i < value.type->size; i++)
        if (!mote_is_constant(l, value.at[i], &bits[i]))
            mote_mistake(compiler, declaration->token, "the value of %.*s must be constant",
                         MOTE_SPELLED(declaration->token));
    return compiler->failed ? NULL : bits;
}
