#include "generate/generate.h"

#include <string.h>

static const char *stored_type_name(const mote_sl_type *type)
{
    return type == mote_sl_vector(MOTE_SL_BOOL, 1) ? "uint" : type->name;
}

static void print_lanes(mote_printer *out, const mote_sl_type *particle)
{
    mote_print(out, "#define MOTE_PARTICLE_LANES");
    for (const mote_syntax *member = particle->members; member; member = member->next) {
        const mote_sl_type *type = member->type;
        if (mote_token_is(member->token, STORED_MEMBER) && !member->next)
            continue;
        if (!mote_sl_is_plain(type) || type->base == MOTE_SL_BOOL)
            mote_mistake(out->compiler, member->token,
                         "a particle's fields are numbers and vectors, and lastly `" STORED_MEMBER "`");
        mote_print(out, " \\\n    %s %.*s", mote_sl_vector(type->base, 1)->name, MOTE_SPELLED(member->token));
        mote_print(out, type->size > 1 ? "[%u][MOTE_BATCH];" : "[MOTE_BATCH];", type->size);
    }
    mote_print(out, "\n");
}

/* Laid out as std140 lays it out, so that any struct can be a uniform block. */
static void print_struct(mote_printer *out, const mote_sl_type *type)
{
    mote_print(out, "typedef struct %s {\n", type->name);
    for (const mote_syntax *member = type->members; member; member = member->next) {
        const bool is_array = member->type->form == MOTE_SL_ARRAY;
        const mote_sl_type *element = is_array ? member->type->element : member->type;
        if (element->form == MOTE_SL_MATRIX || (is_array && !element->members && element->size != 4))
            mote_mistake(out->compiler, member->token,
                         "std140 would pad each element of this: use vec4 or a struct");
        mote_print(out, "    _Alignas(%u) %s %.*s",
                   member == type->members ? 16 : mote_sl_alignment(member->type), stored_type_name(element),
                   MOTE_SPELLED(member->token));
        mote_print(out, is_array ? "[%u];\n" : ";\n", member->type->count);
    }
    mote_print(out, "} %s;\n", type->name);
    if (strcmp(type->name, "Particle") == 0)
        print_lanes(out, type);
}

/* Only scalars and vectors are passed on to C. */
static void print_constant(mote_printer *out, const mote_syntax *constant)
{
    const mote_sl_type *type = constant->type;
    const uint32_t *bits = mote_sl_is_plain(type) ? mote_constant_value(out->compiler, constant) : NULL;
    if (!bits)
        return;
    mote_print(out, "#define %.*s %s(", MOTE_SPELLED(constant->token), type->size > 1 ? type->name : "");
    for (uint32_t i = 0; i < type->size; i++) {
        mote_print(out, "%s", i ? ", " : "");
        if (type->base == MOTE_SL_INT)
            mote_print(out, "%d", (int32_t)bits[i]);
        else
            mote_print_constant(out, mote_scalar_of(type->base), bits[i]);
    }
    mote_print(out, ")\n");
}

static void print_host_prototype(mote_printer *out, const mote_syntax *function)
{
    mote_print(out, "MOTE_INLINE %s %.*s(const void *context", function->type->name,
               MOTE_SPELLED(function->token));
    for (const mote_syntax *parameter = function->a; parameter; parameter = parameter->next)
        mote_print(out, ", %s %.*s", parameter->type->name, MOTE_SPELLED(parameter->token));
    mote_print(out, ");\n");
}

static bool has_types_of_c(const mote_syntax *function)
{
    bool has = function->type->form != MOTE_SL_MATRIX && function->type->form != MOTE_SL_ARRAY;
    for (const mote_syntax *parameter = function->a; parameter; parameter = parameter->next)
        has &= parameter->type->form != MOTE_SL_MATRIX &&
               !(parameter->type->form == MOTE_SL_ARRAY && parameter->writes);
    return has;
}

void generate_name(const mote_syntax *function, char name[GENERATED_NAME_SIZE])
{
    const mote_syntax *oldest = function;
    for (const mote_syntax *earlier = function->next; earlier; earlier = earlier->next)
        oldest = mote_same_name(earlier->token, function->token) ? earlier : oldest;
    /* A kernel defines a host function under its own name. */
    const bool suffixed = oldest != function && oldest->b && function->a;
    mote_format(name, GENERATED_NAME_SIZE, "%.*s%s%s", MOTE_SPELLED(function->token), suffixed ? "_" : "",
                suffixed ? function->a->type->name : "");
}

static void print_library_function(mote_printer *out, const mote_syntax *function)
{
    char name[GENERATED_NAME_SIZE];
    generate_name(function, name);
    mote_code code;
    if (has_types_of_c(function) && mote_lower(out->compiler, function, &code))
        mote_print_function(out, &code, name);
}

static uint32_t depth_of(const mote_sl_type *type)
{
    uint32_t deepest = 0;
    type = type->form == MOTE_SL_ARRAY ? type->element : type;
    for (const mote_syntax *member = type->members; member; member = member->next) {
        const uint32_t depth = 1 + depth_of(member->type);
        deepest = depth > deepest ? depth : deepest;
    }
    return deepest;
}

void generate_c(mote_printer *out, const mote_syntax *declaration)
{
    if (declaration->kind == MOTE_SYNTAX_BLOCK_MEMBER && depth_of(declaration->type) > 3)
        mote_mistake(out->compiler, declaration->token,
                     "WebGL allows a uniform block's structs to be three deep");
    if (declaration->kind == MOTE_SYNTAX_STRUCT)
        print_struct(out, declaration->type);
    else if (declaration->kind == MOTE_SYNTAX_VARIABLE)
        print_constant(out, declaration);
    else if (declaration->kind == MOTE_SYNTAX_FUNCTION)
        (declaration->b ? print_library_function : print_host_prototype)(out, declaration);
    mote_print(out, "\n");
}
