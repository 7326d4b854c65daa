/* The readers' decompress, list_zip and unzip, on zlib, libzstd and libzip. `user` is not used. */
#ifndef MOTE_NATIVE_LOAD_UNPACK_H
#define MOTE_NATIVE_LOAD_UNPACK_H

#include "read/platform.h"

bool mote_decompress(void *user, mote_packing packing, mote_bytes packed, uint8_t *out, size_t size,
                     mote_error *error);
bool mote_list_zip(void *user, mote_bytes zip, mote_arena *arena, mote_entry **out, size_t *count,
                   mote_error *error);
bool mote_unzip(void *user, const mote_entry *entry, uint8_t *out, mote_error *error);

#endif
