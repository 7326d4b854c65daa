/* The source's own syntax as WGSL, a declaration to a line. Every name but a type's ends in _, since many
 * plain words are reserved there. Nothing is checked here that a WGSL compiler will check. */
#ifndef MOTE_GENERATE_WGSL_H
#define MOTE_GENERATE_WGSL_H

#include "generate/generate.h"

enum { WGSL_MOST_LOCALS = 256 };

typedef struct wgsl_scope {
    mote_printer *out;
    const mote_syntax *declaration; /* the one being printed, which sees those before it */
    const mote_syntax *locals[WGSL_MOST_LOCALS];
    uint32_t local_count;
} wgsl_scope;

/* A built-in function that is not called in the same way. In its pattern, $0 is the first argument, &0 the
 * same as an atomic's address, and $T the type of the result. */
typedef struct wgsl_builtin {
    const char *name, *pattern;
    const char *base;   /* of the result, if not the arguments' */
    uint32_t size;      /* likewise */
    bool wants_vectors; /* where GLSL also takes a scalar among them */
} wgsl_builtin;

/* wgsl_types.c */
const wgsl_builtin *wgsl_builtin_named(const mote_token *name);
/* NULL for a variant's constants and GLSL's own variables. */
const mote_syntax *wgsl_variable(const wgsl_scope *scope, const mote_token *name);
/* NULL for a constructor or a built-in. */
const mote_syntax *wgsl_function(const wgsl_scope *scope, const mote_syntax *call);
const mote_sl_type *wgsl_type_of(const wgsl_scope *scope, const mote_syntax *expression);
/* The name at the bottom of a[i].b */
const mote_token *wgsl_root(const mote_syntax *place);
bool wgsl_is_image(const mote_sl_type *type);
/* Whether its file ever gives it to an atomic function. */
bool wgsl_is_atomic(const mote_syntax *variable);
bool wgsl_has_word(const mote_syntax *declaration, const char *word);

/* wgsl_expressions.c */
void wgsl_print_value(wgsl_scope *scope, const mote_syntax *expression);
/* An assignment, a step or a call, with no semicolon. */
void wgsl_print_action(wgsl_scope *scope, const mote_syntax *expression);

#endif
