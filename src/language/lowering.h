/* Lowering runs a function on symbols instead of numbers, and notes what is left to compute. Run on
 * unknown values, with each call and loop entered at most once, the same walk is the type checker. */
#ifndef MOTE_LANGUAGE_LOWERING_H
#define MOTE_LANGUAGE_LOWERING_H

#include "language/code.h"

enum {
    MOTE_MOST_INSTRUCTIONS = 60000,
    MOTE_MOST_SLOTS = 8192,
    MOTE_MOST_LOCALS = 1024,
    MOTE_SCRATCH = 1 << 18
};

/* After a mistake every value is void, so there is nothing in it to read. */
typedef struct mote_value {
    const mote_sl_type *type;
    mote_ref *at; /* its scalars, which last to the end of the statement */
} mote_value;

typedef struct mote_local {
    const mote_syntax *declaration;
    const mote_sl_type *type;
    uint32_t slot;
} mote_local;

/* Where break, continue or return leads: which particles have gone there, and with what variables. */
typedef struct mote_exit {
    mote_ref taken;
    mote_ref *slots;
    uint32_t count;
} mote_exit;

typedef struct mote_activation {
    const mote_syntax *declaration; /* sees only what is declared before it */
    uint32_t first_local, first_slot, block_start;
    mote_ref path; /* whether a particle that entered the function gets here */
    mote_exit *returned, *broken, *continued;
    const mote_sl_type *generic_type; /* of the result, in a generic function */
} mote_activation;

typedef struct mote_lowering {
    mote_compiler *compiler;
    const mote_token *where; /* the latest line reached in the file being compiled */
    bool only_checks;
    uint32_t work, depth, writes;
    mote_activation active;
    mote_code code;
    mote_ref *inputs[MOTE_CODE_VARIABLES];
    uint32_t count, local_count, slot_count, scratch_used, inputs_used;
    mote_ref known[1 << 17]; /* a hash table of the instructions, so that none is computed twice */
    mote_instruction instructions[MOTE_MOST_INSTRUCTIONS];
    mote_local locals[MOTE_MOST_LOCALS];
    mote_ref slots[MOTE_MOST_SLOTS]; /* the value of each scalar of each local */
    mote_ref scratch[MOTE_SCRATCH], input_space[2 * MOTE_SL_LARGEST_TYPE];
} mote_lowering;

#define MOTE_NOTHING ((mote_value){&mote_sl_void, NULL})
/* Notes a mistake, and is the value to return. */
#define MOTE_WRONG(l, ...) (mote_mistake((l)->compiler, __VA_ARGS__), MOTE_NOTHING)

static inline bool mote_failed(const mote_lowering *l)
{
    return l->compiler->failed;
}

/* instructions.c */
void mote_lowering_reset(mote_lowering *l, const mote_syntax *declaration, bool only_checks);
/* Counts work against the limit. False once anything has failed. */
bool mote_spend(mote_lowering *l, uint32_t work);
mote_ref mote_emit(mote_lowering *l, mote_instruction instruction);
mote_ref mote_operate(mote_lowering *l, mote_op op, mote_ref a, mote_ref b, mote_ref c);
mote_ref mote_word(mote_lowering *l, mote_scalar scalar, uint32_t bits);
mote_ref mote_number(mote_lowering *l, float value);
bool mote_is_constant(const mote_lowering *l, mote_ref value, uint32_t *bits);
mote_ref *mote_scratch(mote_lowering *l, uint32_t count); /* NULL on failure */
mote_value mote_zeros(mote_lowering *l, const mote_sl_type *type);
mote_value mote_unknown(mote_lowering *l, const mote_sl_type *type);
mote_value mote_copy(mote_lowering *l, const mote_sl_type *type, const mote_ref *scalars);
/* A parameter of the outermost function, or a uniform block. */
mote_value mote_input(mote_lowering *l, const mote_syntax *variable);
/* Copies out the instructions that `count` results need, and renumbers those results. */
void mote_keep_needed(mote_lowering *l, mote_ref *results, uint32_t count);

/* arithmetic.c */
mote_ref mote_convert(mote_lowering *l, mote_ref value, mote_sl_base from, mote_sl_base to);
bool mote_converts_to(const mote_lowering *l, const mote_sl_type *from, const mote_sl_type *to);
/* The value as that type, or a mistake that calls it `what`. */
mote_value mote_as_type(mote_lowering *l, const mote_token *at, mote_value value, const mote_sl_type *type,
                        const char *what);
/* Widens the values to their common type, if they have one; a scalar goes with any vector. */
bool mote_unify(mote_lowering *l, mote_value *values, uint32_t count);
/* `at` is the operator, with or without an = after it. */
mote_value mote_binary(mote_lowering *l, const mote_token *at, mote_value a, mote_value b);
mote_value mote_unary(mote_lowering *l, const mote_token *at, mote_value a);
mote_value mote_construct(mote_lowering *l, const mote_syntax *call, const mote_value *arguments,
                          uint32_t count);
mote_ref mote_less(mote_lowering *l, mote_sl_base base, mote_ref a, mote_ref b);
mote_ref mote_dot(mote_lowering *l, const mote_ref *a, uint32_t stride, const mote_ref *b, uint32_t count);

/* builtins.c */
extern const char mote_builtin_text[];
bool mote_is_primitive(const mote_token *name);
/* Void if it does not take these arguments. */
mote_value mote_call_primitive(mote_lowering *l, const mote_token *name, const mote_value *arguments,
                               uint32_t count);

/* expressions.c */
mote_value mote_evaluate(mote_lowering *l, const mote_syntax *expression);
mote_value mote_evaluate_declared(mote_lowering *l, const mote_syntax *declaration);
mote_ref mote_evaluate_condition(mote_lowering *l, const mote_syntax *expression);
void mote_assign(mote_lowering *l, const mote_syntax *target, mote_value value);
/* The innermost variable of this function with that name, or NULL. */
const mote_local *mote_find_local(mote_lowering *l, const mote_token *name);
/* "; did you mean NAME?", or nothing. Offer it each known name in turn. */
typedef struct mote_hint {
    const mote_token *wrong;
    uint32_t distance;
    char text[90];
} mote_hint;
void mote_offer_hint(mote_hint *hint, const mote_token *name);

/* calls.c */
mote_value mote_call(mote_lowering *l, const mote_syntax *call);

/* statements.c */
/* The variables at the start of a branch, and then at the end of its first side. */
typedef struct mote_fork {
    mote_ref condition, path_before, path_at_start, first_path;
    bool first_is_whole;
    mote_ref *slots;
    uint32_t count;
} mote_fork;
mote_fork mote_fork_begin(mote_lowering *l, mote_ref condition);
void mote_fork_otherwise(mote_lowering *l, mote_fork *fork);
void mote_fork_join(mote_lowering *l, const mote_fork *fork);
/* Runs the body. The arguments of out and inout parameters are overwritten with their last values. */
mote_value mote_run_function(mote_lowering *l, const mote_syntax *function, mote_value *arguments);

#endif
