/* What a name means, and an expression's type: WGSL converts less than GLSL does, and has no overloading. */
#include "generate/wgsl.h"

#include <string.h>

const char generate_image_types[] = "struct sampler2D { vec4 texel; }; struct usampler2D { uvec4 texel; };"
                                    "struct image2D { vec4 texel; }; struct uimage2D { uvec4 texel; };";

static const wgsl_builtin builtins[] = {
    {"min", .wants_vectors = true},
    {"max", .wants_vectors = true},
    {"clamp", .wants_vectors = true},
    {"step", .wants_vectors = true},
    {"smoothstep", .wants_vectors = true},
    {"mod", .pattern = "(($0)-($1)*floor(($0)/($1)))"},
    {"inversesqrt", .pattern = "inverseSqrt($0)"},
    {"roundEven", .pattern = "round($0)"},
    {"nearest", .pattern = "round($0)"},
    {"dFdx", .pattern = "dpdx($0)"},
    {"dFdy", .pattern = "dpdy($0)"},
    {"dot", .size = 1},
    {"length", .size = 1},
    {"distance", .size = 1},
    {"any", .size = 1},
    {"all", .size = 1},
    {"equal", "(($0)==($1))", .base = "bool"},
    {"lessThan", "(($0)<($1))", .base = "bool"},
    {"greaterThan", "(($0)>($1))", .base = "bool"},
    {"greaterThanEqual", "(($0)>=($1))", .base = "bool"},
    {"floatBitsToUint", "bitcast<$T>($0)", .base = "uint"},
    {"floatBitsToInt", "bitcast<$T>($0)", .base = "int"},
    {"uintBitsToFloat", "bitcast<$T>($0)", .base = "float"},
    {"intBitsToFloat", "bitcast<$T>($0)", .base = "float"},
    {"texelFetch", .pattern = "textureLoad($0,$1,$2)"},
    {"textureLod", .pattern = "textureSampleLevel($0,$0sampler,$1,$2)"},
    {"textureSize", "vec2i(textureDimensions($0,$1))", "int", .size = 2},
    {"imageSize", "vec2i(textureDimensions($0))", "int", .size = 2},
    {"imageStore", .pattern = "textureStore($0,$1,$2)"},
    {"barrier", .pattern = "workgroupBarrier()"},
    {"atomicAdd", .pattern = "atomicAdd(&0,$1)"},
    {"atomicOr", .pattern = "atomicOr(&0,$1)"},
    {"atomicMin", .pattern = "atomicMin(&0,$1)"},
    {"atomicMax", .pattern = "atomicMax(&0,$1)"},
    {"atomicCompSwap", .pattern = "atomicCompareExchangeWeak(&0,$1,$2)"},
};

const wgsl_builtin *wgsl_builtin_named(const mote_token *name)
{
    static const wgsl_builtin the_same = {0};
    for (size_t i = 0; i < MOTE_COUNT_OF(builtins); i++)
        if (mote_token_is(name, builtins[i].name))
            return &builtins[i];
    return &the_same;
}

const mote_syntax *wgsl_variable(const wgsl_scope *scope, const mote_token *name)
{
    for (uint32_t i = scope->local_count; i--;)
        if (mote_same_name(scope->locals[i]->token, name))
            return scope->locals[i];
    const mote_syntax *found = scope->declaration;
    while (found && !(mote_same_name(found->token, name) && found->kind != MOTE_SYNTAX_FUNCTION))
        found = found->next;
    return found;
}

/* Overloads differ in their first parameter. */
const mote_syntax *wgsl_function(const wgsl_scope *scope, const mote_syntax *call)
{
    const mote_sl_type *first = call->a ? wgsl_type_of(scope, call->a) : NULL;
    const mote_syntax *newest = NULL;
    for (const mote_syntax *found = scope->declaration; found && !call->type; found = found->next) {
        if (found->kind != MOTE_SYNTAX_FUNCTION || !mote_same_name(found->token, call->token) ||
            strcmp(found->token->file, "GLSL") == 0)
            continue;
        if (found->a && found->a->type == first)
            return found;
        newest = newest ? newest : found;
    }
    return newest;
}

const mote_token *wgsl_root(const mote_syntax *place)
{
    while (place->kind == MOTE_SYNTAX_MEMBER || place->kind == MOTE_SYNTAX_INDEX)
        place = place->a;
    return place->token;
}

bool wgsl_is_image(const mote_sl_type *type)
{
    return strstr(type->name, "2D");
}

