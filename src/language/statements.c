/* Runs statements. Where paths part, each is followed, and where they meet each variable is chosen. */
#include "language/lowering.h"
#include <string.h>

static mote_ref *own_slots(mote_lowering *l)
{
    return l->slots + l->active.first_slot;
}

static mote_ref logic(mote_lowering *l, mote_op op, mote_ref a, mote_ref b)
{
    return mote_operate(l, op, a, b, MOTE_FALSE);
}

mote_fork mote_fork_begin(mote_lowering *l, mote_ref condition)
{
    mote_fork fork = {.condition = condition, .path_before = l->active.path};
    const uint32_t count = l->slot_count - l->active.first_slot;
    fork.slots = mote_scratch(l, count);
    if (fork.slots)
        memcpy(fork.slots, own_slots(l), (fork.count = count) * sizeof *fork.slots);
    fork.path_at_start = l->active.path = logic(l, MOTE_OP_AND, fork.path_before, condition);
    return fork;
}

void mote_fork_otherwise(mote_lowering *l, mote_fork *fork)
{
    for (uint32_t i = 0; i < fork->count; i++) {
        const mote_ref before = fork->slots[i];
        fork->slots[i] = own_slots(l)[i];
        own_slots(l)[i] = before;
    }
    fork->first_path = l->active.path;
    fork->first_is_whole = fork->first_path == fork->path_at_start;
    fork->path_at_start = l->active.path =
        logic(l, MOTE_OP_AND, fork->path_before, logic(l, MOTE_OP_NOT, fork->condition, MOTE_FALSE));
}

void mote_fork_join(mote_lowering *l, const mote_fork *fork)
{
    const mote_ref second_path = l->active.path;
    const bool only_one = (fork->first_path == MOTE_FALSE) != (second_path == MOTE_FALSE);
    const mote_ref first = only_one ? second_path == MOTE_FALSE : fork->condition;
    for (uint32_t i = 0; i < fork->count; i++)
        own_slots(l)[i] = mote_operate(l, MOTE_OP_SELECT, first, fork->slots[i], own_slots(l)[i]);
    l->active.path = fork->first_is_whole && second_path == fork->path_at_start
                         ? fork->path_before
                         : logic(l, MOTE_OP_OR, fork->first_path, second_path);
}

static mote_exit new_exit(mote_lowering *l)
{
    const uint32_t count = l->slot_count - l->active.first_slot;
    mote_ref *slots = mote_scratch(l, count);
    return (mote_exit){MOTE_FALSE, slots, slots ? count : 0};
}

static void leave_by(mote_lowering *l, mote_exit *exit)
{
    const mote_ref earlier = exit->taken;
    mote_spend(l, exit->count / 16);
    for (uint32_t i = 0; i < exit->count && l->active.path != MOTE_FALSE; i++)
        exit->slots[i] = earlier == MOTE_FALSE
                             ? own_slots(l)[i]
                             : mote_operate(l, MOTE_OP_SELECT, earlier, exit->slots[i], own_slots(l)[i]);
    exit->taken = logic(l, MOTE_OP_OR, earlier, l->active.path);
    l->active.path = MOTE_FALSE;
}

/* Those who took the exit join those who came straight here. */
static void arrive_from(mote_lowering *l, mote_exit *exit)
{
    if (exit->taken == MOTE_FALSE)
        return;
    leave_by(l, exit);
    for (uint32_t i = 0; i < exit->count; i++)
        own_slots(l)[i] = exit->slots[i];
    l->active.path = exit->taken;
    exit->taken = MOTE_FALSE;
}

static void push_slots(mote_lowering *l, mote_value value)
{
    if (value.type->size > MOTE_MOST_SLOTS - l->slot_count)
        mote_mistake(l->compiler, l->where, "too many variables: together they may hold %d numbers",
                     MOTE_MOST_SLOTS);
    for (uint32_t i = 0; i < value.type->size && !mote_failed(l); i++)
        l->slots[l->slot_count++] = value.at[i];
}

static void add_local(mote_lowering *l, const mote_syntax *declaration, mote_value value)
{
    const mote_local *other = mote_find_local(l, declaration->token);
    if (other && other >= l->locals + l->active.block_start)
        mote_mistake(l->compiler, declaration->token, "%.*s is already declared, on line %u",
                     MOTE_SPELLED(declaration->token), other->declaration->token->line);
    if (l->local_count == MOTE_MOST_LOCALS)
        mote_mistake(l->compiler, l->where, "too many variables: the limit is %d", MOTE_MOST_LOCALS);
    if (!mote_failed(l))
        l->locals[l->local_count++] = (mote_local){declaration, value.type, l->slot_count};
    push_slots(l, value);
}

static void run_variable(mote_lowering *l, const mote_syntax *variable)
{
    mote_value value = variable->a ? mote_evaluate(l, variable->a) : mote_zeros(l, variable->type);
    if (variable->type != &mote_sl_generic)
        value = mote_as_type(l, variable->token, value, variable->type, "the value");
    add_local(l, variable, value);
}

static void run(mote_lowering *l, const mote_syntax *statement);

static void run_list(mote_lowering *l, const mote_syntax *statement)
{
    for (; statement && !mote_failed(l); statement = statement->next)
        run(l, statement);
}

static void run_in_scope(mote_lowering *l, const mote_syntax *statements)
{
    const uint32_t locals = l->local_count, slots = l->slot_count, start = l->active.block_start;
    l->active.block_start = locals;
    run_list(l, statements);
    l->local_count = locals;
    l->slot_count = slots;
    l->active.block_start = start;
}

