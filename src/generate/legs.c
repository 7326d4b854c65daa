/* A processor overlaps a loop's turns only while their chains of dependent steps are short. So a long stage
 * is cut into legs, each a loop of its own, at the places where least has to be carried from one to the next.
 */
#include "generate/generate.h"

#include "base/maths.h"

/* All in steps, and chosen by timing. A longer chain than the first leaves the processor waiting. Shorter
 * legs are barely faster, and make the web's download larger. */
#define HIDDEN_CHAIN 18.0
#define MOVING_A_VALUE 2.0
#define GOING_ROUND 16.0

bool generate_is_computed(const mote_code *code, uint32_t value)
{
    return code->instructions[value].varies && code->instructions[value].op != MOTE_OP_INPUT;
}

static void find_last_uses(const mote_code *code, uint32_t *last_use)
{
    for (uint32_t i = 0; i < code->count; i++)
        last_use[code->instructions[i].a] = last_use[code->instructions[i].b] =
            last_use[code->instructions[i].c] = i;
    for (uint32_t i = 0; i < code->output_count; i++)
        last_use[code->outputs[i].value] = code->count - 1;
}

/* How many steps it takes, one after the other. */
static uint32_t steps_of(mote_op op)
{
    switch (op) {
    case MOTE_OP_MIX:
    case MOTE_OP_NEAREST: return 2;
    case MOTE_OP_DIVIDE:
    case MOTE_OP_SQRT: return 4;
    case MOTE_OP_INVERSE_SQRT: return 8;
    case MOTE_OP_SIN:
    case MOTE_OP_COS:
    case MOTE_OP_EXP2:
    case MOTE_OP_LOG2: return 16;
    default: return 1;
    }
}

/* A leg as it grows. */
typedef struct leg {
    uint32_t first, steps, chain;
    uint32_t moved;      /* values that it reads, and those of its own that are used after it */
    uint32_t open_calls; /* which cannot be carried */
} leg;

typedef struct cutting {
    const mote_code *code;
    const uint32_t *last_use;
    uint32_t *chains, *read_by; /* for each value; the second is one more than a leg's first instruction */
} cutting;

static bool is_part_of_call(const mote_instruction *instruction)
{
    return instruction->op == MOTE_OP_ARGUMENT || instruction->op == MOTE_OP_CALL;
}

static void extend(const cutting *job, leg *l, uint32_t number)
{
    const mote_instruction *instruction = &job->code->instructions[number];
    const mote_ref operands[] = {instruction->a, instruction->b, instruction->c};
    uint32_t before = 0;
    for (size_t k = 0; k < 3; k++) {
        const mote_ref value = operands[k];
        if (!job->code->instructions[value].varies || (k && value == operands[0]) ||
            (k > 1 && value == operands[1]))
            continue;
        if (value < l->first || !generate_is_computed(job->code, value)) {
            l->moved += job->read_by[value] != l->first + 1;
            job->read_by[value] = l->first + 1;
            continue;
        }
        before = MOTE_MAX(before, job->chains[value]);
        if (job->last_use[value] == number) {
            l->moved--;
            l->open_calls -= is_part_of_call(&job->code->instructions[value]);
        }
    }
    const uint32_t steps = steps_of(instruction->op);
    job->chains[number] = before + steps;
    l->chain = MOTE_MAX(l->chain, before + steps);
    l->steps += steps;
    l->moved++;
    l->open_calls += is_part_of_call(instruction);
}

static double cost_of(leg l)
{
    return (l.steps + MOVING_A_VALUE * l.moved + GOING_ROUND) * MOTE_MAX(l.chain / HIDDEN_CHAIN, 1);
}

stage_legs generate_legs(mote_compiler *compiler, const mote_code *code)
{
    const uint32_t count = code->count;
    const stage_legs legs = {mote_compiler_zero(compiler, count, sizeof(uint32_t)),
                             mote_compiler_zero(compiler, count, sizeof(uint32_t))};
    const cutting job = {code, legs.last_use, mote_compiler_zero(compiler, count, sizeof(uint32_t)),
                         mote_compiler_zero(compiler, count, sizeof(uint32_t))};
    /* The least cost from each instruction to the end. */
    double *least = mote_compiler_zero(compiler, count + 1, sizeof *least);
    find_last_uses(code, legs.last_use);
    for (uint32_t first = count; first--;) {
        leg l = {.first = first};
        for (uint32_t end = first + 1; end <= count; end++) {
            if (generate_is_computed(code, end - 1))
                extend(&job, &l, end - 1);
            const double cost = cost_of(l) + least[end];
            if ((!l.open_calls || end == count) && (!legs.ends[first] || cost <= least[first])) {
                least[first] = cost;
                legs.ends[first] = end;
            }
        }
    }
    return legs;
}
