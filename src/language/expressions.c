/* Evaluates expressions, and assigns to them. */
#include "base/maths.h"
#include "base/words.h"
#include "language/lowering.h"
#include <string.h>

enum { DEEPEST = 400, LONGEST_HINT = 40 };

void mote_offer_hint(mote_hint *hint, const mote_token *name)
{
    const mote_token *wrong = hint->wrong;
    if (name->length > LONGEST_HINT || wrong->length > LONGEST_HINT)
        return;
    char spelled[LONGEST_HINT + 1];
    mote_format(spelled, sizeof spelled, "%.*s", wrong->length, wrong->text);
    mote_suggestion suggestion = {.wrong = spelled};
    mote_suggest(&suggestion, name->text, (size_t)name->length);
    const uint32_t distance = (uint32_t)suggestion.distance / 2;
    if (wrong->length > 1 && distance <= (uint32_t)(wrong->length + 2) / 3 &&
        (!*hint->text || distance < hint->distance)) {
        hint->distance = distance;
        mote_format(hint->text, sizeof hint->text, "; did you mean %.*s?", MOTE_SPELLED(name));
    }
}

const mote_local *mote_find_local(mote_lowering *l, const mote_token *name)
{
    mote_spend(l, (l->local_count - l->active.first_local) / 8);
    for (uint32_t i = l->local_count; i-- > l->active.first_local;)
        if (mote_same_name(l->locals[i].declaration->token, name))
            return &l->locals[i];
    return NULL;
}

static const mote_syntax *find_global(mote_lowering *l, const mote_token *name)
{
    uint32_t passed = 0;
    const mote_syntax *found = l->active.declaration->next;
    for (; found && (found->kind == MOTE_SYNTAX_FUNCTION || !mote_same_name(found->token, name)); passed++)
        found = found->next;
    mote_spend(l, passed / 8);
    return found;
}

static mote_value unknown_name(mote_lowering *l, const mote_token *name)
{
    mote_hint hint = {.wrong = name};
    for (uint32_t i = l->active.first_local; i < l->local_count; i++)
        mote_offer_hint(&hint, l->locals[i].declaration->token);
    for (const mote_syntax *global = l->active.declaration->next; global; global = global->next)
        if (global->kind != MOTE_SYNTAX_FUNCTION)
            mote_offer_hint(&hint, global->token);
    return MOTE_WRONG(l, name, "%.*s is not declared%s", MOTE_SPELLED(name), hint.text);
}

mote_value mote_evaluate_declared(mote_lowering *l, const mote_syntax *declaration)
{
    const mote_activation outer = l->active;
    l->active = (mote_activation){.declaration = declaration,
                                  .first_local = l->local_count,
                                  .first_slot = l->slot_count,
                                  .path = MOTE_TRUE};
    const mote_value value =
        declaration->a ? mote_evaluate(l, declaration->a) : mote_zeros(l, declaration->type);
    l->active = outer;
    return mote_as_type(l, declaration->token, value, declaration->type, "the value");
}

/* A user's uniforms lie, as floats and one to a vec4, in the member `params` of the first uniform block. */
static mote_value read_parameter(mote_lowering *l, const mote_syntax *parameter)
{
    const mote_syntax *block = NULL;
    for (const mote_syntax *global = parameter; global; global = global->next)
        block = global->kind == MOTE_SYNTAX_BLOCK_MEMBER ? global : block;
    const mote_syntax *room = block ? mote_sl_member(block->type, "params") : NULL;
    if (!room || parameter->offset + parameter->type->size > room->type->size)
        return MOTE_WRONG(l, parameter->token, "too many uniforms: the limit is %u",
                          room ? room->type->count : 0);
    mote_spend(l, 64);
    const mote_value all = mote_input(l, block), value = mote_unknown(l, parameter->type);
    for (uint32_t i = 0; i < value.type->size; i++)
        value.at[i] =
            mote_convert(l, all.at[room->offset + parameter->offset + i], MOTE_SL_FLOAT, value.type->base);
    return value;
}

