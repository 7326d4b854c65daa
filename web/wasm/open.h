/* Opening shapes and pictures with the browser's help. Whatever is still on its way fails with
 * MOTE_ERROR_PENDING, and the worker calls again. Each function reports failure in web.error. */
#ifndef MOTE_WEB_OPEN_H
#define MOTE_WEB_OPEN_H

#include "glue.h"
#include "read/read.h"

bool web_open_shape(const char *name, const mote_read_desc *desc, mote_shape *out);
bool web_open_image(const char *name, mote_arena *arena, mote_image *out);
bool web_open_sound(const char *name, mote_sound *out);
bool web_open_text(const char *name, mote_bytes *out);

/* unpack.c: these are as in mote_platform. */
bool web_decompress(void *user, mote_packing packing, mote_bytes packed, uint8_t *out, size_t size,
                    mote_error *error);
bool web_list_zip(void *user, mote_bytes zip, mote_arena *arena, mote_entry **out, size_t *count,
                  mote_error *error);
bool web_unzip(void *user, const mote_entry *entry, uint8_t *out, mote_error *error);

#endif
