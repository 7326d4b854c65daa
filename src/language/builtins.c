/* GLSL's built-in functions: a few are operations, and the rest are written in terms of those. */
#include "language/lowering.h"

const char mote_builtin_text[] =
    "genType greaterThan(genType a, genType b) { return lessThan(b, a); }"
    "genType clamp(genType x, genType low, genType high) { return min(max(x, low), high); }"
    "genType step(genType edge, genType x) { return mix(1.0, 0.0, lessThan(x, edge)); }"
    "genType ceil(genType x) { return -floor(-x); }"
    "genType trunc(genType x) { return sign(x) * floor(abs(x)); }"
    "genType round(genType x) { return roundEven(x); }"
    "genType fract(genType x) { return x - floor(x); }"
    "genType mod(genType x, genType y) { return x - y * floor(x * 1.0 / y); }"
    "genType smoothstep(genType low, genType high, genType x) {"
    "    genType s = clamp((x - low) * 1.0 / (high - low), 0.0, 1.0);"
    "    return s * s * (3.0 - 2.0 * s);"
    "}"
    "genType radians(genType x) { return x * 0.0174532925; }"
    "genType degrees(genType x) { return x * 57.2957795; }"
    "genType exp(genType x) { return exp2(x * 1.44269504); }"
    "genType log(genType x) { return log2(x) * 0.693147181; }"
    "genType pow(genType x, genType y) { return exp2(y * log2(x)); }"
    "genType tan(genType x) { return sin(x) / cos(x); }"
    "genType tanh(genType x) { return 1.0 - 2.0 / (exp(2.0 * x) + 1.0); }"
    /* The polynomial is Abramowitz and Stegun's 4.4.49. */
    "genType atan(genType y, genType x) {"
    "    genType r = min(abs(x), abs(y)) / max(max(abs(x), abs(y)), 1e-30), s = r * r;"
    "    genType high = -0.0752896400 + s * (0.0429096138 + s * (-0.0161657367 + s * 0.0028662257));"
    "    genType a = r + r * s * (-0.3333314528 + s * (0.1999355085 + s * (-0.1420889944"
    "                    + s * (0.1065626393 + s * high))));"
    "    a = mix(a, 1.57079633 - a, lessThan(abs(x), abs(y)));"
    "    a = mix(a, 3.14159265 - a, lessThan(x, 0.0));"
    "    return mix(a, -a, lessThan(y, 0.0));"
    "}"
    "genType atan(genType slope) { return atan(slope, 1.0); }"
    "genType asin(genType x) { return atan(x, sqrt(max(1.0 - x * x, 0.0))); }"
    "genType acos(genType x) { return atan(sqrt(max(1.0 - x * x, 0.0)), x); }"
    "genType length(genType v) { return sqrt(dot(v, v)); }"
    "genType distance(genType a, genType b) { return length(a - b); }"
    "genType normalize(genType v) { return v * inversesqrt(dot(v, v)); }"
    "genType reflect(genType v, genType normal) { return v - 2.0 * dot(normal, v) * normal; }"
    "vec3 cross(vec3 a, vec3 b) { return a.yzx * b.zxy - a.zxy * b.yzx; }";

typedef enum special { NONE, LESS, SIGN, DOT, ANY, ALL, CAST } special;

typedef struct primitive {
    const char *name;
    uint8_t arity, op, special;
    uint8_t from, to; /* of a cast */
} primitive;

static const primitive primitives[] = {
    {"min", 2, .op = MOTE_OP_MIN},
    {"max", 2, .op = MOTE_OP_MAX},
    {"mix", 3, .op = MOTE_OP_MIX},
    {"abs", 1, .op = MOTE_OP_ABS},
    {"floor", 1, .op = MOTE_OP_FLOOR},
    {"roundEven", 1, .op = MOTE_OP_ROUND},
    {"nearest", 1, .op = MOTE_OP_NEAREST},
    {"sqrt", 1, .op = MOTE_OP_SQRT},
    {"inversesqrt", 1, .op = MOTE_OP_INVERSE_SQRT},
    {"sin", 1, .op = MOTE_OP_SIN},
    {"cos", 1, .op = MOTE_OP_COS},
    {"exp2", 1, .op = MOTE_OP_EXP2},
    {"log2", 1, .op = MOTE_OP_LOG2},
    {"__guarded", 3, .op = MOTE_OP_GUARD}, /* (x, fallback, limit): x, if it is a number within the limit */
    {"lessThan", 2, .special = LESS},
    {"sign", 1, .special = SIGN},
    {"dot", 2, .special = DOT},
    {"any", 1, MOTE_OP_OR, .special = ANY},
    {"all", 1, MOTE_OP_AND, .special = ALL},
    {"floatBitsToUint", 1, MOTE_OP_TO_BITS, CAST, MOTE_SL_FLOAT, MOTE_SL_UINT},
    {"floatBitsToInt", 1, MOTE_OP_TO_BITS, CAST, MOTE_SL_FLOAT, MOTE_SL_INT},
    {"uintBitsToFloat", 1, MOTE_OP_FROM_BITS, CAST, MOTE_SL_UINT, MOTE_SL_FLOAT},
    {"intBitsToFloat", 1, MOTE_OP_FROM_BITS, CAST, MOTE_SL_INT, MOTE_SL_FLOAT},
};

