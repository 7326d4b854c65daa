/* The bytes and blocks of a .mote file, going out and coming in. */
#ifndef MOTE_BAKE_STREAM_H
#define MOTE_BAKE_STREAM_H

#include "bake/block.h"

typedef struct mote_baking {
    const mote_host *host;
    mote_sink sink;
    uint32_t crc;
    mote_error *error;
} mote_baking;

bool mote_put(mote_baking *out, const void *data, size_t size);
bool mote_put_number(mote_baking *out, size_t number);
bool mote_put_records(mote_baking *out, const mote_record *records, size_t count);

typedef struct mote_unbaking {
    const mote_host *host;
    mote_bytes rest;
    mote_error *error;
} mote_unbaking;

/* Always false. */
bool mote_damaged(const mote_unbaking *in, const char *cause);
/* `part` is for the message. A limit of 0 is none. */
bool mote_part_fits(const mote_unbaking *in, const char *part, uint64_t size, uint64_t memory_limit);
bool mote_take(mote_unbaking *in, size_t size, mote_bytes *out);
/* As many bytes as the number before them says. */
bool mote_take_counted(mote_unbaking *in, mote_bytes *out);
const mote_record *mote_take_records(mote_unbaking *in, mote_arena *arena, size_t count);

#endif
