/* Shapes, pictures and JSON from this machine's files, fonts and libraries. Errors name the file. */
#ifndef MOTE_NATIVE_LOAD_H
#define MOTE_NATIVE_LOAD_H

#include "base/json.h"
#include "read/read.h"
#include <motefx/script.h>

/* `name` is a path or text:WORDS. */
bool mote_load_shape(const char *name, const mote_read_desc *desc, mote_shape *out, mote_error *error);

/* Whether it is text:WORDS, or has the extension of a common model, cloud or picture. */
bool mote_names_a_shape(const char *name);

/* PNG, JPEG, WebP or SVG. The pixels live in `arena`. */
bool mote_load_image(mote_arena *arena, const char *path, mote_image *out, mote_error *error);

/* Anything with sound that the ffmpeg program reads, as stereo at 48 kHz. The samples live in `arena`. */
bool mote_load_sound(mote_arena *arena, const char *path, mote_sound *out, mote_error *error);

/* The whole file, in `arena`, followed by a zero byte. */
bool mote_load_file(mote_arena *arena, const char *path, const uint8_t **bytes, size_t *size,
                    mote_error *error);

/* Excel's "Unicode text" and PowerShell's output are UTF-16, and say so in their first bytes. This makes such
 * a file UTF-8, in `arena` and followed by a zero byte, and leaves any other as it is. */
bool mote_convert_utf16(mote_arena *arena, mote_bytes *file, mote_error *error);

/* Told of every file that this process loads, on the thread that loads it. Set it before any is. */
typedef void mote_file_observer(const char *path, int descriptor, mote_bytes contents);
void mote_observe_files(mote_file_observer *observer);

/* The tree lives in `arena`. A syntax error gives its line and column. */
const mote_json *mote_parse_json(mote_arena *arena, const char *text, size_t size, mote_error *error);

#endif
