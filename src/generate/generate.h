/* The program that turns the project's own stage-language files into headers, during the build. */
#ifndef MOTE_GENERATE_GENERATE_H
#define MOTE_GENERATE_GENERATE_H

#include "language/print.h"
#include "language/traits.h"

enum { GENERATED_NAME_SIZE = 128 };

/* The member of Particle that is read from the poses, by load_stored(), and has no lanes in a batch. */
#define STORED_MEMBER "stored"

/* c.c: neither C nor WGSL has overloading, so a second function of one name is called after its first
 * parameter too. */
void generate_name(const mote_syntax *function, char name[GENERATED_NAME_SIZE]);
/* A struct, a constant or a library function, for hand-written C to use. */
void generate_c(mote_printer *out, const mote_syntax *declaration);

/* loops.c: a stage, as loop_NAME, which runs it over a batch; and a row with the fields that it reads and
 * writes. */
void generate_loop(mote_printer *out, mote_printer *fields, const mote_syntax *stage, const char *name);

/* legs.c: where a stage is cut into loops. The last leg uses the stage's outputs. */
typedef struct stage_legs {
    uint32_t *ends;     /* at a leg's first instruction, the one after its last */
    uint32_t *last_use; /* for each value */
} stage_legs;
stage_legs generate_legs(mote_compiler *compiler, const mote_code *code);
/* Whether it is worked out anew for each particle, and not only read. */
bool generate_is_computed(const mote_code *code, uint32_t value);

/* glsl.c: the language is GLSL already, so a declaration is its own tokens. */
void generate_glsl(mote_printer *out, const mote_syntax *declaration);
/* Hand-written GLSL or WGSL, less its comments and indentation. */
void generate_verbatim(mote_printer *out, const char *text);
/* As a macro that is a C string. */
void generate_string(mote_printer *out, const char *name, const mote_printer *text);

/* wgsl.c */
void generate_wgsl(mote_printer *out, const mote_syntax *declaration);
bool generate_is_sampler(const mote_syntax *declaration);
/* GLSL's types of images, for kernels: each is a struct with what reading it gives. */
extern const char generate_image_types[];

/* choices.c */
void generate_choices(mote_printer *out);
void generate_capitals(mote_printer *out, const char *text, size_t length);

#endif