static const primitive *primitive_named(const mote_token *name)
{
    for (size_t i = 0; i < MOTE_COUNT_OF(primitives); i++)
        if (mote_token_is(name, primitives[i].name))
            return &primitives[i];
    return NULL;
}

bool mote_is_primitive(const mote_token *name)
{
    return primitive_named(name);
}

static mote_ref apply(mote_lowering *l, const primitive *function, mote_sl_base base, const mote_ref x[3])
{
    const mote_ref zero = mote_word(l, mote_scalar_of(base), 0);
    if (function->special == LESS)
        return mote_less(l, base, x[0], x[1]);
    if (function->special == SIGN) {
        const mote_ref above = mote_convert(l, mote_less(l, base, zero, x[0]), MOTE_SL_BOOL, base);
        const mote_ref minus_one =
            mote_convert(l, mote_word(l, MOTE_SCALAR_W, UINT32_MAX), MOTE_SL_INT, base);
        return mote_operate(l, MOTE_OP_SELECT, mote_less(l, base, x[0], zero), minus_one, above);
    }
    if (base == MOTE_SL_FLOAT || function->special == CAST)
        return mote_operate(l, function->op, x[0], x[1], x[2]);
    if (function->op == MOTE_OP_ABS) {
        const mote_ref negated = mote_operate(l, MOTE_OP_WORD_SUBTRACT, zero, x[0], MOTE_FALSE);
        return mote_operate(l, MOTE_OP_SELECT, mote_less(l, base, x[0], zero), negated, x[0]);
    }
    const bool greater = function->op == MOTE_OP_MAX;
    return mote_operate(l, MOTE_OP_SELECT, mote_less(l, base, x[0], x[1]), x[greater], x[!greater]);
}

/* mix() with bools chooses. */
static mote_value choose_each(mote_lowering *l, mote_value values[3])
{
    const uint32_t choices = values[2].type->size;
    if (!mote_unify(l, values, 2) || (choices > 1 && values->type->size > 1 && choices != values->type->size))
        return MOTE_NOTHING;
    const uint32_t size = values->type->size;
    const mote_value result = mote_unknown(l, mote_sl_vector(values->type->base, size > 1 ? size : choices));
    for (uint32_t i = 0; i < result.type->size; i++)
        result.at[i] = mote_operate(l, MOTE_OP_SELECT, values[2].at[i % choices], values[1].at[i % size],
                                    values[0].at[i % size]);
    return result;
}

static mote_value reduce(mote_lowering *l, const primitive *function, mote_value bools)
{
    if (!bools.at || bools.type->base != MOTE_SL_BOOL)
        return MOTE_NOTHING;
    mote_ref result = *bools.at;
    for (uint32_t i = 1; i < bools.type->size; i++)
        result = mote_operate(l, function->op, result, bools.at[i], MOTE_FALSE);
    return mote_copy(l, mote_sl_vector(MOTE_SL_BOOL, 1), &result);
}

static bool takes_integers(const primitive *function)
{
    return function->special == LESS || function->special == SIGN || function->op == MOTE_OP_MIN ||
           function->op == MOTE_OP_MAX || function->op == MOTE_OP_ABS;
}

mote_value mote_call_primitive(mote_lowering *l, const mote_token *name, const mote_value *arguments,
                               uint32_t count)
{
    const primitive *function = primitive_named(name);
    if (!function || count != function->arity ||
        (function->special == DOT && arguments[0].type->size != arguments[1].type->size))
        return MOTE_NOTHING;
    mote_value values[4] = {MOTE_NOTHING, MOTE_NOTHING, MOTE_NOTHING, MOTE_NOTHING};
    for (uint32_t i = 0; i < count; i++) {
        values[i] = arguments[i];
        if (!mote_sl_is_plain(values[i].type))
            return MOTE_NOTHING;
    }
    if (function->op == MOTE_OP_MIX && values[2].type->base == MOTE_SL_BOOL)
        return choose_each(l, values);
    if (function->special == ANY || function->special == ALL)
        return reduce(l, function, *values);
    /* One more operand, of the type that the function works on, brings the others to that type. */
    const bool has_own_type = !takes_integers(function);
    values[count] = mote_unknown(l, mote_sl_vector(function->from, 1));
    if (!mote_unify(l, values, count + has_own_type) || values->type->base == MOTE_SL_BOOL ||
        (has_own_type && values->type->base != function->from))
        return MOTE_NOTHING;
    const mote_sl_base base = values->type->base;
    if (function->special == DOT) {
        const mote_ref sum = mote_dot(l, values[0].at, 1, values[1].at, values->type->size);
        return mote_copy(l, mote_sl_vector(base, 1), &sum);
    }
    const mote_sl_base result_base = function->special == LESS ? MOTE_SL_BOOL
                                     : has_own_type            ? function->to
                                                               : base;
    const mote_value result = mote_unknown(l, mote_sl_vector(result_base, values->type->size));
    for (uint32_t i = 0; i < result.type->size; i++) {
        mote_ref operands[3] = {MOTE_FALSE, MOTE_FALSE, MOTE_FALSE};
        for (uint32_t k = 0; k < count; k++)
            operands[k] = values[k].at[i];
        result.at[i] = apply(l, function, base, operands);
    }
    return result;
}
