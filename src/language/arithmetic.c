/* Operators, conversions and constructors, on values that are already evaluated. */
#include "language/lowering.h"

#define DO(op, a, b) mote_operate(l, MOTE_OP_##op, a, b, MOTE_FALSE)
#define SELECT(condition, yes, no) mote_operate(l, MOTE_OP_SELECT, condition, yes, no)
#define WORD(bits) mote_word(l, MOTE_SCALAR_W, bits)

/* Most instruction sets convert only signed integers in one step. */
static bool is_below_2_to_31(const mote_lowering *l, mote_ref value)
{
    const mote_instruction *made = &l->instructions[value];
    uint32_t bits;
    return mote_is_constant(l, made->b, &bits) && ((made->op == MOTE_OP_WORD_AND && bits <= INT32_MAX) ||
                                                   (made->op == MOTE_OP_SHIFT_RIGHT && bits % 32));
}

/* The project's own text keeps its floats below 2^31. A user's may not, and C leaves that undefined. */
static mote_ref to_integer(mote_lowering *l, mote_ref value, mote_sl_base to)
{
    if (!l->compiler->is_users)
        return DO(TO_SIGNED, value, 0);
    const mote_ref half = mote_number(l, 0x1p31f), low = mote_number(l, to == MOTE_SL_INT ? -0x1p31f : 0);
    const mote_ref is_high = to == MOTE_SL_INT ? MOTE_FALSE : DO(LESS_OR_EQUAL, half, value);
    const mote_ref rest = DO(MAX, SELECT(is_high, DO(SUBTRACT, value, half), value), low);
    const mote_ref whole = DO(TO_SIGNED, DO(MIN, rest, mote_number(l, 0x1.fffffep30f)), 0);
    return SELECT(is_high, DO(WORD_OR, whole, WORD(1U << 31)), whole);
}

mote_ref mote_convert(mote_lowering *l, mote_ref value, mote_sl_base from, mote_sl_base to)
{
    if (mote_scalar_of(from) == mote_scalar_of(to))
        return value;
    if (from == MOTE_SL_BOOL) {
        const mote_ref zero = mote_word(l, mote_scalar_of(to), 0);
        return SELECT(value, to == MOTE_SL_FLOAT ? mote_number(l, 1) : WORD(1), zero);
    }
    if (to == MOTE_SL_BOOL)
        return DO(
            NOT, from == MOTE_SL_FLOAT ? DO(EQUAL, value, mote_number(l, 0)) : DO(WORD_EQUAL, value, WORD(0)),
            0);
    if (from == MOTE_SL_FLOAT)
        return to_integer(l, value, to);
    return from == MOTE_SL_INT || is_below_2_to_31(l, value) ? DO(FROM_SIGNED, value, 0)
                                                             : DO(FROM_UNSIGNED, value, 0);
}

static bool widens(const mote_lowering *l, mote_sl_base from, mote_sl_base to)
{
    return from == to || (l->compiler->is_users && from != MOTE_SL_BOOL &&
                          (to == MOTE_SL_FLOAT || (from == MOTE_SL_INT && to == MOTE_SL_UINT)));
}

bool mote_converts_to(const mote_lowering *l, const mote_sl_type *from, const mote_sl_type *to)
{
    return mote_sl_same_type(from, to) || (mote_sl_is_plain(from) && mote_sl_is_plain(to) &&
                                           from->size == to->size && widens(l, from->base, to->base));
}

/* A scalar is repeated. */
static mote_value converted(mote_lowering *l, mote_value value, const mote_sl_type *type)
{
    if (mote_sl_same_type(value.type, type))
        return value;
    const mote_value result = mote_unknown(l, type);
    for (uint32_t i = 0; i < result.type->size; i++)
        result.at[i] = mote_convert(l, value.at[i % value.type->size], value.type->base, type->base);
    return result;
}

mote_value mote_as_type(mote_lowering *l, const mote_token *at, mote_value value, const mote_sl_type *type,
                        const char *what)
{
    const bool takes_size = type->form == MOTE_SL_ARRAY && !type->count && value.type->form == MOTE_SL_ARRAY;
    if (takes_size && type->element == value.type->element)
        return value;
    if (!mote_converts_to(l, value.type, type))
        return MOTE_WRONG(l, at, "%s must be %s, not %s", what, type->name, value.type->name);
    return converted(l, value, type);
}

