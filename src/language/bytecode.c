#include "language/bytecode.h"

typedef struct value {
    mote_instruction instruction;
    uint32_t uses, last_use;
    uint32_t place;  /* a scalar's number; or a register's, or from MOTE_MOST_REGISTERS up a field's */
    uint32_t output; /* the place of a field that it is for, or 0 */
    bool is_merged;  /* into the one step that uses it */
} value;

typedef struct assembler {
    mote_compiler *compiler;
    const mote_code *code;
    const mote_token *where;
    value *values;
    bool busy[MOTE_MOST_REGISTERS];
    mote_bytecode *out;
    mote_bytecode_step *steps;
} assembler;

static bool is_computed(const value *v)
{
    return v->instruction.op < MOTE_OP_CONSTANT && !v->is_merged;
}

static mote_ref operand_of(const mote_instruction *instruction, int k)
{
    return k == 0 ? instruction->a : k == 1 ? instruction->b : instruction->c;
}

static void count_uses(assembler *as)
{
    const mote_code *code = as->code;
    for (uint32_t i = 0; i < code->count; i++)
        as->values[i].uses = 0;
    for (uint32_t i = 0; i < code->count; i++)
        for (int k = 0; k < 3 && is_computed(&as->values[i]); k++) {
            value *operand = &as->values[operand_of(&as->values[i].instruction, k)];
            operand->uses++;
            operand->last_use = i;
        }
    for (uint32_t i = 0; i < code->output_count; i++) {
        value *result = &as->values[code->outputs[i].value];
        result->uses++;
        result->last_use = code->count;
        result->output = MOTE_MOST_REGISTERS + code->outputs[i].offset;
    }
}

/* Makes `outer` do the work of `inner` too, if nothing else needs that. */
static void merge(assembler *as, mote_instruction *outer, mote_ref inner, mote_op inner_op, mote_ref other,
                  mote_op both)
{
    value *first = &as->values[inner];
    if (first->instruction.op != inner_op || first->uses > 1 || !first->instruction.varies)
        return;
    *outer = (mote_instruction){
        .op = both, .varies = true, .a = first->instruction.a, .b = first->instruction.b, .c = other};
    first->is_merged = true;
}

/* Which of the outer operation's operands the inner one may be. */
static const struct {
    uint8_t outer, inner, both;
    bool in_a, in_b;
} pairs[] = {{MOTE_OP_ADD, MOTE_OP_MULTIPLY, MOTE_OP_MULTIPLY_ADD, true, true},
             {MOTE_OP_SUBTRACT, MOTE_OP_MULTIPLY, MOTE_OP_SUBTRACT_PRODUCT, false, true},
             {MOTE_OP_MIN, MOTE_OP_MAX, MOTE_OP_CLAMP, true, false},
             {MOTE_OP_MULTIPLY, MOTE_OP_MULTIPLY, MOTE_OP_SCALE_PRODUCT, true, true},
             {MOTE_OP_MULTIPLY, MOTE_OP_ADD, MOTE_OP_SCALE_SUM, true, true},
             {MOTE_OP_MULTIPLY, MOTE_OP_SUBTRACT, MOTE_OP_SCALE_DIFFERENCE, true, true}};

static void merge_pairs(assembler *as)
{
    for (uint32_t i = 0; i < as->code->count; i++) {
        mote_instruction *step = &as->values[i].instruction;
        if (step->op == MOTE_OP_SUBTRACT && as->values[step->b].instruction.a == step->a)
            merge(as, step, step->b, MOTE_OP_NEAREST, MOTE_FALSE, MOTE_OP_PAST_NEAREST);
        for (size_t k = 0; k < MOTE_COUNT_OF(pairs); k++) {
            if (step->op == pairs[k].outer && pairs[k].in_b)
                merge(as, step, step->b, pairs[k].inner, step->a, pairs[k].both);
            if (step->op == pairs[k].outer && pairs[k].in_a)
                merge(as, step, step->a, pairs[k].inner, step->b, pairs[k].both);
        }
    }
}

static uint32_t address_of(uint32_t place, bool varies)
{
    enum { WORD = 4, LANES = WORD * MOTE_BYTECODE_BATCH };
    if (!varies)
        return place * WORD + MOTE_IN_SCALARS;
    return place < MOTE_MOST_REGISTERS ? place * LANES + MOTE_IN_REGISTERS
                                       : (place - MOTE_MOST_REGISTERS) * LANES + MOTE_IN_FIELDS;
}

static void add_step(assembler *as, const mote_instruction *instruction, uint32_t result)
{
    mote_bytecode_step step = {
        .result = address_of(result, instruction->varies || instruction->op == MOTE_OP_COPY)};
    uint32_t scalars = 0;
    for (int k = 0; k < 3; k++) {
        const value *operand = &as->values[operand_of(instruction, k)];
        step.operands[k] = address_of(operand->place, operand->instruction.varies);
        scalars |= (uint32_t)(k < mote_arity(instruction->op) && !operand->instruction.varies) << k;
    }
    step.action = MOTE_ACTION(instruction->op, scalars);
    as->steps[as->out->step_count++] = step;
}

