/* A stage as vector loops over a batch. */
#include "generate/generate.h"

static void print_lane(mote_printer *out, const mote_syntax *particle, uint32_t offset, bool writes)
{
    const mote_syntax *member;
    uint32_t index;
    const mote_sl_type *type = mote_sl_step_into(particle->type, &offset, &member, &index);
    if (mote_token_is(member->token, STORED_MEMBER)) {
        if (writes)
            mote_mistake(out->compiler, particle->token, "a stage cannot change what is stored");
        mote_print(out, "load_stored(streams, i)");
        mote_print_path(out, type, offset);
    } else {
        mote_print(out, "batch->%.*s", MOTE_SPELLED(member->token));
        mote_print(out, type->size > 1 ? "[%u][i]" : "[i]", offset);
    }
}

/* Between legs, a value waits as its bits in a row of `carried`. */
typedef struct carrying {
    const mote_code *code;
    stage_legs legs;
    uint32_t *rows; /* for each value */
    uint32_t row_count;
} carrying;

/* A leg reads all before it writes any, so a row is free again in the leg that last reads it. */
static void choose_rows(mote_compiler *compiler, carrying *plan)
{
    const uint32_t *last_use = plan->legs.last_use;
    uint32_t *held_until = mote_compiler_zero(compiler, plan->code->count, sizeof *held_until);
    plan->rows = mote_compiler_zero(compiler, plan->code->count, sizeof *plan->rows);
    for (uint32_t first = 0, end; first < plan->code->count; first = end) {
        end = plan->legs.ends[first];
        for (uint32_t value = first; value < end; value++) {
            if (!generate_is_computed(plan->code, value) || last_use[value] < end)
                continue;
            uint32_t row = 0;
            while (held_until[row] >= end)
                row++;
            held_until[row] = last_use[value];
            plan->rows[value] = row;
            plan->row_count = row < plan->row_count ? plan->row_count : row + 1;
        }
    }
}

static bool leg_reads(const mote_code *code, uint32_t first, uint32_t end, uint32_t value)
{
    for (const mote_instruction *it = code->instructions + first; it < code->instructions + end; it++)
        if (it->varies && (it->a == value || it->b == value || it->c == value))
            return true;
    for (uint32_t i = 0; i < code->output_count && end == code->count; i++)
        if (code->outputs[i].value == value)
            return true;
    return false;
}

/* Fields are written only by the last leg, so each reads them afresh. */
static void print_leg(mote_printer *out, const carrying *plan, uint32_t first, uint32_t end)
{
    const mote_code *code = plan->code;
    mote_print(out, "    FOR_EACH_PARTICLE(i) {\n");
    for (uint32_t i = 0; i < code->count; i++) {
        const mote_instruction *instruction = &code->instructions[i];
        const bool is_field = instruction->op == MOTE_OP_INPUT;
        if (!instruction->varies || (i >= first && !is_field) || !leg_reads(code, first, end, i))
            continue;
        mote_print_definition(out, code, i);
        if (is_field)
            print_lane(out, code->variables[0], instruction->bits, false);
        else
            mote_print(out, "%s(carried[%u][i])", instruction->scalar == MOTE_SCALAR_F ? "mote_float_of" : "",
                       plan->rows[i]);
        mote_print(out, ";\n");
    }
    for (uint32_t i = first; i < end; i++)
        if (generate_is_computed(code, i))
            mote_print_instruction(out, code, i);
    for (uint32_t i = first; i < end; i++)
        if (generate_is_computed(code, i) && plan->legs.last_use[i] >= end)
            mote_print(out, "    carried[%u][i] = %s(t_%u);\n", plan->rows[i],
                       code->instructions[i].scalar == MOTE_SCALAR_F ? "mote_bits_of" : "", i);
    for (uint32_t i = 0; i < code->output_count && end == code->count; i++) {
        mote_print(out, "    ");
        print_lane(out, code->variables[0], code->outputs[i].offset, true);
        mote_print(out, " = t_%u;\n", code->outputs[i].value);
    }
    mote_print(out, "    }\n");
}

static void print_legs(mote_printer *out, const mote_code *code)
{
    carrying plan = {.code = code, .legs = generate_legs(out->compiler, code)};
    choose_rows(out->compiler, &plan);
    if (plan.row_count)
        mote_print(out, "    _Alignas(64) uint carried[%u][MOTE_BATCH];\n", plan.row_count);
    for (uint32_t first = 0; first < code->count; first = plan.legs.ends[first])
        print_leg(out, &plan, first, plan.legs.ends[first]);
}

static void print_field(mote_printer *out, const mote_syntax *particle, uint32_t offset)
{
    const mote_syntax *member;
    uint32_t index;
    mote_sl_step_into(particle->type, &offset, &member, &index);
    mote_print(out, "%.*s ", MOTE_SPELLED(member->token));
}

static void print_fields(mote_printer *out, const mote_code *code, const char *name)
{
    mote_print(out, "FIELDS(%s, \"", name);
    for (uint32_t i = 0; i < code->count; i++)
        if (code->instructions[i].varies && code->instructions[i].op == MOTE_OP_INPUT)
            print_field(out, code->variables[0], code->instructions[i].bits);
    mote_print(out, "\", \"");
    for (uint32_t i = 0; i < code->output_count; i++)
        print_field(out, code->variables[0], code->outputs[i].offset);
    mote_print(out, "\")\n");
}

void generate_loop(mote_printer *out, mote_printer *fields, const mote_syntax *stage, const char *name)
{
    mote_code code;
    if (!mote_lower(out->compiler, stage, &code))
        return;
    for (uint32_t i = 1; i < code.variable_count; i++)
        if (!mote_token_is(code.variables[i]->token, "U"))
            mote_mistake(out->compiler, stage->token,
                         "a stage reads no uniform block but U; nest a struct in that");
    mote_print(out, "/* %u operations */\nSTAGE_LOOP(loop_%s)\n{\n    STAGE_LOCALS\n", code.count, name);
    for (uint32_t i = 0; i < code.count; i++)
        if (!code.instructions[i].varies)
            mote_print_instruction(out, &code, i);
    print_legs(out, &code);
    mote_print(out, "}\n\n");
    print_fields(fields, &code, name);
}