bool mote_unify(mote_lowering *l, mote_value *values, uint32_t count)
{
    mote_sl_base base = values->type->base;
    uint32_t size = 1;
    for (uint32_t i = 0; i < count; i++) {
        const mote_sl_type *type = values[i].type;
        if (!mote_sl_is_plain(type) || (type->size > 1 && size > 1 && type->size != size) ||
            !(widens(l, type->base, base) || widens(l, base, type->base)))
            return false;
        base = widens(l, base, type->base) ? type->base : base;
        size = type->size > 1 ? type->size : size;
    }
    for (uint32_t i = 0; i < count; i++)
        values[i] = converted(l, values[i], mote_sl_vector(base, size));
    return !mote_failed(l);
}

mote_ref mote_less(mote_lowering *l, mote_sl_base base, mote_ref a, mote_ref b)
{
    return base == MOTE_SL_FLOAT ? DO(LESS, a, b)
           : base == MOTE_SL_INT ? DO(SIGNED_LESS, a, b)
                                 : DO(WORD_LESS, a, b);
}

mote_ref mote_dot(mote_lowering *l, const mote_ref *a, uint32_t stride, const mote_ref *b, uint32_t count)
{
    mote_ref sum = DO(MULTIPLY, a[0], b[0]);
    for (uint32_t i = 1; i < count; i++)
        sum = DO(ADD, sum, DO(MULTIPLY, a[i * stride], b[i]));
    return sum;
}

static mote_ref equal(mote_lowering *l, mote_sl_base base, mote_ref a, mote_ref b)
{
    if (base == MOTE_SL_BOOL)
        return SELECT(a, b, DO(NOT, b, 0));
    return base == MOTE_SL_FLOAT ? DO(EQUAL, a, b) : DO(WORD_EQUAL, a, b);
}

/* `mask` is all ones or all zeros. */
static mote_ref negated_by(mote_lowering *l, mote_ref value, mote_ref mask)
{
    return DO(WORD_SUBTRACT, DO(WORD_XOR, value, mask), mask);
}

/* Towards zero. Dividing by 0 divides by 1. */
static mote_ref quotient(mote_lowering *l, mote_sl_base base, mote_ref a, mote_ref b)
{
    if (base == MOTE_SL_UINT)
        return DO(WORD_DIVIDE, a, b);
    const mote_ref a_sign = DO(SIGNED_SHIFT_RIGHT, a, WORD(31)), b_sign = DO(SIGNED_SHIFT_RIGHT, b, WORD(31));
    const mote_ref a_size = negated_by(l, a, a_sign), b_size = negated_by(l, b, b_sign);
    const mote_ref size = DO(WORD_DIVIDE, a_size, b_size);
    return negated_by(l, size, DO(WORD_XOR, a_sign, b_sign));
}

/* `symbol` is the operator's first character; < and > are the shifts. */
static mote_ref combine(mote_lowering *l, char symbol, mote_sl_base base, mote_ref a, mote_ref b)
{
    const bool is_float = base == MOTE_SL_FLOAT;
    switch (symbol) {
    case '+': return is_float ? DO(ADD, a, b) : DO(WORD_ADD, a, b);
    case '-': return is_float ? DO(SUBTRACT, a, b) : DO(WORD_SUBTRACT, a, b);
    case '*': return is_float ? DO(MULTIPLY, a, b) : DO(WORD_MULTIPLY, a, b);
    case '/': return is_float ? DO(DIVIDE, a, b) : quotient(l, base, a, b);
    case '%': return DO(WORD_SUBTRACT, a, DO(WORD_MULTIPLY, quotient(l, base, a, b), b));
    case '&': return DO(WORD_AND, a, b);
    case '|': return DO(WORD_OR, a, b);
    case '^': return DO(WORD_XOR, a, b);
    case '<': return DO(SHIFT_LEFT, a, b);
    default: return base == MOTE_SL_INT ? DO(SIGNED_SHIFT_RIGHT, a, b) : DO(SHIFT_RIGHT, a, b);
    }
}

static mote_value truth(mote_lowering *l, mote_ref value)
{
    return mote_copy(l, mote_sl_vector(MOTE_SL_BOOL, 1), &value);
}

