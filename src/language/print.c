#include "language/print.h"

#include "language/scalar.h"
#include <string.h>

void mote_print_bytes(mote_printer *out, const char *bytes, size_t size)
{
    if (out->length + size >= out->room) {
        const size_t room = 2 * (out->length + size) + 1024;
        char *larger = mote_compiler_zero(out->compiler, room, 1);
        if (!larger)
            return;
        out->text = out->text ? memcpy(larger, out->text, out->length) : larger;
        out->room = room;
    }
    memcpy(out->text + out->length, bytes, size);
    out->length += size;
}

void mote_print(mote_printer *out, const char *format, ...)
{
    char piece[512];
    va_list arguments;
    va_start(arguments, format);
    const size_t length = mote_format_list(piece, sizeof piece, format, arguments);
    va_end(arguments);
    mote_print_bytes(out, piece, length);
}

/* The fewest digits that read back as the same float. */
static void print_float(mote_printer *out, float value)
{
    const double size = value < 0 ? -value : value;
    int exponent = 0;
    while (size > 0 && mote_decimal(size, -exponent) < 1)
        exponent--;
    while (mote_decimal(size, -exponent) >= 10)
        exponent++;
    uint32_t digits;
    while ((float)mote_decimal(digits = (uint32_t)(mote_decimal(size, -exponent) + 0.5), exponent) != size &&
           digits < 100000000)
        exponent--;
    mote_print(out, "%s%ue%d%s", mote_bits_of(value) >> 31 ? "-" : "", digits, exponent,
               out->dialect == MOTE_DIALECT_GLSL ? "" : "f");
}

void mote_print_constant(mote_printer *out, mote_scalar scalar, uint32_t bits)
{
    /* WGSL refuses a constant that is not finite, so there it comes out of a function. */
    static const char *const from_bits[] = {"mote_float_of(%uu)", "uintBitsToFloat(%uu)", "float_of(%uu)"};
    const uint32_t size = bits & INT32_MAX;
    if (scalar == MOTE_SCALAR_B)
        mote_print(out, bits ? "true" : "false");
    else if (scalar == MOTE_SCALAR_W)
        mote_print(out, "%uu", bits);
    else if (size >= 0x7f000000U || (size && size < 0x00800000U))
        mote_print(out, from_bits[out->dialect], bits);
    else
        print_float(out, mote_float_of(bits));
}

/* Many plain words, such as `from` and `target`, are reserved in WGSL. */
static void print_name(mote_printer *out, const mote_token *name)
{
    mote_print(out, "%.*s%s", name->length, name->text, out->dialect == MOTE_DIALECT_WGSL ? "_" : "");
}

void mote_print_path(mote_printer *out, const mote_sl_type *type, uint32_t offset)
{
    while (type->form != MOTE_SL_SCALAR) {
        const mote_syntax *member;
        uint32_t index = 0;
        const bool is_vector = type->form == MOTE_SL_VECTOR;
        type = mote_sl_step_into(type, &offset, &member, &index);
        if (member) {
            mote_print(out, ".");
            print_name(out, member->token);
        } else if (is_vector) {
            mote_print(out, ".%c", "xyzw"[index]);
        } else {
            mote_print(out, "[%u]", index);
        }
    }
}

void mote_print_type(mote_printer *out, const mote_sl_type *type)
{
    static const char *const wgsl_scalars[] = {"f32", "i32", "u32", "bool"};
    if (out->dialect != MOTE_DIALECT_WGSL || type->form == MOTE_SL_STRUCT) {
        mote_print(out, "%s", type->name);
    } else if (type->form == MOTE_SL_SCALAR) {
        mote_print(out, "%s", wgsl_scalars[type->base]);
    } else if (type->form == MOTE_SL_ARRAY) {
        mote_print(out, "array<");
        mote_print_type(out, type->element);
        mote_print(out, ", %u>", type->count);
    } else if (type->form == MOTE_SL_MATRIX) {
        mote_print(out, "mat%ux%uf", type->count, type->count);
    } else {
        static const char *const suffixes[] = {"f", "i", "u", "<bool>"};
        mote_print(out, "vec%u%s", type->count, suffixes[type->base]);
    }
}

static void print_scalar(mote_printer *out, mote_sl_base base, mote_ref value)
{
    static const char *const to_int[] = {"(int)t_%u", "int(t_%u)", "i32(t_%u)"};
    mote_print(out, base == MOTE_SL_INT ? to_int[out->dialect] : "t_%u", value);
}

