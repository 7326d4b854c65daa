/* The stage language, a subset of GLSL. Text is parsed into declarations; a function is then lowered to
 * straight-line scalar code (code.h), from which C, GLSL, WGSL and the bytecode are made. */
#ifndef MOTE_LANGUAGE_LANGUAGE_H
#define MOTE_LANGUAGE_LANGUAGE_H

#include "base/error.h"
#include "base/memory.h"

typedef enum mote_token_kind {
    MOTE_TOKEN_END,
    MOTE_TOKEN_NAME,
    MOTE_TOKEN_SYMBOL,
    MOTE_TOKEN_FLOAT,
    MOTE_TOKEN_INT,
    MOTE_TOKEN_UINT
} mote_token_kind;

typedef struct mote_token {
    mote_token_kind kind;
    const char *text, *file;
    int length;
    uint32_t line;
    uint32_t bits; /* of a number */
} mote_token;

/* For "%.*s". */
#define MOTE_SPELLED(token) ((token)->length < 60 ? (token)->length : 60), (token)->text

typedef enum mote_sl_base { MOTE_SL_FLOAT, MOTE_SL_INT, MOTE_SL_UINT, MOTE_SL_BOOL } mote_sl_base;

typedef enum mote_sl_form {
    MOTE_SL_VOID,
    MOTE_SL_SCALAR,
    MOTE_SL_VECTOR,
    MOTE_SL_MATRIX,
    MOTE_SL_ARRAY,
    MOTE_SL_STRUCT,
    MOTE_SL_GENERIC /* genType, in the built-in functions: any scalar or vector */
} mote_sl_form;

typedef struct mote_sl_type {
    const char *name;
    mote_sl_form form;
    mote_sl_base base;
    uint32_t size; /* in scalars */
    uint32_t count;
    const struct mote_sl_type *element;
    const struct mote_syntax *members; /* variables */
} mote_sl_type;

typedef enum mote_syntax_kind {
    /* Expressions. `token` is the literal, the name or the operator. */
    MOTE_SYNTAX_LITERAL,
    MOTE_SYNTAX_NAME,
    MOTE_SYNTAX_PREFIX,  /* a */
    MOTE_SYNTAX_POSTFIX, /* a */
    MOTE_SYNTAX_BINARY,  /* a, b */
    MOTE_SYNTAX_ASSIGN,  /* a = b, a += b, ... */
    MOTE_SYNTAX_CHOICE,  /* a ? b : c */
    MOTE_SYNTAX_MEMBER,  /* a.token */
    MOTE_SYNTAX_INDEX,   /* a[b] */
    MOTE_SYNTAX_CALL,    /* token(a...), or with a `type` its constructor */
    /* Statements */
    MOTE_SYNTAX_BLOCK,    /* { a... } */
    MOTE_SYNTAX_SEQUENCE, /* a..., in the scope around it */
    MOTE_SYNTAX_IF,       /* if (a) b else c */
    MOTE_SYNTAX_LOOP,     /* for (; a; c) b */
    MOTE_SYNTAX_BREAK,
    MOTE_SYNTAX_CONTINUE,
    MOTE_SYNTAX_DISCARD,
    MOTE_SYNTAX_RETURN, /* a */
    /* Declarations. `token` is the name. */
    MOTE_SYNTAX_VARIABLE, /* type token = a */
    MOTE_SYNTAX_FUNCTION, /* type token(a...) b; a host function has no b */
    MOTE_SYNTAX_STRUCT,
    MOTE_SYNTAX_BLOCK_MEMBER, /* of a uniform block */
    MOTE_SYNTAX_PARAMETER,    /* a loose uniform, which a user sets: type token = a */
    /* Any other global of a kernel: qualifiers type token[b] = a. An array's `type` is its elements'. The
     * workgroup's size has no type. */
    MOTE_SYNTAX_GLOBAL
} mote_syntax_kind;

