/* Collects instructions: folds constants, shares equal ones, and at the end drops those not needed. */
#include "language/compute.h"
#include "language/lowering.h"
#include <string.h>

enum { MOST_WORK = 4000000 };

void mote_lowering_reset(mote_lowering *l, const mote_syntax *declaration, bool only_checks)
{
    /* Checking shares one budget over the file, so that many functions cannot add up to a long wait. */
    const uint32_t work = only_checks ? l->work : 0;
    if (l->count)
        memset(l->known, 0, sizeof l->known);
    mote_compiler *compiler = l->compiler;
    memset(l, 0, offsetof(mote_lowering, known));
    l->compiler = compiler;
    l->where = declaration->token;
    l->only_checks = only_checks;
    l->work = work;
    l->code.function = declaration;
    l->active = (mote_activation){.declaration = declaration, .path = MOTE_TRUE};
    for (uint32_t truth = 0; truth < 2; truth++)
        l->instructions[l->count++] =
            (mote_instruction){.op = MOTE_OP_CONSTANT, .scalar = MOTE_SCALAR_B, .bits = truth};
}

static void too_large(mote_lowering *l)
{
    mote_mistake(l->compiler, l->where,
                 "this is too large once its loops are unrolled and its calls inlined");
}

bool mote_spend(mote_lowering *l, uint32_t work)
{
    if (!mote_failed(l) && (l->work += work) > MOST_WORK)
        too_large(l);
    return !mote_failed(l);
}

static bool same_instruction(const mote_instruction *x, const mote_instruction *y)
{
    return x->op == y->op && x->scalar == y->scalar && x->variable == y->variable && x->a == y->a &&
           x->b == y->b && x->c == y->c && x->bits == y->bits;
}

mote_ref mote_emit(mote_lowering *l, mote_instruction made)
{
    uint32_t hash = made.bits;
    const uint32_t parts[] = {made.op | (uint32_t)made.variable << 8 | (uint32_t)made.a << 16,
                              made.b | (uint32_t)made.c << 16, 0};
    for (size_t i = 0; i < MOTE_COUNT_OF(parts); i++)
        hash = ((hash ^ hash >> 15) + parts[i]) * 0x9e3779b1U;
    for (hash >>= 15; mote_spend(l, 1) && l->known[hash]; hash = (hash + 1) % MOTE_COUNT_OF(l->known))
        if (same_instruction(&l->instructions[l->known[hash]], &made))
            return l->known[hash];
    if (l->count == MOTE_MOST_INSTRUCTIONS)
        too_large(l);
    if (mote_failed(l))
        return MOTE_FALSE;
    made.varies |=
        l->instructions[made.a].varies || l->instructions[made.b].varies || l->instructions[made.c].varies;
    l->instructions[l->count] = made;
    return l->known[hash] = (mote_ref)l->count++;
}

mote_ref mote_word(mote_lowering *l, mote_scalar scalar, uint32_t bits)
{
    if (scalar == MOTE_SCALAR_B)
        return bits ? MOTE_TRUE : MOTE_FALSE;
    return mote_emit(l, (mote_instruction){.op = MOTE_OP_CONSTANT, .scalar = scalar, .bits = bits});
}

mote_ref mote_number(mote_lowering *l, float value)
{
    return mote_word(l, MOTE_SCALAR_F, mote_bits_of(value));
}

bool mote_is_constant(const mote_lowering *l, mote_ref value, uint32_t *bits)
{
    *bits = l->instructions[value].bits;
    return l->instructions[value].op == MOTE_OP_CONSTANT;
}

static mote_ref choose(mote_lowering *l, mote_ref condition, mote_ref yes, mote_ref no)
{
    if (condition == MOTE_TRUE || yes == no)
        return yes;
    if (condition == MOTE_FALSE)
        return no;
    const mote_scalar scalar = l->instructions[yes].scalar;
    return mote_emit(
        l, (mote_instruction){.op = MOTE_OP_SELECT, .scalar = scalar, .a = condition, .b = yes, .c = no});
}

mote_ref mote_operate(mote_lowering *l, mote_op op, mote_ref a, mote_ref b, mote_ref c)
{
    static const uint8_t results[] = {
#define OPERATION(name, result, ...) MOTE_SCALAR_##result,
#include "language/operations.def"
    };
    if (op == MOTE_OP_SELECT)
        return choose(l, a, b, c);
    if (op == MOTE_OP_GUARD && a == b)
        return a;
    if (op == MOTE_OP_AND || op == MOTE_OP_OR) {
        const mote_ref neutral = op == MOTE_OP_AND ? MOTE_TRUE : MOTE_FALSE;
        if (a <= MOTE_TRUE || b <= MOTE_TRUE)
            return a == neutral ? b : b == neutral ? a : !neutral;
    }
    uint32_t bits[3];
    if (mote_is_constant(l, a, &bits[0]) && mote_is_constant(l, b, &bits[1]) &&
        mote_is_constant(l, c, &bits[2]) &&
        (op != MOTE_OP_TO_SIGNED || (mote_float_of(bits[0]) >= -0x1p31f && mote_float_of(bits[0]) < 0x1p31f)))
        return mote_word(l, results[op], mote_compute(op, bits[0], bits[1], bits[2]));
    return mote_emit(l, (mote_instruction){.op = op, .scalar = results[op], .a = a, .b = b, .c = c});
}

