/* Code as the text of C, GLSL or WGSL. The value of instruction 7 is the constant t_7. */
#ifndef MOTE_LANGUAGE_PRINT_H
#define MOTE_LANGUAGE_PRINT_H

#include "language/code.h"

typedef enum mote_dialect { MOTE_DIALECT_C, MOTE_DIALECT_GLSL, MOTE_DIALECT_WGSL } mote_dialect;

/* Start one with a compiler, whose memory it uses, and a dialect. */
typedef struct mote_printer {
    mote_compiler *compiler;
    mote_dialect dialect;
    char *text; /* terminated */
    size_t length, room;
} mote_printer;

/* Up to 500 bytes a call. */
void mote_print(mote_printer *out, const char *format, ...) MOTE_PRINTF(2);
void mote_print_bytes(mote_printer *out, const char *bytes, size_t size);
void mote_print_constant(mote_printer *out, mote_scalar scalar, uint32_t bits);
/* Such as ".from.origin.x". */
void mote_print_path(mote_printer *out, const mote_sl_type *type, uint32_t offset);
void mote_print_type(mote_printer *out, const mote_sl_type *type);
/* A value of that type, from its scalars. */
void mote_print_value(mote_printer *out, const mote_sl_type *type, const mote_ref *scalars);
/* Up to and with the = of an instruction's statement. */
void mote_print_definition(mote_printer *out, const mote_code *code, uint32_t number);
void mote_print_instruction(mote_printer *out, const mote_code *code, uint32_t number);
void mote_print_head(mote_printer *out, const mote_code *code, const char *name);
/* A whole function under this name. In C it takes pointers to the uniform blocks that it reads, and then
 * if it calls the host a context, before its own parameters. */
void mote_print_function(mote_printer *out, const mote_code *code, const char *name);

#endif