typedef struct mote_syntax {
    mote_syntax_kind kind;
    const mote_token *token;
    const mote_sl_type *type;
    const struct mote_syntax *a, *b, *c;
    const struct mote_syntax *next; /* in a list; at the top level, the declaration before this one */
    const mote_token *first, *end;  /* a top-level declaration's text */
    uint32_t offset;                /* of a member or a parameter, in scalars */
    bool is_array;                  /* of a global */
    bool is_const, reads, writes;   /* `in` reads, `out` writes */
} mote_syntax;

/* `#pragma key text` */
typedef struct mote_pragma {
    struct mote_pragma *next;
    mote_token key;
    const char *text;
} mote_pragma;

/* After a failure every call does nothing, so a caller may test `failed` once, at the end. */
typedef struct mote_compiler {
    mote_arena arena;
    mote_error *error;
    bool failed;
    const char *failed_at; /* the file with the mistake */
    /* A user's text, which reaches a GPU only as lowered code. It may then convert integers implicitly,
     * as desktop GLSL does, and may have loose uniforms but no blocks or host functions. */
    bool is_users;
    /* A text for GPUs alone, which is parsed and printed but never lowered. It may also have buffers, images,
     * shared memory, inputs and outputs, and its names hide earlier ones. */
    bool is_kernel;
    bool skips_checks;         /* for text that the build has checked */
    const mote_syntax *latest; /* the top-level declarations, newest first */
    mote_pragma *pragmas;      /* of the latest file */
    uint32_t parameter_count;
    struct mote_lowering *lowering;
} mote_compiler;

enum { MOTE_SL_LARGEST_TYPE = 4096, MOTE_SL_MOST_TURNS = 256 };

/* compiler.c */
bool mote_compiler_start(mote_compiler *compiler, const mote_host *host, mote_error *error);
void mote_compiler_end(mote_compiler *compiler);
/* Parses and checks a file, which sees those before it. Both texts must outlive the compiler. */
bool mote_compiler_add(mote_compiler *compiler, const char *file, const char *text, size_t size);
/* The newest declaration of that name, from `latest` back to `end`, which is not looked at. */
const mote_syntax *mote_declaration(const mote_syntax *latest, const mote_syntax *end, const char *name);

/* lexer.c */
/* Notes the first mistake, as "file:line: cause". */
void mote_mistake(mote_compiler *compiler, const mote_token *at, const char *format, ...) MOTE_PRINTF(3);
void *mote_compiler_zero(mote_compiler *compiler, size_t count, size_t size);
/* Ends with an END token, which `count` includes. */
const mote_token *mote_tokenize(mote_compiler *compiler, const char *file, const char *text, size_t size,
                                size_t *count);
bool mote_token_is(const mote_token *token, const char *text);
bool mote_same_name(const mote_token *a, const mote_token *b);
/* digits * 10^exponent, the same on every platform. */
double mote_decimal(double digits, int exponent);

/* parser.c */
void mote_parse(mote_compiler *compiler, const mote_token *tokens, size_t count);

/* types.c */
extern const mote_sl_type mote_sl_void, mote_sl_generic;
const mote_sl_type *mote_sl_vector(mote_sl_base base, uint32_t count); /* a scalar for 1 */
const mote_sl_type *mote_sl_basic_type(const mote_token *name);        /* or NULL */
bool mote_sl_same_type(const mote_sl_type *a, const mote_sl_type *b);
const mote_syntax *mote_sl_member(const mote_sl_type *type, const char *name);
/* Steps into the member or element that holds the scalar at `*offset`, which becomes relative to it.
 * `member` is set for a struct, and `index` otherwise. */
const mote_sl_type *mote_sl_step_into(const mote_sl_type *type, uint32_t *offset, const mote_syntax **member,
                                      uint32_t *index);
mote_sl_base mote_sl_base_at(const mote_sl_type *type, uint32_t offset);
/* Under std140, in bytes. */
uint32_t mote_sl_alignment(const mote_sl_type *type);
uint32_t mote_sl_byte_offset(const mote_sl_type *type, uint32_t offset);

static inline bool mote_sl_is_plain(const mote_sl_type *type)
{
    return type->form == MOTE_SL_SCALAR || type->form == MOTE_SL_VECTOR;
}

#endif