static void add_scalars(assembler *as)
{
    mote_bytecode *out = as->out;
    value *const end = as->values + as->code->count;
    uint32_t count = 0;
    for (value *v = as->values; v < end; v++)
        if (v->instruction.op == MOTE_OP_CONSTANT)
            out->words[v->place = count++] = v->instruction.bits;
    out->constant_count = count;
    for (value *v = as->values; v < end; v++)
        if (v->instruction.op == MOTE_OP_INPUT && !v->instruction.varies)
            out->words[v->place = count++] =
                mote_sl_byte_offset(as->code->variables[v->instruction.variable]->type, v->instruction.bits);
    out->uniform_count = count - out->constant_count;
    as->steps = (mote_bytecode_step *)(out->words + count);
    for (value *v = as->values; v < end; v++)
        if (is_computed(v) && !v->instruction.varies)
            add_step(as, &v->instruction, v->place = count++);
    out->scalar_step_count = out->step_count;
    if (count > MOTE_MOST_SCALARS)
        mote_mistake(as->compiler, as->where, "this has %u constants and uniform values; the limit is %d",
                     count, MOTE_MOST_SCALARS);
}

static uint32_t take_register(assembler *as)
{
    for (uint32_t i = 0; i < MOTE_MOST_REGISTERS; i++)
        if (!as->busy[i]) {
            as->busy[i] = true;
            return i;
        }
    mote_mistake(as->compiler, as->where, "this keeps more than %d numbers at once for each particle",
                 MOTE_MOST_REGISTERS);
    return 0;
}

/* Whether the field's old value is still to be read after step `now`. */
static bool is_wanted_later(const assembler *as, uint32_t field, uint32_t now)
{
    for (const value *v = as->values; v < as->values + as->code->count; v++)
        if (v->instruction.op == MOTE_OP_INPUT && v->instruction.varies && v->place == field)
            return v->last_use > now;
    return false;
}

static void add_varying_step(assembler *as, uint32_t number)
{
    value *v = &as->values[number];
    for (int k = 0; k < 3; k++) {
        const value *operand = &as->values[operand_of(&v->instruction, k)];
        if (operand->instruction.varies && operand->last_use == number &&
            operand->place < MOTE_MOST_REGISTERS)
            as->busy[operand->place] = false;
    }
    v->place = v->output && !is_wanted_later(as, v->output, number) ? v->output : take_register(as);
    add_step(as, &v->instruction, v->place);
}

static void add_outputs(assembler *as)
{
    const mote_code_output *const end = as->code->outputs + as->code->output_count;
    /* Fields may be swapped, so those that are only copied are first put aside. */
    for (const mote_code_output *output = as->code->outputs; output < end; output++) {
        value *v = &as->values[output->value];
        if (v->instruction.op == MOTE_OP_INPUT && v->instruction.varies && v->place >= MOTE_MOST_REGISTERS) {
            const uint32_t aside = take_register(as);
            add_step(as, &(mote_instruction){.op = MOTE_OP_COPY, .a = output->value}, aside);
            v->place = aside;
        }
    }
    for (const mote_code_output *output = as->code->outputs; output < end; output++) {
        const value *v = &as->values[output->value];
        const uint32_t field = MOTE_MOST_REGISTERS + output->offset;
        if (!v->instruction.varies || v->place != field)
            add_step(as, &(mote_instruction){.op = MOTE_OP_COPY, .a = output->value}, field);
    }
}

const mote_bytecode *mote_assemble(mote_compiler *compiler, const mote_code *code, const mote_token *where)
{
    if (code->count > MOTE_MOST_STEPS)
        mote_mistake(
            compiler, where,
            "this comes to %u operations, with its loops unrolled and its calls inlined; the limit is %d",
            code->count, MOTE_MOST_STEPS);
    assembler as = {.compiler = compiler, .code = code, .where = where};
    as.values = mote_compiler_zero(compiler, code->count, sizeof *as.values);
    as.out = mote_compiler_zero(
        compiler, 1, sizeof *as.out + (code->count + 2 * code->output_count + 1) * sizeof *as.steps);
    if (compiler->failed)
        return NULL;
    for (uint32_t i = 0; i < code->count; i++)
        as.values[i] = (value){.instruction = code->instructions[i],
                               .place = MOTE_MOST_REGISTERS + code->instructions[i].bits};
    count_uses(&as);
    merge_pairs(&as);
    count_uses(&as);
    add_scalars(&as);
    for (uint32_t i = 0; i < code->count; i++)
        if (is_computed(&as.values[i]) && as.values[i].instruction.varies)
            add_varying_step(&as, i);
    add_outputs(&as);
    as.out->size = (uint32_t)((char *)(as.steps + as.out->step_count) - (char *)as.out);
    return compiler->failed ? NULL : as.out;
}