static mote_value compare(mote_lowering *l, const mote_token *at, mote_value a, mote_value b)
{
    mote_value both[2] = {a, b};
    if (a.type->size != b.type->size || !a.type->size ||
        !(mote_sl_same_type(a.type, b.type) || mote_unify(l, both, 2)))
        return MOTE_NOTHING;
    const mote_sl_type *type = both->type;
    if (*at->text == '<' || *at->text == '>') {
        if (type->form != MOTE_SL_SCALAR || type->base == MOTE_SL_BOOL)
            return MOTE_NOTHING;
        const mote_ref low = *both[*at->text == '>'].at, high = *both[*at->text == '<'].at;
        if (at->length == 1)
            return truth(l, mote_less(l, type->base, low, high));
        return truth(l, type->base == MOTE_SL_FLOAT ? DO(LESS_OR_EQUAL, low, high)
                                                    : DO(NOT, mote_less(l, type->base, high, low), 0));
    }
    mote_ref same = MOTE_TRUE;
    for (uint32_t i = 0; i < type->size && mote_spend(l, 16); i++)
        same = DO(AND, same, equal(l, mote_sl_base_at(type, i), both[0].at[i], both[1].at[i]));
    return truth(l, *at->text == '=' ? same : DO(NOT, same, 0));
}

/* At least one is a matrix, whose scalars lie column by column. */
static mote_value combine_matrices(mote_lowering *l, char symbol, mote_value a, mote_value b)
{
    const mote_sl_type *matrix = a.type->form == MOTE_SL_MATRIX ? a.type : b.type;
    const mote_sl_type *other = a.type == matrix ? b.type : a.type;
    const uint32_t side = matrix->count;
    const bool is_scalar = other->form == MOTE_SL_SCALAR && widens(l, other->base, MOTE_SL_FLOAT);
    if (!is_scalar && other != matrix && (other != matrix->element || symbol != '*'))
        return MOTE_NOTHING;
    if (is_scalar) {
        a = converted(l, a, matrix);
        b = converted(l, b, matrix);
    }
    const mote_value result = mote_unknown(l, is_scalar ? matrix : other);
    for (uint32_t i = 0; i < result.type->size; i++) {
        if (is_scalar || symbol != '*')
            result.at[i] = combine(l, symbol, MOTE_SL_FLOAT, a.at[i], b.at[i]);
        else if (a.type == matrix)
            result.at[i] = mote_dot(l, a.at + i % side, side, b.at + i / side * side, side);
        else
            result.at[i] = mote_dot(l, a.at, 1, b.at + i * side, side);
    }
    return result;
}

static bool is_integer(const mote_sl_type *type)
{
    return mote_sl_is_plain(type) && mote_scalar_of(type->base) == MOTE_SCALAR_W;
}

static mote_value try_binary(mote_lowering *l, const mote_token *at, mote_value a, mote_value b)
{
    const char symbol = *at->text;
    const bool is_doubled = at->length > 1 && at->text[1] == symbol;
    const bool is_angle = symbol == '<' || symbol == '>';
    if (symbol == '=' || symbol == '!' || (is_angle && !is_doubled))
        return compare(l, at, a, b);
    if (symbol == '^' && is_doubled)
        return a.type == mote_sl_vector(MOTE_SL_BOOL, 1) ? compare(l, at, a, b) : MOTE_NOTHING;
    const bool takes_floats = symbol == '+' || symbol == '-' || symbol == '*' || symbol == '/';
    if (takes_floats && (a.type->form == MOTE_SL_MATRIX || b.type->form == MOTE_SL_MATRIX))
        return combine_matrices(l, symbol, a, b);
    if (!takes_floats && !(is_integer(a.type) && is_integer(b.type)))
        return MOTE_NOTHING;
    if (is_angle)
        b.type = mote_sl_vector(a.type->base, b.type->size);
    mote_value both[2] = {a, b};
    if (!mote_unify(l, both, 2) || both->type->base == MOTE_SL_BOOL)
        return MOTE_NOTHING;
    const mote_value result = mote_unknown(l, both->type);
    for (uint32_t i = 0; i < result.type->size; i++)
        result.at[i] = combine(l, symbol, result.type->base, both[0].at[i], both[1].at[i]);
    return result;
}

mote_value mote_binary(mote_lowering *l, const mote_token *at, mote_value a, mote_value b)
{
    const mote_value result = mote_failed(l) ? MOTE_NOTHING : try_binary(l, at, a, b);
    if (!result.at)
        return MOTE_WRONG(l, at, "%.*s cannot take %s and %s%s", MOTE_SPELLED(at), a.type->name, b.type->name,
                          *at->text == '%' && a.type->base == MOTE_SL_FLOAT ? "; use mod()" : "");
    return result;
}

