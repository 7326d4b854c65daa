#include "generate/generate.h"

void generate_wgsl_prelude(mote_printer *out)
{
    out->dialect = MOTE_DIALECT_WGSL;
    mote_print(out, "fn float_of(bits: u32) -> f32 { return bitcast<f32>(bits); }\n\n");
}

/* Laid out as std140, and so as the struct in C. */
static void print_struct(mote_printer *out, const mote_sl_type *type)
{
    mote_print(out, "struct %s {\n", type->name);
    for (const mote_syntax *member = type->members; member; member = member->next) {
        const bool is_bool = member->type == mote_sl_vector(MOTE_SL_BOOL, 1);
        mote_print(out,
                   "    @align(%u) %.*s_: ", member == type->members ? 16 : mote_sl_alignment(member->type),
                   MOTE_SPELLED(member->token));
        mote_print_type(out, is_bool ? mote_sl_vector(MOTE_SL_UINT, 1) : member->type);
        mote_print(out, ",\n");
    }
    mote_print(out, "}\n");
}

static void print_block(mote_printer *out, const mote_syntax *member)
{
    uint32_t binding = 0;
    for (const mote_syntax *earlier = member->next; earlier; earlier = earlier->next)
        binding += earlier->kind == MOTE_SYNTAX_BLOCK_MEMBER;
    mote_print(out, "@group(0) @binding(%u) var<uniform> %.*s_: %s;\n", binding, MOTE_SPELLED(member->token),
               member->type->name);
}

static void print_function(mote_printer *out, const mote_syntax *function, const char *prefix)
{
    char own[GENERATED_NAME_SIZE], name[2 * GENERATED_NAME_SIZE];
    generate_name(function, own);
    mote_format(name, sizeof name, "%s%s%s_", prefix, *prefix ? "_" : "", own);
    mote_code code = {.function = function};
    if (!function->b) {
        mote_print(out, "// From the host: ");
        mote_print_head(out, &code, name);
        mote_print(out, "\n");
    } else if (mote_lower(out->compiler, function, &code)) {
        mote_print_function(out, &code, name);
    }
}

void generate_wgsl(mote_printer *out, const mote_syntax *declaration, const char *prefix)
{
    if (declaration->kind == MOTE_SYNTAX_STRUCT)
        print_struct(out, declaration->type);
    else if (declaration->kind == MOTE_SYNTAX_BLOCK_MEMBER)
        print_block(out, declaration);
    else if (declaration->kind == MOTE_SYNTAX_FUNCTION)
        print_function(out, declaration, prefix);
}