static void run_if(mote_lowering *l, const mote_syntax *statement)
{
    mote_fork fork = mote_fork_begin(l, mote_evaluate_condition(l, statement->a));
    run_in_scope(l, statement->b);
    mote_fork_otherwise(l, &fork);
    run_in_scope(l, statement->c);
    mote_fork_join(l, &fork);
}

static bool goes_round(mote_lowering *l, const mote_syntax *loop, uint32_t turns)
{
    if (l->only_checks ? turns > 0 : l->active.path == MOTE_FALSE)
        return false;
    const uint32_t scratch = l->scratch_used;
    const mote_ref condition = mote_evaluate_condition(l, loop->a);
    l->scratch_used = scratch;
    if (!l->only_checks && condition > MOTE_TRUE)
        mote_mistake(l->compiler, loop->token,
                     "a loop's count must be constant; to stop sooner, use if (...) break");
    if (turns == MOTE_SL_MOST_TURNS && condition == MOTE_TRUE)
        mote_mistake(l->compiler, loop->token, "a loop may go round up to %d times", MOTE_SL_MOST_TURNS);
    return !mote_failed(l) && (l->only_checks || condition == MOTE_TRUE);
}

static void run_loop(mote_lowering *l, const mote_syntax *loop)
{
    const mote_activation outer = l->active;
    const mote_ref returned = outer.returned->taken;
    mote_exit broken = new_exit(l), continued = new_exit(l);
    l->active.broken = &broken;
    l->active.continued = &continued;
    for (uint32_t turns = 0; goes_round(l, loop, turns); turns++) {
        run_in_scope(l, loop->b);
        arrive_from(l, &continued);
        run_in_scope(l, loop->c);
    }
    arrive_from(l, &broken);
    l->active.broken = outer.broken;
    l->active.continued = outer.continued;
    if (outer.returned->taken == returned)
        l->active.path = outer.path;
}

/* The result lies in the function's first slots. */
static void run_return(mote_lowering *l, const mote_syntax *statement)
{
    const mote_sl_type *type = l->active.declaration->type;
    mote_value value = statement->a ? mote_evaluate(l, statement->a) : MOTE_NOTHING;
    if (type == &mote_sl_generic)
        l->active.generic_type = value.type;
    else
        value = mote_as_type(l, statement->token, value, type, "the value returned");
    for (uint32_t i = 0; value.at && i < value.type->size; i++)
        own_slots(l)[i] = value.at[i];
    leave_by(l, l->active.returned);
}

static void run_jump(mote_lowering *l, const mote_syntax *statement)
{
    mote_exit *exit = statement->kind == MOTE_SYNTAX_BREAK ? l->active.broken : l->active.continued;
    if (exit)
        leave_by(l, exit);
    else
        mote_mistake(l->compiler, statement->token, "%.*s belongs in a loop", MOTE_SPELLED(statement->token));
}

static void run(mote_lowering *l, const mote_syntax *statement)
{
    if ((l->active.path == MOTE_FALSE && !l->only_checks) || !mote_spend(l, 1))
        return;
    if (statement->token->file == l->where->file)
        l->where = statement->token;
    const uint32_t scratch = l->scratch_used;
    l->depth++;
    switch (statement->kind) {
    case MOTE_SYNTAX_BLOCK: run_in_scope(l, statement->a); break;
    case MOTE_SYNTAX_SEQUENCE: run_list(l, statement->a); break;
    case MOTE_SYNTAX_VARIABLE: run_variable(l, statement); break;
    case MOTE_SYNTAX_IF: run_if(l, statement); break;
    case MOTE_SYNTAX_LOOP: run_loop(l, statement); break;
    case MOTE_SYNTAX_RETURN: run_return(l, statement); break;
    case MOTE_SYNTAX_BREAK:
    case MOTE_SYNTAX_CONTINUE: run_jump(l, statement); break;
    default: mote_evaluate(l, statement);
    }
    l->depth--;
    l->scratch_used = scratch;
}

mote_value mote_run_function(mote_lowering *l, const mote_syntax *function, mote_value *arguments)
{
    const mote_activation outer = l->active;
    const uint32_t locals = l->local_count, slots = l->slot_count;
    const bool is_generic = function->type == &mote_sl_generic;
    l->active = (mote_activation){.declaration = function,
                                  .first_local = locals,
                                  .first_slot = slots,
                                  .block_start = locals,
                                  .path = MOTE_TRUE,
                                  .generic_type = &mote_sl_void};
    const uint32_t writes = l->writes;
    push_slots(l, mote_zeros(l, is_generic ? mote_sl_vector(MOTE_SL_FLOAT, 4) : function->type));
    mote_value *argument = arguments;
    for (const mote_syntax *parameter = function->a; parameter; parameter = parameter->next, argument++)
        add_local(l, parameter, parameter->reads ? *argument : mote_zeros(l, parameter->type));
    mote_exit returned = new_exit(l);
    l->active.returned = &returned;
    run_list(l, function->b->a);
    if (l->only_checks && function->type != &mote_sl_void && l->active.path != MOTE_FALSE)
        mote_mistake(l->compiler, function->end - 1, "%.*s must end by returning %s",
                     MOTE_SPELLED(function->token), function->type->name);
    arrive_from(l, &returned);

    const mote_value result =
        mote_copy(l, is_generic ? l->active.generic_type : function->type, own_slots(l));
    const mote_local *local = l->locals + locals;
    for (const mote_syntax *parameter = function->a; parameter && !mote_failed(l);
         parameter = parameter->next, local++, arguments++)
        if (parameter->writes)
            *arguments = mote_copy(l, local->type, l->slots + local->slot);
    l->active = outer;
    l->local_count = locals;
    l->slot_count = slots;
    l->writes = writes;
    return result;
}