mote_value mote_unary(mote_lowering *l, const mote_token *at, mote_value a)
{
    const char symbol = *at->text;
    const bool is_number =
        (mote_sl_is_plain(a.type) || a.type->form == MOTE_SL_MATRIX) && a.type->base != MOTE_SL_BOOL;
    if (!(symbol == '!'   ? a.type == mote_sl_vector(MOTE_SL_BOOL, 1)
          : symbol == '~' ? is_integer(a.type)
                          : is_number))
        return MOTE_WRONG(l, at, "%.*s cannot take %s", MOTE_SPELLED(at), a.type->name);
    const bool is_float = a.type->base == MOTE_SL_FLOAT;
    const mote_value result = mote_copy(l, a.type, a.at);
    for (mote_ref *x = result.at; x && x < result.at + a.type->size; x++) {
        if (at->length == 2)
            *x = combine(l, symbol, a.type->base, *x, is_float ? mote_number(l, 1) : WORD(1));
        else if (symbol == '!')
            *x = DO(NOT, *x, 0);
        else if (symbol == '~')
            *x = DO(WORD_XOR, *x, WORD(UINT32_MAX));
        else if (symbol == '-')
            *x = is_float ? DO(NEGATE, *x, 0) : DO(WORD_SUBTRACT, WORD(0), *x);
    }
    return result;
}

/* A struct or an array, from one argument for each member or element. */
static mote_value construct_whole(mote_lowering *l, const mote_syntax *call, const mote_value *arguments,
                                  uint32_t count)
{
    const mote_sl_type *type = call->type;
    if (type->form == MOTE_SL_ARRAY && !type->count && count &&
        count * type->element->size <= MOTE_SL_LARGEST_TYPE) {
        mote_sl_type *sized = mote_spend(l, 64) ? mote_compiler_zero(l->compiler, 1, sizeof *sized) : NULL;
        if (!sized)
            return MOTE_NOTHING;
        *sized = *type;
        sized->count = count;
        sized->size = count * type->element->size;
        type = sized;
    }
    uint32_t wanted = type->count;
    for (const mote_syntax *member = type->members; member; member = member->next)
        wanted++;
    if (count != wanted || !count)
        return MOTE_WRONG(l, call->token, "%s takes %u values, not %u", type->name, wanted, count);
    const mote_value result = mote_unknown(l, type);
    const mote_syntax *member = type->members;
    for (uint32_t i = 0, filled = 0; i < count && !mote_failed(l);
         i++, member = member ? member->next : NULL) {
        const mote_value part =
            mote_as_type(l, call->token, arguments[i], member ? member->type : type->element, "this value");
        for (uint32_t k = 0; part.at && k < part.type->size; k++)
            result.at[filled++] = part.at[k];
    }
    return result;
}

mote_value mote_construct(mote_lowering *l, const mote_syntax *call, const mote_value *arguments,
                          uint32_t count)
{
    const mote_sl_type *type = call->type;
    if (type->form == MOTE_SL_STRUCT || type->form == MOTE_SL_ARRAY)
        return construct_whole(l, call, arguments, count);
    const mote_value result = mote_zeros(l, type);
    uint32_t given = 0, before_last = 0;
    for (uint32_t i = 0; i < count && result.at; i++) {
        const mote_sl_type *part = arguments[i].type;
        if (!mote_sl_is_plain(part) && part != type)
            return MOTE_WRONG(l, call->token, "%s cannot be made from %s", type->name, part->name);
        before_last = given;
        for (uint32_t k = 0; k < part->size; k++, given++)
            if (given < type->size)
                result.at[given] = mote_convert(l, arguments[i].at[k], part->base, type->base);
    }
    if (!given || (given > 1 && given < type->size) || before_last >= type->size)
        return MOTE_WRONG(l, call->token, "%s takes %u numbers, not %u", type->name, type->size, given);
    /* One number fills a vector, or a matrix's diagonal. */
    for (uint32_t i = 0; given == 1 && i < type->size;
         i += type->form == MOTE_SL_MATRIX ? type->count + 1 : 1)
        result.at[i] = result.at[0];
    return result;
}