static mote_value read_name(mote_lowering *l, const mote_token *name)
{
    const mote_local *local = mote_find_local(l, name);
    if (local && l->only_checks && !local->declaration->is_const)
        return mote_unknown(l, local->type);
    if (local)
        return mote_copy(l, local->type, l->slots + local->slot);
    const mote_syntax *global = find_global(l, name);
    if (!global)
        return unknown_name(l, name);
    if (global->kind == MOTE_SYNTAX_PARAMETER)
        return read_parameter(l, global);
    return global->kind == MOTE_SYNTAX_BLOCK_MEMBER ? mote_input(l, global)
                                                    : mote_evaluate_declared(l, global);
}

static mote_value read_literal(mote_lowering *l, const mote_token *token)
{
    const mote_sl_base base = token->kind == MOTE_TOKEN_FLOAT  ? MOTE_SL_FLOAT
                              : token->kind == MOTE_TOKEN_INT  ? MOTE_SL_INT
                              : token->kind == MOTE_TOKEN_UINT ? MOTE_SL_UINT
                                                               : MOTE_SL_BOOL;
    const mote_ref value =
        mote_word(l, mote_scalar_of(base), base == MOTE_SL_BOOL ? mote_token_is(token, "true") : token->bits);
    return mote_copy(l, mote_sl_vector(base, 1), &value);
}

/* A member, a swizzle or an element, as where its scalars lie in the whole. */
typedef struct part {
    const mote_sl_type *type;
    uint32_t offset;
    uint8_t swizzle[4];
    bool is_swizzle, is_computed;
    mote_ref index; /* if it is computed */
} part;

static bool read_swizzle(const mote_token *name, const mote_sl_type *whole, part *out)
{
    static const char *const sets[] = {"xyzw", "rgba", "stpq"};
    for (size_t set = 0; set < MOTE_COUNT_OF(sets) && name->length <= 4; set++) {
        int found = 0;
        for (const char *letter;
             found < name->length && (letter = memchr(sets[set], name->text[found], whole->size));)
            out->swizzle[found++] = (uint8_t)(letter - sets[set]);
        if (found == name->length) {
            out->type = mote_sl_vector(whole->base, (uint32_t)found);
            return out->is_swizzle = true;
        }
    }
    return false;
}

static void find_member(mote_lowering *l, const mote_token *name, const mote_sl_type *whole, part *out)
{
    if (whole->form == MOTE_SL_VECTOR && read_swizzle(name, whole, out))
        return;
    for (const mote_syntax *member = whole->members; member; member = member->next)
        if (mote_same_name(member->token, name)) {
            *out = (part){.type = member->type, .offset = member->offset};
            return;
        }
    mote_hint hint = {.wrong = name};
    for (const mote_syntax *member = whole->members; member; member = member->next)
        mote_offer_hint(&hint, member->token);
    mote_mistake(l->compiler, name, "%s has no %.*s%s", whole->name, MOTE_SPELLED(name), hint.text);
}

/* An index that is not a constant is clamped. */
static void find_element(mote_lowering *l, const mote_syntax *indexing, const mote_sl_type *whole, part *out)
{
    const mote_value index = mote_evaluate(l, indexing->b);
    if (!whole->element)
        mote_mistake(l->compiler, indexing->token, "%s cannot be indexed", whole->name);
    if (index.type->form != MOTE_SL_SCALAR || mote_scalar_of(index.type->base) != MOTE_SCALAR_W)
        mote_mistake(l->compiler, indexing->token, "an index must be int or uint, not %s", index.type->name);
    if (mote_failed(l) || !whole->element || !index.at)
        return;
    uint32_t bits;
    *out = (part){
        .type = whole->element, .is_computed = !mote_is_constant(l, *index.at, &bits), .index = *index.at};
    if (out->is_computed)
        return;
    if (bits >= whole->count && l->only_checks)
        mote_mistake(l->compiler, indexing->token, "index %d is outside %s", (int32_t)bits, whole->name);
    out->offset = (uint32_t)MOTE_CLAMP((int32_t)bits, 0, (int32_t)whole->count - 1) * whole->element->size;
}

static bool find_part(mote_lowering *l, const mote_syntax *expression, const mote_sl_type *whole, part *out)
{
    *out = (part){.type = &mote_sl_void};
    if (expression->kind == MOTE_SYNTAX_MEMBER)
        find_member(l, expression->token, whole, out);
    else
        find_element(l, expression, whole, out);
    return !mote_failed(l);
}