static void print_parts(mote_printer *out, const mote_sl_type *type, const mote_ref *scalars,
                        const mote_sl_type *outer)
{
    if (type->form == MOTE_SL_SCALAR) {
        print_scalar(out, type->base, *scalars);
        return;
    }
    const bool is_c = out->dialect == MOTE_DIALECT_C;
    if (is_c) {
        mote_print(out, outer ? "{" : "(%s){", type->name);
    } else {
        mote_print_type(out, type);
        mote_print(out, "(");
    }
    for (uint32_t done = 0; done < type->size;) {
        const mote_syntax *member;
        uint32_t offset = done, index;
        const mote_sl_type *part = mote_sl_step_into(type, &offset, &member, &index);
        mote_print(out, "%s", done ? ", " : "");
        print_parts(out, part, scalars + done, type);
        done += part->size;
    }
    mote_print(out, is_c ? "}" : ")");
}

void mote_print_value(mote_printer *out, const mote_sl_type *type, const mote_ref *scalars)
{
    print_parts(out, type, scalars, NULL);
}

static bool is_in_name(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '_';
}

static void print_operation(mote_printer *out, const mote_instruction *instruction)
{
    static const char *const patterns[][3] = {
#define OPERATION(name, result, operand, arity, c, glsl, wgsl) {#c, glsl, wgsl},
#include "language/operations.def"
        {"a ? b : c", "", "select(c, b, a)"}};
    int dialect = (int)out->dialect;
    while (!*patterns[instruction->op][dialect])
        dialect--;
    const char *pattern = patterns[instruction->op][dialect];
    const mote_ref operands[] = {instruction->a, instruction->b, instruction->c};
    for (const char *at = pattern; *at; at++) {
        if (*at >= 'a' && *at <= 'c' && !is_in_name(at[1]) && (at == pattern || !is_in_name(at[-1])))
            mote_print(out, "t_%u", operands[*at - 'a']);
        else
            mote_print_bytes(out, at, 1);
    }
}

static void print_call(mote_printer *out, const mote_code *code, const mote_instruction *call)
{
    const mote_syntax *function = code->host_functions[call->bits];
    uint32_t size = 0;
    for (const mote_syntax *parameter = function->a; parameter; parameter = parameter->next)
        size += parameter->type->size;
    mote_ref *scalars = mote_compiler_zero(out->compiler, size, sizeof *scalars);
    for (mote_ref list = call->a; scalars && size--; list = code->instructions[list].b)
        scalars[size] = code->instructions[list].a;
    print_name(out, function->token);
    mote_print(out, out->dialect == MOTE_DIALECT_C ? "(context" : "(");
    for (const mote_syntax *parameter = function->a; parameter && scalars; parameter = parameter->next) {
        mote_print(out, "%s", parameter != function->a || out->dialect == MOTE_DIALECT_C ? ", " : "");
        mote_print_value(out, parameter->type, scalars);
        scalars += parameter->type->size;
    }
    mote_print(out, ")");
}

static void print_variable(mote_printer *out, const mote_syntax *variable, uint32_t offset)
{
    const bool is_pointer = out->dialect == MOTE_DIALECT_C
                                ? variable->writes || variable->kind == MOTE_SYNTAX_BLOCK_MEMBER
                                : out->dialect == MOTE_DIALECT_WGSL && variable->writes;
    mote_print(out, "%s", is_pointer ? "(*" : "");
    print_name(out, variable->token);
    mote_print(out, "%s", is_pointer ? ")" : "");
    mote_print_path(out, variable->type, offset);
}

void mote_print_definition(mote_printer *out, const mote_code *code, uint32_t number)
{
    static const char *const names[] = {"float", "uint", "bool"};
    const mote_instruction *instruction = &code->instructions[number];
    const char *type = instruction->op == MOTE_OP_CALL ? code->host_functions[instruction->bits]->type->name
                                                       : names[instruction->scalar];
    /* Every function begins with false and true, whether it uses them or not. */
    if (out->dialect == MOTE_DIALECT_C)
        mote_print(out, "    %sconst %s t_%u = ", number <= MOTE_TRUE ? "__attribute__((unused)) " : "", type,
                   number);
    else
        mote_print(out, "%s t_%u = ", out->dialect == MOTE_DIALECT_WGSL ? "let" : type, number);
}