mote_ref *mote_scratch(mote_lowering *l, uint32_t count)
{
    if (count > MOTE_SCRATCH - l->scratch_used)
        too_large(l);
    if (!mote_spend(l, 1 + count / 16))
        return NULL;
    l->scratch_used += count;
    return l->scratch + l->scratch_used - count;
}

mote_value mote_zeros(mote_lowering *l, const mote_sl_type *type)
{
    mote_ref *at = mote_scratch(l, type->size);
    for (uint32_t i = 0; at && i < type->size && mote_spend(l, type->members ? 16 : 0); i++)
        at[i] = mote_word(l, mote_scalar_of(mote_sl_base_at(type, i)), 0);
    return at && !mote_failed(l) ? (mote_value){type, at} : MOTE_NOTHING;
}

mote_value mote_unknown(mote_lowering *l, const mote_sl_type *type)
{
    const mote_ref unknown = mote_emit(l, (mote_instruction){.op = MOTE_OP_INPUT, .variable = UINT8_MAX});
    mote_ref *at = mote_scratch(l, type->size);
    for (uint32_t i = 0; at && i < type->size; i++)
        at[i] = unknown;
    return at ? (mote_value){type, at} : MOTE_NOTHING;
}

mote_value mote_copy(mote_lowering *l, const mote_sl_type *type, const mote_ref *scalars)
{
    mote_ref *at = mote_scratch(l, type->size);
    for (uint32_t i = 0; at && i < type->size; i++)
        at[i] = scalars[i];
    return at ? (mote_value){type, at} : MOTE_NOTHING;
}

mote_value mote_input(mote_lowering *l, const mote_syntax *variable)
{
    mote_code *code = &l->code;
    const mote_sl_type *type = variable->type;
    if (l->only_checks)
        return mote_unknown(l, type);
    uint32_t number = 0;
    while (number < code->variable_count && code->variables[number] != variable)
        number++;
    if (number < code->variable_count)
        return (mote_value){type, l->inputs[number]};
    if (number == MOTE_CODE_VARIABLES || l->inputs_used + type->size > MOTE_COUNT_OF(l->input_space))
        return MOTE_WRONG(l, l->where, "this has too many parameters and uniforms");
    code->variables[code->variable_count++] = variable;
    mote_ref *at = l->inputs[number] = l->input_space + l->inputs_used;
    l->inputs_used += type->size;
    for (uint32_t i = 0; i < type->size; i++)
        at[i] = mote_emit(l, (mote_instruction){.op = MOTE_OP_INPUT,
                                                .scalar = mote_scalar_of(mote_sl_base_at(type, i)),
                                                .variable = (uint8_t)number,
                                                .varies = variable->kind != MOTE_SYNTAX_BLOCK_MEMBER,
                                                .bits = i});
    return (mote_value){type, at};
}

void mote_keep_needed(mote_lowering *l, mote_ref *results, uint32_t count)
{
    /* The table has done its job. It now says whether each is needed, and then its new number. */
    mote_ref *numbers = memset(l->known, 0, sizeof l->known);
    numbers[MOTE_FALSE] = numbers[MOTE_TRUE] = 1;
    for (uint32_t i = 0; i < count; i++)
        numbers[results[i]] = 1;
    uint32_t needed = 0;
    for (uint32_t i = l->count; i--;) {
        const mote_instruction *instruction = &l->instructions[i];
        if (numbers[i])
            numbers[instruction->a] = numbers[instruction->b] = numbers[instruction->c] = 1;
        needed += numbers[i];
    }
    mote_instruction *kept = mote_compiler_zero(l->compiler, needed, sizeof *kept);
    for (uint32_t i = 0; kept && i < l->count; i++) {
        if (!numbers[i])
            continue;
        numbers[i] = (mote_ref)l->code.count;
        mote_instruction *instruction = &kept[l->code.count++];
        *instruction = l->instructions[i];
        instruction->a = numbers[instruction->a];
        instruction->b = numbers[instruction->b];
        instruction->c = numbers[instruction->c];
    }
    for (uint32_t i = 0; i < count; i++)
        results[i] = numbers[results[i]];
    l->code.instructions = kept;
}