static mote_ref reaches(mote_lowering *l, mote_ref index, uint32_t element)
{
    return mote_less(l, MOTE_SL_INT, mote_word(l, MOTE_SCALAR_W, element - 1), index);
}

static mote_value read_part(mote_lowering *l, const mote_syntax *expression)
{
    const mote_value whole = mote_evaluate(l, expression->a);
    part found;
    if (!whole.at || !find_part(l, expression, whole.type, &found))
        return MOTE_NOTHING;
    const mote_value value = mote_unknown(l, found.type);
    const uint32_t size = value.type->size;
    for (uint32_t i = 0; i < size; i++) {
        value.at[i] = whole.at[found.is_swizzle ? found.swizzle[i] : found.offset + i];
        for (uint32_t k = 1; found.is_computed && k < whole.type->count; k++)
            value.at[i] = mote_operate(l, MOTE_OP_SELECT, reaches(l, found.index, k), whole.at[k * size + i],
                                       value.at[i]);
    }
    return value;
}

/* Assigns to the whole a copy with that part changed. */
static void write_part(mote_lowering *l, const mote_syntax *target, mote_value value)
{
    const uint32_t writes = l->writes;
    mote_value whole = mote_evaluate(l, target->a);
    whole = mote_copy(l, whole.type, whole.at);
    part found;
    if (!find_part(l, target, whole.type, &found))
        return;
    if (l->writes != writes)
        mote_mistake(l->compiler, target->token,
                     "an index on the left of an assignment may not change a variable");
    const uint32_t size = found.type->size;
    for (uint32_t i = 0; i < size && !found.is_computed; i++) {
        if (found.is_swizzle && memchr(found.swizzle, found.swizzle[i], i))
            mote_mistake(l->compiler, target->token, "%.*s names a component twice, so it cannot be assigned",
                         MOTE_SPELLED(target->token));
        whole.at[found.is_swizzle ? found.swizzle[i] : found.offset + i] = value.at[i];
    }
    for (uint32_t k = 0; found.is_computed && k < whole.type->count; k++) {
        const mote_ref past = k + 1 < whole.type->count ? reaches(l, found.index, k + 1) : MOTE_FALSE;
        const mote_ref before = mote_operate(l, MOTE_OP_NOT, past, MOTE_FALSE, MOTE_FALSE);
        const mote_ref here =
            mote_operate(l, MOTE_OP_AND, k ? reaches(l, found.index, k) : MOTE_TRUE, before, MOTE_FALSE);
        for (uint32_t i = 0; i < size; i++)
            whole.at[k * size + i] =
                mote_operate(l, MOTE_OP_SELECT, here, value.at[i], whole.at[k * size + i]);
    }
    mote_assign(l, target->a, whole);
}

/* The caller has evaluated the target, and given the value its type. */
void mote_assign(mote_lowering *l, const mote_syntax *target, mote_value value)
{
    if (mote_failed(l))
        return;
    if (target->kind == MOTE_SYNTAX_MEMBER || target->kind == MOTE_SYNTAX_INDEX) {
        write_part(l, target, value);
        return;
    }
    const mote_local *local = target->kind == MOTE_SYNTAX_NAME ? mote_find_local(l, target->token) : NULL;
    if (target->kind != MOTE_SYNTAX_NAME)
        mote_mistake(l->compiler, target->token, "only a variable, or a part of one, can be changed");
    else if (!local || local->declaration->is_const)
        mote_mistake(l->compiler, target->token, "%.*s is const or uniform, so it cannot be changed",
                     MOTE_SPELLED(target->token));
    else
        memcpy(l->slots + local->slot, value.at, local->type->size * sizeof *value.at);
    l->writes++;
}

static mote_value evaluate_assignment(mote_lowering *l, const mote_syntax *assignment)
{
    const mote_token *at = assignment->token;
    const mote_value old = mote_evaluate(l, assignment->a);
    mote_value value = mote_evaluate(l, assignment->b);
    if (at->length > 1)
        value = mote_binary(l, at, old, value);
    value = mote_as_type(l, at, value, old.type, "the value assigned");
    mote_assign(l, assignment->a, value);
    return value;
}

