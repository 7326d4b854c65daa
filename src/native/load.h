/* Shapes, pictures and JSON from this machine's files, fonts and libraries. Errors name the file. */
#ifndef MOTE_NATIVE_LOAD_H
#define MOTE_NATIVE_LOAD_H

#include "base/json.h"
#include "read/read.h"

/* `name` is a path or text:WORDS. */
bool mote_load_shape(const char *name, const mote_read_desc *desc, mote_shape *out, mote_error *error);

/* PNG, JPEG, WebP or SVG. The pixels live in `arena`. */
bool mote_load_image(mote_arena *arena, const char *path, mote_image *out, mote_error *error);

/* The whole file, in `arena`, followed by a zero byte. */
bool mote_load_file(mote_arena *arena, const char *path, const uint8_t **bytes, size_t *size,
                    mote_error *error);

/* The tree lives in `arena`. A syntax error gives its line and column. */
const mote_json *mote_parse_json(mote_arena *arena, const char *text, size_t size, mote_error *error);

#endif