void mote_print_instruction(mote_printer *out, const mote_code *code, uint32_t number)
{
    static const char *const to_word[] = {"(uint)(", "uint(", "u32("};
    const mote_instruction *instruction = &code->instructions[number];
    if (instruction->op == MOTE_OP_ARGUMENT)
        return;
    mote_print_definition(out, code, number);
    const bool is_read = instruction->op == MOTE_OP_INPUT || instruction->op == MOTE_OP_RESULT;
    const bool may_be_signed = is_read && instruction->scalar == MOTE_SCALAR_W;
    mote_print(out, "%s", may_be_signed ? to_word[out->dialect] : "");
    if (instruction->op == MOTE_OP_CONSTANT) {
        mote_print_constant(out, instruction->scalar, instruction->bits);
    } else if (instruction->op == MOTE_OP_INPUT) {
        print_variable(out, code->variables[instruction->variable], instruction->bits);
    } else if (instruction->op == MOTE_OP_CALL) {
        print_call(out, code, instruction);
    } else if (instruction->op == MOTE_OP_RESULT) {
        mote_print(out, "t_%u", instruction->a);
        mote_print_path(out, code->host_functions[code->instructions[instruction->a].bits]->type,
                        instruction->bits);
    } else {
        print_operation(out, instruction);
    }
    mote_print(out, may_be_signed ? ");\n" : ";\n");
}

static void print_parameter(mote_printer *out, const mote_syntax *parameter)
{
    if (out->dialect == MOTE_DIALECT_WGSL) {
        print_name(out, parameter->token);
        mote_print(out, parameter->writes ? ": ptr<function, " : ": ");
        mote_print_type(out, parameter->type);
        mote_print(out, "%s", parameter->writes ? ">" : "");
    } else if (out->dialect == MOTE_DIALECT_GLSL) {
        mote_print(out, "%s%s %.*s", parameter->writes ? "inout " : "", parameter->type->name,
                   MOTE_SPELLED(parameter->token));
    } else if (parameter->type->form == MOTE_SL_ARRAY && !parameter->writes) {
        mote_print(out, "const %s *%.*s __attribute__((unused))", parameter->type->element->name,
                   MOTE_SPELLED(parameter->token));
    } else {
        mote_print(out, "%s%s %s%.*s __attribute__((unused))",
                   parameter->kind == MOTE_SYNTAX_BLOCK_MEMBER ? "const " : "", parameter->type->name,
                   parameter->writes || parameter->kind == MOTE_SYNTAX_BLOCK_MEMBER ? "*" : "",
                   MOTE_SPELLED(parameter->token));
    }
}

void mote_print_head(mote_printer *out, const mote_code *code, const char *name)
{
    const mote_sl_type *result = code->function->type;
    const bool is_c = out->dialect == MOTE_DIALECT_C, is_wgsl = out->dialect == MOTE_DIALECT_WGSL;
    mote_print(out, "%s%s %s(", is_c ? "MOTE_INLINE " : "", is_wgsl ? "fn" : result->name, name);
    const char *comma = "";
    for (uint32_t i = 0; is_c && i < code->variable_count; i++)
        if (code->variables[i]->kind == MOTE_SYNTAX_BLOCK_MEMBER) {
            mote_print(out, "%s", comma);
            print_parameter(out, code->variables[i]);
            comma = ", ";
        }
    if (is_c && code->host_function_count) {
        mote_print(out, "%sconst void *context __attribute__((unused))", comma);
        comma = ", ";
    }
    for (const mote_syntax *parameter = code->function->a; parameter; parameter = parameter->next) {
        mote_print(out, "%s", comma);
        print_parameter(out, parameter);
        comma = ", ";
    }
    mote_print(out, is_c && !*comma ? "void)" : ")");
    if (is_wgsl && result->size) {
        mote_print(out, " -> ");
        mote_print_type(out, result);
    }
}

void mote_print_function(mote_printer *out, const mote_code *code, const char *name)
{
    const char *indent = out->dialect == MOTE_DIALECT_C ? "    " : "";
    mote_print_head(out, code, name);
    mote_print(out, "\n{\n");
    for (uint32_t i = 0; i < code->count; i++)
        mote_print_instruction(out, code, i);
    for (const mote_code_output *output = code->outputs; output < code->outputs + code->output_count;
         output++) {
        const mote_syntax *variable = code->variables[output->variable];
        mote_print(out, "%s", indent);
        print_variable(out, variable, output->offset);
        mote_print(out, " = ");
        print_scalar(out, mote_sl_base_at(variable->type, output->offset), output->value);
        mote_print(out, ";\n");
    }
    if (code->function->type->size) {
        mote_print(out, "%sreturn ", indent);
        mote_print_value(out, code->function->type, code->result);
        mote_print(out, ";\n");
    }
    mote_print(out, "}\n");
}