static mote_value evaluate_unary(mote_lowering *l, const mote_syntax *expression)
{
    const mote_value old = mote_evaluate(l, expression->a), value = mote_unary(l, expression->token, old);
    if (expression->token->length == 2)
        mote_assign(l, expression->a, value);
    return expression->kind == MOTE_SYNTAX_POSTFIX ? old : value;
}

mote_ref mote_evaluate_condition(mote_lowering *l, const mote_syntax *expression)
{
    const mote_value value = mote_as_type(l, expression->token, mote_evaluate(l, expression),
                                          mote_sl_vector(MOTE_SL_BOOL, 1), "a condition");
    return value.at ? *value.at : MOTE_FALSE;
}

static mote_value evaluate_logic(mote_lowering *l, const mote_syntax *expression)
{
    const bool is_and = *expression->token->text == '&';
    const mote_ref left = mote_evaluate_condition(l, expression->a);
    mote_fork fork =
        mote_fork_begin(l, is_and ? left : mote_operate(l, MOTE_OP_NOT, left, MOTE_FALSE, MOTE_FALSE));
    const mote_ref right = mote_evaluate_condition(l, expression->b);
    mote_fork_otherwise(l, &fork);
    mote_fork_join(l, &fork);
    const mote_ref result = mote_operate(l, is_and ? MOTE_OP_AND : MOTE_OP_OR, left, right, MOTE_FALSE);
    return mote_copy(l, mote_sl_vector(MOTE_SL_BOOL, 1), &result);
}

static mote_value evaluate_choice(mote_lowering *l, const mote_syntax *choice)
{
    mote_fork fork = mote_fork_begin(l, mote_evaluate_condition(l, choice->a));
    mote_value yes = mote_evaluate(l, choice->b);
    mote_fork_otherwise(l, &fork);
    mote_value no = mote_evaluate(l, choice->c);
    mote_fork_join(l, &fork);
    const mote_sl_type *type = mote_converts_to(l, yes.type, no.type) ? no.type : yes.type;
    yes = mote_as_type(l, choice->token, yes, type, "the first choice");
    no = mote_as_type(l, choice->token, no, type, "the second choice, like the first,");
    const mote_value result = mote_unknown(l, type);
    for (uint32_t i = 0; i < result.type->size; i++)
        result.at[i] = mote_operate(l, MOTE_OP_SELECT, fork.condition, yes.at[i], no.at[i]);
    return result;
}

static mote_value evaluate_binary(mote_lowering *l, const mote_syntax *expression)
{
    if (mote_token_is(expression->token, "&&") || mote_token_is(expression->token, "||"))
        return evaluate_logic(l, expression);
    const mote_value left = mote_evaluate(l, expression->a);
    return mote_binary(l, expression->token, left, mote_evaluate(l, expression->b));
}

static mote_value evaluate_by_kind(mote_lowering *l, const mote_syntax *expression)
{
    switch (expression->kind) {
    case MOTE_SYNTAX_LITERAL: return read_literal(l, expression->token);
    case MOTE_SYNTAX_NAME: return read_name(l, expression->token);
    case MOTE_SYNTAX_PREFIX:
    case MOTE_SYNTAX_POSTFIX: return evaluate_unary(l, expression);
    case MOTE_SYNTAX_BINARY: return evaluate_binary(l, expression);
    case MOTE_SYNTAX_ASSIGN: return evaluate_assignment(l, expression);
    case MOTE_SYNTAX_CHOICE: return evaluate_choice(l, expression);
    case MOTE_SYNTAX_CALL: return mote_call(l, expression);
    default: return read_part(l, expression);
    }
}

mote_value mote_evaluate(mote_lowering *l, const mote_syntax *expression)
{
    if (++l->depth > DEEPEST)
        mote_mistake(l->compiler, l->where, "this is nested too deeply");
    const mote_value value = mote_spend(l, 1) ? evaluate_by_kind(l, expression) : MOTE_NOTHING;
    l->depth--;
    return mote_failed(l) ? MOTE_NOTHING : value;
}