bool wgsl_is_atomic(const mote_syntax *variable)
{
    if (!variable || variable->kind != MOTE_SYNTAX_GLOBAL)
        return false;
    for (const mote_token *token = variable->end; token->kind != MOTE_TOKEN_END; token++)
        if (strncmp(token->text, "atomic", 6) == 0 && mote_token_is(token + 1, "(") &&
            mote_same_name(token + 2, variable->token))
            return true;
    return false;
}

bool wgsl_has_word(const mote_syntax *declaration, const char *word)
{
    const mote_token *token = declaration->first;
    while (token < declaration->end && !mote_token_is(token, word))
        token++;
    return token < declaration->end;
}

static const mote_sl_type *type_named(const char *name)
{
    return mote_sl_basic_type(&(mote_token){.text = name, .length = (int)strlen(name)});
}

static const mote_sl_type *type_of_name(const wgsl_scope *scope, const mote_token *name)
{
    const mote_syntax *variable = wgsl_variable(scope, name);
    if (variable)
        return variable->type;
    static const char *const own[][2] = {{"gl_Position", "vec4"},
                                         {"gl_FragDepth", "float"},
                                         {"gl_VertexID", "int"},
                                         {"gl_LocalInvocationIndex", "uint"}};
    for (size_t i = 0; i < MOTE_COUNT_OF(own); i++)
        if (mote_token_is(name, own[i][0]))
            return type_named(own[i][1]);
    return type_named(strncmp(name->text, "gl_", 3) == 0 ? "uvec3" : "int");
}

static const mote_sl_type *type_of_member(const mote_sl_type *outer, const mote_token *name)
{
    for (const mote_syntax *member = outer->members; member; member = member->next)
        if (mote_same_name(member->token, name))
            return member->type;
    return mote_sl_vector(outer->base, name->length < 4 ? (uint32_t)name->length : 4);
}

static const mote_sl_type *type_of_call(const wgsl_scope *scope, const mote_syntax *call)
{
    const mote_syntax *function = wgsl_function(scope, call);
    if (call->type || function || !call->a)
        return call->type ? call->type : function ? function->type : &mote_sl_void;
    const mote_sl_type *widest = wgsl_type_of(scope, call->a);
    if (wgsl_is_image(widest))
        widest = widest->members->type;
    for (const mote_syntax *argument = call->a->next; argument; argument = argument->next)
        if (wgsl_type_of(scope, argument)->size > widest->size)
            widest = mote_sl_vector(widest->base, wgsl_type_of(scope, argument)->count);
    const wgsl_builtin *builtin = wgsl_builtin_named(call->token);
    return mote_sl_vector(builtin->base ? type_named(builtin->base)->base : widest->base,
                          builtin->size ? builtin->size : widest->count);
}

static const mote_sl_type *type_of_binary(const wgsl_scope *scope, const mote_syntax *binary)
{
    static const char *const tests[] = {"<", ">", "<=", ">=", "==", "!=", "&&", "||", "^^"};
    for (size_t i = 0; i < MOTE_COUNT_OF(tests); i++)
        if (mote_token_is(binary->token, tests[i]))
            return type_named("bool");
    const mote_sl_type *a = wgsl_type_of(scope, binary->a), *b = wgsl_type_of(scope, binary->b);
    return a->form == MOTE_SL_VECTOR || b->form == MOTE_SL_SCALAR ? a : b;
}

const mote_sl_type *wgsl_type_of(const wgsl_scope *scope, const mote_syntax *expression)
{
    const mote_token *token = expression->token;
    switch (expression->kind) {
    case MOTE_SYNTAX_LITERAL:
        return type_named(token->kind == MOTE_TOKEN_FLOAT  ? "float"
                          : token->kind == MOTE_TOKEN_INT  ? "int"
                          : token->kind == MOTE_TOKEN_UINT ? "uint"
                                                           : "bool");
    case MOTE_SYNTAX_NAME: return type_of_name(scope, token);
    case MOTE_SYNTAX_BINARY: return type_of_binary(scope, expression);
    case MOTE_SYNTAX_CHOICE: return wgsl_type_of(scope, expression->b);
    case MOTE_SYNTAX_MEMBER: return type_of_member(wgsl_type_of(scope, expression->a), token);
    case MOTE_SYNTAX_INDEX: {
        const mote_syntax *variable =
            expression->a->kind == MOTE_SYNTAX_NAME ? wgsl_variable(scope, expression->a->token) : NULL;
        const mote_sl_type *outer = wgsl_type_of(scope, expression->a);
        return (variable && variable->is_array) || !outer->element ? outer : outer->element;
    }
    case MOTE_SYNTAX_CALL: return type_of_call(scope, expression);
    default: return wgsl_type_of(scope, expression->a);
    }
}
