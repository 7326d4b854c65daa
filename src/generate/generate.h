/* The program that turns the project's own stage-language files into headers, during the build. */
#ifndef MOTE_GENERATE_GENERATE_H
#define MOTE_GENERATE_GENERATE_H

#include "language/print.h"
#include "language/traits.h"

/* c.c: a struct, a constant or a library function, for hand-written C to use. */
void generate_c(mote_printer *out, const mote_syntax *declaration);
/* A stage, as loop_NAME, which runs it over a batch. */
void generate_loop(mote_printer *out, const mote_syntax *stage, const char *name);

/* glsl.c: the language is GLSL already, so a declaration is its own tokens. Both write C string literals. */
void generate_glsl(mote_printer *out, const mote_syntax *declaration);
/* Hand-written GLSL, less its comments and indentation. */
void generate_verbatim(mote_printer *out, const char *text);

/* choices.c */
void generate_choices(mote_printer *out);
void generate_capitals(mote_printer *out, const char *text, size_t length);

#endif
